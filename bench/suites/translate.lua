-- Shifting the origin: `scene:translate`, against giving every item its new position.
local agreement = require "bench.support.agreement"
local cull = require "cull"
local harness = require "bench.support.harness"
local native = require "bench.support.native"
local open_world = require "bench.support.open_world"
local report = require "bench.support.report"
local scenes = require "bench.support.scenes"
local subjects = require "bench.support.subjects"
local worlds = require "bench.support.worlds"

-- The first frame shifts the world, and the second shifts it back.
local SHIFTS = { { 700, 0, -300 }, { -700, 0, 300 } }

---@param world bench.World
---@return bench.World
local function shifted(world)
  local copy = worlds.copy(world)
  for item = 1, world.count do
    copy.x[item], copy.z[item] = world.x[item] + SHIFTS[1][1], world.z[item] + SHIFTS[1][3]
  end
  return copy
end

---@param world bench.World
---@return cull.Buffer
local function positions_of(world)
  local numbers = {}
  for i = 1, world.count do
    numbers[3 * i - 2], numbers[3 * i - 1], numbers[3 * i] = world.x[i], world.y[i], world.z[i]
  end
  return cull.Buffer.from_string(native.pack("float32", numbers))
end

local world = open_world.main()
local moved = shifted(world)
local ours, theirs = scenes.of(world, nil, scenes.movable), scenes.of(world, nil, scenes.movable)
local items = subjects.item_buffer(world.count)
local positions = { positions_of(moved), positions_of(world) }
local subject = {
  name = "scene:translate",
  run = function(frame)
    ours:translate(SHIFTS[frame])
    scenes.settle(ours)
  end,
}
local peer = {
  name = "set_positions on every item",
  run = function(frame)
    theirs:set_positions(items, positions[frame])
    scenes.settle(theirs)
  end,
}

report.section "Shifting the origin of 100,000 objects"
harness.time(#SHIFTS, { subject, peer })
subject.run(1)
peer.run(1)
local trial = open_world.trials(moved)[1]
agreement.check(
  trial.frames,
  { subjects.into_buffer(ours, trial.cameras), subjects.into_buffer(theirs, trial.cameras) }
)
report.speed("scene:translate", subject, peer, { target = 10 })
