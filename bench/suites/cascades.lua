-- A sun's four cascades: one walk against a pass for each.
local cameras = require "bench.support.cameras"
local cglm = require "bench.peers.cglm"
local cull = require "cull"
local frames = require "bench.support.frames"
local harness = require "bench.support.harness"
local open_world = require "bench.support.open_world"
local report = require "bench.support.report"
local scenes = require "bench.support.scenes"
local subjects = require "bench.support.subjects"

local GROUP, LABEL = "Shadow casters", "4 cascades, 100,000 boxes"
local GOALS = {
  octree = {
    passes = { target = 10, headline = { GROUP, LABEL, "four cglm passes" } },
    separate = { target = 1.25, aim = 1, headline = { GROUP, LABEL, "four plain culls" } },
  },
}

---@param shadows cull.ShadowRenderer
---@param path cull.Frustum[]
---@return bench.Contender
local function one_walk(shadows, path)
  local sun = scenes.sun()
  local function run(frame)
    return shadows:cull(sun, path[frame])
  end
  return {
    name = "shadows:cull",
    run = run,
    lists = function(frame)
      return subjects.casters(run(frame))
    end,
  }
end

---@param scene cull.Scene
---@param fitted cull.Pass[][] By frame.
---@return bench.Contender
local function separate_culls(scene, fitted)
  local outs = { {}, {}, {}, {} }
  local function run(frame)
    local passes = fitted[frame]
    for i = 1, #outs do
      scene:cull(passes[i].frustum, outs[i])
    end
    return outs
  end
  return { name = "four scene:cull calls", run = run, lists = run }
end

---@param world bench.World
---@param index "octree"|"flat"
---@param path cull.Frustum[]
local function race(world, index, path)
  local scene, fitted, list = scenes.of(world, index), {}, {}
  local shadows = cull.ShadowRenderer.new(scene)
  for i, camera in ipairs(path) do
    fitted[i] = shadows:cull(scenes.sun(), camera) -- A light of its own, so that the passes last.
    list[i] = frames.of_passes(world, fitted[i])
  end
  local subject, separate = one_walk(shadows, path), separate_culls(scene, fitted)
  local passes = cglm.contender("four cglm passes", list)
  local entries = harness.race(list, { subject, passes, separate })
  local case = ("%s (%s)"):format(index, report.count(entries))
  local goals = GOALS[index] or {}
  report.speed(case, subject, passes, goals.passes)
  report.cost(case, subject, separate, goals.separate)
end

local world = open_world.main()
local path = cameras.jumping(cameras.shadow_lens(world))

report.section "Four cascades over 100,000 objects, into Lua tables (with the entries)"
race(world, "octree", path)
if not harness.QUICK then
  race(world, "flat", path)
end
