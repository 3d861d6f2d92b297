-- Models of many parts moved by their roots, and what still batches and deep groups cost.
local agreement = require "bench.support.agreement"
local cull = require "cull"
local harness = require "bench.support.harness"
local motion = require "bench.support.motion"
local native = require "bench.support.native"
local open_world = require "bench.support.open_world"
local random = require "bench.support.random"
local report = require "bench.support.report"
local scenes = require "bench.support.scenes"
local subjects = require "bench.support.subjects"

local MODELS, PARTS, MODEL_REACH = 1000, 100, 10
local HEADLINE = { "Game logic", "1,000 models of 100 parts, all moved", "moving every part" }

local world = open_world.main()
local trial = open_world.trials(world)[1]
local between = random.new(12)

---@param reach number
---@return number[]
local function random_pose(reach)
  local half_turn = between(0, math.pi)
  return cull.mat4.trs(
    { between(-reach, reach), between(0, 10), between(-reach, reach) },
    { 0, math.sin(half_turn), 0, math.cos(half_turn) }
  )
end

---What a script hands to `set_transforms`: each matrix goes on at a velocity of its own.
---@class bench.Convoy
---@field scene cull.Scene
---@field items integer[]
---@field start string[]
---@field velocity string[]

---@return bench.Convoy
local function new_convoy()
  return { scene = cull.Scene.new(), items = {}, start = {}, velocity = {} }
end

---@param convoy bench.Convoy
---@param item integer
---@param matrix number[]
---@param velocity string
local function enlist(convoy, item, matrix, velocity)
  table.insert(convoy.items, item)
  table.insert(convoy.start, native.pack("float32", matrix))
  table.insert(convoy.velocity, velocity)
end

---@param name string
---@param convoy bench.Convoy
---@return bench.Contender
local function mover(name, convoy)
  local start, velocity, frame = table.concat(convoy.start), table.concat(convoy.velocity), 0
  local items = cull.Buffer.from_string(native.pack("uint32", convoy.items))
  local matrices, out = cull.Buffer.from_string(start), cull.Buffer.new()
  return {
    name = name,
    prepare = function()
      frame = frame + 1
      native.extrapolate(start, velocity, frame, matrices:pointer())
    end,
    run = function()
      convoy.scene:set_transforms(items, matrices):cull(trial.cameras[1], out)
    end,
  }
end

local function race_models()
  local roots, parts = new_convoy(), new_convoy()
  for model = 1, MODELS do
    local group, pose = MODELS * PARTS + model, random_pose(world.side / 2)
    local dx, dz = random.in_disc(between, motion.TOP_SPEED)
    local velocity = native.pack("float32", { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, dx, 0, dz, 0 })
    roots.scene:add_group(group, { transform = pose })
    enlist(roots, group, pose, velocity)
    for item = (model - 1) * PARTS + 1, model * PARTS do
      local own = random_pose(MODEL_REACH)
      local placed = cull.mat4.multiply(pose, own)
      roots.scene:add(item, scenes.CUBE, { transform = own, group = group })
      parts.scene:add(item, scenes.CUBE, { transform = placed })
      enlist(parts, item, placed, velocity)
    end
  end
  local subject, peer = mover("by the groups", roots), mover("set_transforms on the members", parts)
  report.section "1,000 groups of 100, all moved from Buffers, then one cull"
  harness.time(1, { subject, peer }, motion.SCHEDULE)
  -- The members' matrices have been through float32, so a box may just touch in one scene alone.
  local ours = subjects.into_table(roots.scene, trial.cameras).lists(1)[1]
  local theirs = subjects.into_table(parts.scene, trial.cameras).lists(1)[1]
  local differing = #agreement.missing(ours, theirs) + #agreement.missing(theirs, ours)
  assert(#theirs > 0 and differing <= 2, "the groups are not where the members are")
  report.cost("moved groups", subject, peer, { target = 1, aim = 0.3, headline = HEADLINE })
end

---@param name string
---@param bounds_of fun(): cull.Aabb|cull.Instances
---@return bench.Contender
local function small_query(name, bounds_of)
  local scene, out, calls = cull.Scene.new(), {}, 1000
  for item = 1, 10000 do
    scene:add(
      item,
      bounds_of(),
      { transform = cull.mat4.trs { item % 100 * 5, 0, math.floor(item / 100) * 5 } }
    )
  end
  local box = cull.Aabb.from_center(250, 0, 250, 5, 5, 5)
  assert(select(2, scene:query_aabb(box, out)) == 9)
  return {
    name = name,
    calls = calls,
    run = function()
      for _ = 1, calls do
        scene:query_aabb(box, out)
      end
    end,
  }
end

local function race_batches()
  local subject = small_query("among batches", function()
    local batch = cull.Instances.new(scenes.CUBE)
    batch:add(cull.mat4.trs { 0, 0, 0 })
    return batch
  end)
  local peer = small_query("among plain items", function()
    return scenes.CUBE
  end)
  report.section "A small query among 10,000 batches, none changed"
  harness.time(1, { subject, peer })
  report.cost("query_aabb", subject, peer, { target = 1.2 })
end

---@param name string
---@param outer_of fun(group: integer): integer
---@return bench.Contender
local function nesting(name, outer_of)
  local GROUPS, step = 30000, cull.mat4.trs { 0.001, 0, 0 }
  return {
    name = name,
    run = function()
      local scene = cull.Scene.new():add_group(1)
      for group = 2, GROUPS do
        scene:add_group(group, { transform = step }):set(group, { group = outer_of(group) })
        scene:add(GROUPS + group, scenes.CUBE, { group = group })
      end
      local everywhere = cull.Aabb.from_center(0, 0, 0, 100, 100, 100)
      scene:set_position(1, 0, 1, 0)
      assert(select(2, scene:query_aabb(everywhere, nil, { group = 1 })) == GROUPS - 1)
      scene:remove_group(1):close()
    end,
  }
end

local function race_depth()
  local subject = nesting("each in the last", function(group)
    return group - 1
  end)
  local peer = nesting("all in the first", function()
    return 1
  end)
  report.section "30,000 groups with an item each: built, moved, queried by group and removed"
  harness.time(1, { subject, peer })
  report.cost("deep groups", subject, peer, { target = 2 })
end

race_models()
if not harness.QUICK then
  race_batches()
  race_depth()
end
