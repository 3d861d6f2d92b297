-- On LuaJIT: both indexes against a loop over FFI arrays.
local ffi_boxes = require "bench.peers.ffi_boxes"
local harness = require "bench.support.harness"
local open_world = require "bench.support.open_world"
local report = require "bench.support.report"
local scenes = require "bench.support.scenes"
local subjects = require "bench.support.subjects"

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
