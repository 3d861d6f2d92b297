-- A sun's four cascades: one walk against a pass for each, and what `receivers` saves.
local agreement = require "bench.support.agreement"
local bistro = require "bench.support.bistro"
local cameras = require "bench.support.cameras"
local cglm = require "bench.peers.cglm"
local cull = require "cull"
local frames = require "bench.support.frames"
local harness = require "bench.support.harness"
local open_world = require "bench.support.open_world"
local report = require "bench.support.report"
local scenes = require "bench.support.scenes"
local subjects = require "bench.support.subjects"

local BISTRO_DISTANCES = { 50, 150 }
local GROUP, LABEL = "Shadow casters", "4 cascades, 100,000 boxes"
local GOALS = {
  octree = {
    passes = { target = 10, headline = { GROUP, LABEL, "four cglm passes" } },
    separate = { target = 1.25, aim = 1, headline = { GROUP, LABEL, "four plain culls" } },
  },
}

---@param distance? number
---@return cull.Light
local function new_sun(distance)
  return cull.Light.directional { direction = { 1, -2, 0.5 }, cascades = 4, distance = distance }
end

---@param shadows cull.ShadowRenderer
---@param path cull.Frustum[]
---@return bench.Contender
local function one_walk(shadows, path)
  local sun = new_sun()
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
    fitted[i] = shadows:cull(new_sun(), camera) -- A light of its own, so that the passes last.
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

---@param case string
---@param scene cull.Scene
---@param sun cull.Light
---@param path cull.Frustum[]
---@param goals? bench.Goals
local function report_saving(case, scene, sun, path, goals)
  local plain = cull.ShadowRenderer.new(scene)
  local narrowed = cull.ShadowRenderer.new(scene, { receivers = true })
  local before, after = 0, 0
  for _, camera in ipairs(path) do
    local all = plain:cull(sun, camera)
    for i, pass in ipairs(narrowed:cull(sun, camera)) do
      assert(#agreement.missing(pass.casters, all[i].casters) == 0, "receivers added a caster")
      before, after = before + all[i].count, after + pass.count
    end
  end
  local counts = (" (%s to %s)"):format(report.count(before / #path), report.count(after / #path))
  report.saving(case .. counts, 100 * (1 - after / before), goals)
end

local world = open_world.main()
local path = cameras.jumping(cameras.shadow_lens(world))

report.section "Four cascades over 100,000 objects, into Lua tables (with the entries)"
race(world, "octree", path)
if not harness.QUICK then
  race(world, "flat", path)
end

report.section "Cascade entries that receivers = true drops"
report_saving("open world", scenes.of(world), new_sun(), path, { target = 70 })
local data = os.getenv "CULL_REFERENCE_DATA"
if data and data ~= "" then
  local scene, camera = bistro.load(data)
  for _, distance in ipairs(BISTRO_DISTANCES) do
    report_saving("Bistro, shadows to " .. distance, scene, new_sun(distance), { camera })
  end
else
  report.note "the Bistro is skipped: set CULL_REFERENCE_DATA to the folder that holds scenes/"
end
