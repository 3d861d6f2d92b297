-- On LuaJIT: culling instances and packing the survivors' matrices, against the same on the FFI.
local FfiInstances = require "bench.peers.ffi_instances"
local agreement = require "bench.support.agreement"
local cull = require "cull"
local harness = require "bench.support.harness"
local motion = require "bench.support.motion"
local open_world = require "bench.support.open_world"
local report = require "bench.support.report"
local scenes = require "bench.support.scenes"
local worlds = require "bench.support.worlds"

local GROUP = "100,000 instances"
local GOALS = {
  narrow = { target = 100, headline = { GROUP, "1% seen and packed", "LuaJIT FFI loop" } },
  wide = { target = 14, headline = { GROUP, "20% seen and packed", "LuaJIT FFI loop" } },
}
local UPDATES =
  { target = 3, aim = 1.5, headline = { GROUP, "a tenth given new transforms", "LuaJIT FFI loop" } }

local world = open_world.main()
local instances, peer = scenes.instances(world), FfiInstances.new(world)

---@param trial bench.Trial
---@return bench.Contender subject Its `run` returns the count.
---@return bench.Contender[] loops
local function contenders(trial)
  local buffer, cameras, identify = cull.Buffer.new(), trial.cameras, peer:identifier()
  local function run(frame)
    return (instances:cull(cameras[frame], buffer))
  end
  local function lists(frame)
    local count = run(frame)
    return { identify(buffer:pointer(), count) }
  end
  return { name = "instances:cull", run = run, lists = lists },
    peer:contenders(trial.frames, identify)
end

---@param trial bench.Trial
local function race_packing(trial)
  local subject, loops = contenders(trial)
  local counts = {}
  for frame = 1, #trial.frames do
    counts[frame] = subject.run(frame)
  end
  local copy = peer:plain_copy(counts)
  harness.race(trial.frames, { subject, loops[1], loops[2], copy })
  local fastest = harness.fastest(loops)
  for _, loop in ipairs(loops) do
    report.speed(trial.name, subject, loop, loop == fastest and GOALS[trial.lens.name] or nil)
  end
  report.cost(trial.name, subject, copy)
end

local function race_updates()
  local our_walk, their_walk = motion.of_matrices(world), motion.of_matrices(world)
  local indices = our_walk:item_buffer(0)
  local subject = our_walk:contender("set_transforms", function()
    instances:set_transforms(indices, our_walk.buffer)
    scenes.settle(instances)
  end)
  local loop = their_walk:contender("FFI loop, with no index to keep", function()
    peer:set_transforms(their_walk.items, their_walk.buffer:pointer())
  end)
  harness.time(1, { subject, loop }, motion.SCHEDULE)
  local trial = open_world.trials(worlds.turned(our_walk:snapshot()))[1]
  local culler, loops = contenders(trial)
  agreement.check(trial.frames, { culler, loops[1] })
  report.cost("updating 10,000 transforms", subject, loop, UPDATES)
end

report.section "LuaJIT: culling and packing instances"
for _, trial in ipairs(open_world.trials(worlds.turned(world), "instances")) do
  race_packing(trial)
end
if not harness.QUICK then
  race_updates()
end
