-- Times contenders side by side. In each round every contender takes a turn, which cycles through
-- all the frames so that no frame's branches are memorised. Its time is the median of its turns.
local agreement = require "bench.support.agreement"
local native = require "bench.support.native"
local statistics = require "bench.support.statistics"

---@class bench.Contender
---@field name string
---@field run fun(frame: integer): any The timed work.
---@field prepare? fun(frame: integer) Untimed work before each run.
---@field lists? fun(frame: integer): integer[][] Runs a frame and gives each volume's items.
---@field times_itself? boolean `run` returns its seconds.
---@field calls? integer How many a run makes, if one is too short to time. Times are for one.
---@field turns? number[] For each round, the mean seconds of a run.
---@field seconds? number The median of `turns`.

---@class bench.Schedule
---@field turn number The least seconds of a turn, so that it gets its data back into the cache.
---@field runs? integer Runs of each frame in a row, for work whose cost comes in bursts.
---@field prepare? fun() Untimed work before every run of every contender.

local now = native.now

local harness = {}

---Whether only the main rows are wanted.
harness.QUICK = os.getenv "BENCH_QUICK" == "true"
harness.ROUNDS = tonumber(os.getenv "BENCH_ROUNDS" or (harness.QUICK and 3 or 7))

---@type bench.Schedule
harness.USUAL = { turn = 0.025 }
---@type bench.Schedule
harness.COLD = { turn = 0, prepare = native.flush_caches }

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
---@param frame_count integer
---@param schedule bench.Schedule
---@return number seconds The mean of a run.
local function take_turn(contender, frame_count, schedule)
  local deadline, total, samples = now() + schedule.turn, 0, 0
  repeat
    for frame = 1, frame_count do
      total = total + sample(contender, frame, schedule)
    end
    samples = samples + frame_count
  until now() >= deadline
  return total / samples / (contender.calls or 1)
end

---Sets each contender's `turns` and `seconds`.
---@param frame_count integer
---@param contenders bench.Contender[]
---@param schedule? bench.Schedule
function harness.time(frame_count, contenders, schedule)
  for _, contender in ipairs(contenders) do
    contender.turns = {}
  end
  collectgarbage()
  for round = 1, harness.ROUNDS do
    for _, contender in ipairs(contenders) do
      contender.turns[round] = take_turn(contender, frame_count, schedule or harness.USUAL)
    end
  end
  for _, contender in ipairs(contenders) do
    contender.seconds = statistics.median(contender.turns)
  end
end

---For work that is about as short as a reading of the clock.
---@param contender bench.Contender
---@param frame_count integer
---@return bench.Contender sweep Whose one frame is all of the contender's.
function harness.sweep(contender, frame_count)
  local run = contender.run
  return {
    name = contender.name,
    calls = frame_count,
    run = function()
      for frame = 1, frame_count do
        run(frame)
      end
    end,
  }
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
