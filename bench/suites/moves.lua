-- Moving a tenth of the objects every frame, against Bullet's tree with fattened boxes.
local agreement = require "bench.support.agreement"
local bullet = require "bench.peers.bullet"
local harness = require "bench.support.harness"
local motion = require "bench.support.motion"
local open_world = require "bench.support.open_world"
local report = require "bench.support.report"
local scenes = require "bench.support.scenes"
local subjects = require "bench.support.subjects"
local worlds = require "bench.support.worlds"

local MARGIN, PREDICTED_FRAMES = 1, 4
-- Every object starts in the middle of its fattened box; by now they leave them at a steady rate.
local SETTLING_FRAMES = 200
local HEADLINE = { "Game logic", "moving 10,000 of 100,000 boxes", "Bullet btDbvt" }

---@class bench.Mover
---@field walk bench.Motion
---@field contender bench.Contender
---@field culler fun(trial: bench.Trial): bench.Contender

---@param world bench.World
---@return bench.Mover
local function scene_mover(world)
  local scene, walk = scenes.of(world, "octree", scenes.movable), motion.of_positions(world)
  local items = walk:item_buffer(1)
  return {
    walk = walk,
    contender = walk:contender("set_positions", function()
      scene:set_positions(items, walk.buffer)
      scenes.settle(scene)
    end),
    culler = function(trial)
      return subjects.into_buffer(scene, trial.cameras)
    end,
  }
end

---The tree answers with fattened boxes, so its lists are narrowed to the true ones.
---@param tree userdata
---@param frames bench.Frame[]
---@return bench.Contender
local function tight_culler(tree, frames)
  local culler = bullet.contender(tree, frames)
  local fat_lists = assert(culler.lists)
  function culler.lists(number)
    local frame, list = frames[number], {}
    for _, item in ipairs(fat_lists(number)[1]) do
      if agreement.plane_test(worlds.corners(frame.world, item), frame.volumes[1]) ~= "out" then
        list[#list + 1] = item
      end
    end
    return { list }
  end
  return culler
end

---@param world bench.World
---@return bench.Mover
local function bullet_mover(world)
  local tree, walk = bullet.tree(world, MARGIN), motion.of_positions(world)
  return {
    walk = walk,
    contender = walk:contender("Bullet", bullet.mover(tree, walk, MARGIN, PREDICTED_FRAMES)),
    culler = function(trial)
      return tight_culler(tree, trial.frames)
    end,
  }
end

---@param movers bench.Mover[] cull, then its peers, all at the same frame.
local function check_agreement(movers)
  local trial, cullers = open_world.trials(movers[1].walk:snapshot())[1], {}
  for i, mover in ipairs(movers) do
    cullers[i] = mover.culler(trial)
  end
  agreement.check(trial.frames, cullers)
end

---@param mover bench.Mover
---@param frame_count integer
---@return any result Of the last frame.
local function play(mover, frame_count)
  local result
  for _ = 1, frame_count do
    mover.walk:advance()
    result = mover.contender.run(1)
  end
  return result
end

local world = open_world.main()
local ours, theirs = scene_mover(world), bullet_mover(world)

report.section "Moving 10,000 of 100,000 objects"
play(ours, SETTLING_FRAMES)
local reinserted = play(theirs, SETTLING_FRAMES)
harness.time(1, { ours.contender, theirs.contender }, motion.SCHEDULE)
check_agreement { ours, theirs }
local goals = { target = 1.5, aim = 4, headline = HEADLINE }
report.speed("set_positions from Buffers", ours.contender, theirs.contender, goals)
report.note("Bullet reinserts %.1f%% of them in a frame", 100 * reinserted / #theirs.walk.items)
