-- cull against the culling of two JavaScript engines.
local engines = require "bench.peers.engines"
local files = require "bench.support.files"
local harness = require "bench.support.harness"
local omni_scene = require "bench.support.omni_scene"
local open_world = require "bench.support.open_world"
local report = require "bench.support.report"
local scenes = require "bench.support.scenes"
local subjects = require "bench.support.subjects"

---@param world bench.World
---@param scene cull.Scene
---@param trial bench.Trial
local function race_cameras(world, scene, trial)
  local planes = {}
  for i, frame in ipairs(trial.frames) do
    planes[i] = frame.volumes[1].planes
  end
  local subject = subjects.into_table(scene, trial.cameras)
  local peers = {
    engines.contender("PlayCanvas containsAabb", "playcanvas", world, planes),
    engines.contender("three.js intersectsBox", "three", world, planes),
  }
  harness.race(trial.frames, { subject, peers[1], peers[2] })
  for _, peer in ipairs(peers) do
    report.speed(trial.name, subject, peer)
    peer.close()
  end
end

---@param range number
local function race_omni(range)
  local subject, frames = omni_scene.new { range = range }
  local lights, inputs = {}, {}
  for i, position in ipairs(omni_scene.light_positions()) do
    lights[i] = { position = position, range = range }
  end
  for i = 1, #frames do
    inputs[i] = lights
  end
  local peer =
    engines.contender("PlayCanvas cullShadowCastersOmni", "omni", frames[1].world, inputs)
  harness.race(frames, { subject, peer })
  report.speed("32 omni lights, range " .. range, subject, peer)
  peer.close()
end

report.section "The default index into Lua tables, against JavaScript engines"
if not engines.are_installed() then
  report.note "skipped: PlayCanvas and three.js are installed with npm"
  return
end
local world = open_world.main()
local scene = scenes.of(world)
for _, trial in ipairs(open_world.trials(world)) do
  race_cameras(world, scene, trial)
end
race_omni(40)
race_omni(120)
report.note(
  "PlayCanvas %s and three.js %s on Node.js %s",
  engines.version "playcanvas",
  engines.version "three",
  files.first_line "node --version"
)
