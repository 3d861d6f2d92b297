-- Times contenders side by side. They take turns, a turn cycles through all the frames so that no
-- frame's branches are memorised, and each frame's best time is kept.
local agreement = require "bench.support.agreement"
local native = require "bench.support.native"

---@class bench.Contender
---@field name string
---@field run fun(frame: integer): any The timed work.
---@field prepare? fun(frame: integer) Untimed work before each run.
---@field lists? fun(frame: integer): integer[][] Runs a frame and gives each volume's items.
---@field times_itself? boolean `run` returns its seconds, as it works in another process.
---@field seconds? number The result: the mean over the frames of their best times.

---@class bench.Schedule
---@field rounds integer Turns for each contender.
---@field turn number The least seconds of a turn, so that it gets its data back into the cache.
---@field runs? integer Runs averaged into one sample, for work whose cost comes in bursts.
---@field prepare? fun() Untimed work before every run of every contender.

local now = native.now

local harness = {}

---@type bench.Schedule
harness.USUAL = { rounds = 7, turn = 0.03 }
---For rows that are close to a target. A busy neighbour on a shared machine can last for seconds.
---@type bench.Schedule
harness.PATIENT = { rounds = 60, turn = 0.03 }
---For work so long that it outlasts most disturbances.
---@type bench.Schedule
harness.BRIEF = { rounds = 3, turn = 0.03 }
---@type bench.Schedule
harness.COLD = { rounds = 2, turn = 0, prepare = native.flush_caches }

---@param contender bench.Contender
---@param frame integer
---@return number seconds
local function time_run(contender, frame)
  local run = contender.run
  if contender.times_itself then
    return run(frame)
  end
  local started = now()
  run(frame)
  return now() - started
end

---@param contender bench.Contender
---@param frame integer
---@param schedule bench.Schedule
---@return number seconds
local function sample(contender, frame, schedule)
  local runs, total = schedule.runs or 1, 0
  for _ = 1, runs do
    if contender.prepare then
      contender.prepare(frame)
    end
    if schedule.prepare then
      schedule.prepare()
    end
    total = total + time_run(contender, frame)
  end
  return total / runs
end

---@param contender bench.Contender
---@param best number[] By frame.
---@param frame_count integer
---@param schedule bench.Schedule
local function take_turn(contender, best, frame_count, schedule)
  local deadline = now() + schedule.turn
  repeat
    for frame = 1, frame_count do
      best[frame] = math.min(best[frame] or math.huge, sample(contender, frame, schedule))
    end
  until now() >= deadline
  local total = 0
  for _, seconds in ipairs(best) do
    total = total + seconds
  end
  contender.seconds = total / frame_count
end

---Sets each contender's `seconds`.
---@param frame_count integer
---@param contenders bench.Contender[]
---@param schedule? bench.Schedule
function harness.time(frame_count, contenders, schedule)
  schedule = schedule or harness.USUAL
  collectgarbage()
  local best = {}
  for _ = 1, schedule.rounds do
    for rank, contender in ipairs(contenders) do
      best[rank] = best[rank] or {}
      take_turn(contender, best[rank], frame_count, schedule)
    end
  end
end

---Checks that the contenders agree, then times them.
---@param frames bench.Frame[]
---@param contenders bench.Contender[] cull, then its peers.
---@param schedule? bench.Schedule
---@return number entries The mean number that cull lists in a frame.
function harness.race(frames, contenders, schedule)
  local entries = agreement.check(frames, contenders)
  harness.time(#frames, contenders, schedule)
  return entries
end

---@param contenders bench.Contender[] Already timed.
---@return bench.Contender
function harness.fastest(contenders)
  local fastest = contenders[1]
  for _, contender in ipairs(contenders) do
    fastest = contender.seconds < fastest.seconds and contender or fastest
  end
  return fastest
end

return harness
