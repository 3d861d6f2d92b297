-- The default index against the flat one, from the smallest scenes up.
local agreement = require "bench.support.agreement"
local harness = require "bench.support.harness"
local open_world = require "bench.support.open_world"
local report = require "bench.support.report"
local scenes = require "bench.support.scenes"
local subjects = require "bench.support.subjects"
local worlds = require "bench.support.worlds"

local COUNTS = { 100, 200, 300, 500, 1000, 2000, 3000, 10000, 100000 }
local SCHEDULE = { turn = 0.01 }

report.section "Default index against flat, into a Buffer"
for _, count in ipairs(COUNTS) do
  local world = worlds.uniform(count)
  local default_scene, flat_scene = scenes.of(world), scenes.of(world, "flat")
  for _, trial in ipairs(open_world.trials(world)) do
    local default = subjects.into_buffer(default_scene, trial.cameras)
    local flat = subjects.into_buffer(flat_scene, trial.cameras)
    agreement.check(trial.frames, { default, flat })
    default, flat = harness.sweep(default, #trial.frames), harness.sweep(flat, #trial.frames)
    flat.name = "flat index"
    harness.time(1, { default, flat }, SCHEDULE)
    report.cost(trial.name, default, flat, { target = 1.2 })
  end
end
