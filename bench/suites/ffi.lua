-- On LuaJIT: both indexes against a loop over FFI arrays.
local agreement = require "bench.support.agreement"
local ffi_boxes = require "bench.peers.ffi_boxes"
local harness = require "bench.support.harness"
local open_world = require "bench.support.open_world"
local report = require "bench.support.report"
local scenes = require "bench.support.scenes"
local subjects = require "bench.support.subjects"
local worlds = require "bench.support.worlds"

local SMALL_COUNTS = { 10, 100, 1000 }

local world = open_world.main()
local columns = ffi_boxes.columns(world)

for _, index in ipairs { "octree", "flat" } do
  report.section(("LuaJIT: the %s index into a Buffer"):format(index))
  local scene = scenes.of(world, index)
  for _, trial in ipairs(open_world.trials(world)) do
    local subject = subjects.into_buffer(scene, trial.cameras)
    local loops = ffi_boxes.contenders(trial.frames, columns)
    harness.race(trial.frames, { subject, loops[1], loops[2] })
    report.speed(trial.name, subject, harness.fastest(loops))
  end
end

report.section "LuaJIT: small scenes into a table"
for _, count in ipairs(SMALL_COUNTS) do
  local small = worlds.uniform(count)
  local trial = open_world.trials(small)[2]
  local loops = ffi_boxes.contenders(trial.frames, ffi_boxes.columns(small))
  local contenders = { subjects.into_table(scenes.of(small), trial.cameras), loops[1], loops[2] }
  agreement.check(trial.frames, contenders)
  for i, contender in ipairs(contenders) do
    contenders[i] = harness.sweep(contender, #trial.frames)
  end
  harness.time(1, contenders)
  report.speed(trial.name, contenders[1], harness.fastest { contenders[2], contenders[3] })
end
