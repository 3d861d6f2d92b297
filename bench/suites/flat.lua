-- The flat index against the usual C loop.
local cglm = require "bench.peers.cglm"
local harness = require "bench.support.harness"
local open_world = require "bench.support.open_world"
local report = require "bench.support.report"
local scenes = require "bench.support.scenes"
local subjects = require "bench.support.subjects"

local AGAINST_CGLM = { target = 7 }

report.section "Flat scan into a Buffer"
for _, setting in ipairs(open_world.SETTINGS) do
  local world = setting.make(setting.count)
  local scene = scenes.of(world, "flat")
  for _, trial in ipairs(open_world.trials(world, setting.name)) do
    local flat = subjects.into_buffer(scene, trial.cameras)
    local loop = cglm.contender("cglm loop", trial.frames)
    harness.race(trial.frames, { flat, loop }, setting.schedule)
    report.speed(trial.name, flat, loop, setting.is_main and AGAINST_CGLM or nil)
  end
  scene:close()
end
