-- The flat index against the usual C loop, and against merely reading the boxes.
local cglm = require "bench.peers.cglm"
local floor = require "bench.peers.floor"
local harness = require "bench.support.harness"
local open_world = require "bench.support.open_world"
local report = require "bench.support.report"
local scenes = require "bench.support.scenes"
local subjects = require "bench.support.subjects"

local GROUP = "Flat scan into a Buffer, 100,000 boxes"
local AGAINST_CGLM = {
  narrow = { target = 7, headline = { GROUP, "narrow view", "cglm loop" } },
  wide = { target = 7, headline = { GROUP, "wide view", "cglm loop" } },
}
local AGAINST_FLOOR = { target = 1.7, aim = 1.25 }

report.section "Flat scan into a Buffer"
for _, setting in ipairs(open_world.SETTINGS) do
  local world = setting.make(setting.count)
  local scene, read = scenes.of(world, "flat"), floor.contender(world)
  for _, trial in ipairs(open_world.trials(world, setting.name)) do
    local flat = subjects.into_buffer(scene, trial.cameras)
    local loop = cglm.contender("cglm loop", trial.frames)
    harness.race(trial.frames, { flat, loop, read }, setting.schedule)
    report.speed(trial.name, flat, loop, setting.is_main and AGAINST_CGLM[trial.lens.name] or nil)
    report.cost(trial.name, flat, read, setting.is_main and AGAINST_FLOOR or nil)
  end
  scene:close()
end
