-- Prints tables of results, and logs each row for the summary and the chart.
local cull = require "cull"
local files = require "bench.support.files"
local json = require "dkjson"
local statistics = require "bench.support.statistics"

---@class bench.Goals
---@field target? number What the project holds itself to.
---@field aim? number A harder figure that it works toward.
---@field headline? string[] Puts the row in the chart: its group, its label and the peer's name.

---@class bench.Goal
---@field bound number
---@field text string
---@field met boolean

---@class bench.Result
---@field suite? string
---@field simd? string
---@field section? string
---@field case string
---@field value number
---@field text string
---@field peer? string What a timed row is measured against.
---@field seconds? number cull's time.
---@field peer_seconds? number
---@field speed? number How many times as fast as the peer cull is.
---@field spread? number Of the rounds' ratios.
---@field target? bench.Goal
---@field aim? bench.Goal
---@field headline? string[]

local LOG = files.built("results.jsonl")
local SUITE = arg[0]:match "([%w_]+)%.lua$"
local TIMED_ROW = "  %-40s %9s   %-40s %9s  %15s %7s   %s"
local PLAIN_ROW = "  %-56s %16s   %s"

local report = {}

local section, has_column_names = "", false

---@param number number
---@return string text With three significant digits.
local function brief(number)
  return (number >= 99.95 and "%.0f" or number >= 9.995 and "%.1f" or "%.2f"):format(number)
end

---@param number number
---@return string text Rounded, with thousands separated.
function report.count(number)
  local reversed = ("%.0f"):format(number):reverse()
  return (reversed:gsub("%d%d%d", "%0,"):gsub(",$", ""):reverse())
end

---@param seconds number
---@return string
local function duration(seconds)
  for _, unit in ipairs { { 1, "s" }, { 1e-3, "ms" }, { 1e-6, "us" } } do
    if seconds >= unit[1] then
      return brief(seconds / unit[1]) .. " " .. unit[2]
    end
  end
  return brief(seconds * 1e9) .. " ns"
end

---@param format string
---@param ... string
local function print_row(format, ...)
  print((format:format(...):gsub(" +$", "")))
  io.stdout:flush()
end

---@param value number
---@param sense ">="|"<="
---@param bound? number
---@return bench.Goal?
local function judge(value, sense, bound)
  if not bound then
    return nil
  end
  local met = sense == ">=" and value >= bound or sense == "<=" and value <= bound
  return { bound = bound, text = ("%s %g"):format(sense, bound), met = met }
end

---@param result bench.Result
---@param sense ">="|"<="
---@param goals? bench.Goals
---@return string verdicts
local function log(result, sense, goals)
  goals = goals or {}
  local target = judge(result.value, sense, goals.target)
  local aim = judge(result.value, sense, goals.aim)
  result.section, result.headline, result.target, result.aim = section, goals.headline, target, aim
  result.suite, result.simd = SUITE, cull.simd()
  files.write(LOG, json.encode(result) .. "\n", "ab")
  return (target and ("%s %s"):format(target.text, target.met and "met" or "MISSED") or "")
    .. (aim and ("; aim %s %s"):format(aim.text, aim.met and "met" or "missed") or "")
end

---@param title string
function report.section(title)
  section, has_column_names = title, false
  print("\n" .. title)
end

---@param format string
---@param ... any
function report.note(format, ...)
  print_row("  (%s)", format:format(...))
end

---@param case string
---@param subject bench.Contender
---@param peer bench.Contender Timed in the same rounds.
---@param sense ">="|"<="
---@return bench.Result
local function compare(case, subject, peer, sense)
  local over, under, ratios = subject, peer, {}
  if sense == ">=" then
    over, under = peer, subject
  end
  for round, seconds in ipairs(over.turns) do
    ratios[round] = seconds / under.turns[round]
  end
  return {
    case = case,
    value = statistics.median(ratios),
    speed = statistics.median(ratios) ^ (sense == ">=" and 1 or -1),
    text = "",
    peer = peer.name,
    seconds = subject.seconds,
    peer_seconds = peer.seconds,
    spread = statistics.spread(ratios),
  }
end

---@param wording string
---@param sense ">="|"<="
---@return fun(case: string, subject: bench.Contender, peer: bench.Contender, goals?: bench.Goals)
local function timed_row(wording, sense)
  return function(case, subject, peer, goals)
    if not has_column_names then
      has_column_names = true
      print_row(TIMED_ROW, "case", "cull", "against", "its time", "ratio", "spread", "target")
    end
    local result = compare(case, subject, peer, sense)
    result.text = brief(result.value) .. wording
    local ours, theirs = duration(result.seconds), duration(result.peer_seconds)
    local spread, verdicts = ("%.0f%%"):format(100 * result.spread), log(result, sense, goals)
    print_row(TIMED_ROW, case, ours, peer.name, theirs, result.text, spread, verdicts)
  end
end

---A row of how many times as fast as the peer cull is.
report.speed = timed_row("x as fast", ">=")
---A row of how many times as long as the peer cull takes.
report.cost = timed_row("x as long", "<=")

---@param unit string
---@return fun(value: number): string
local function in_unit(unit)
  return function(value)
    return (value >= 99.95 and report.count(value) or value == 0 and "0" or brief(value)) .. unit
  end
end

---@param wording fun(value: number): string
---@param sense ">="|"<="
---@return fun(case: string, value: number, goals?: bench.Goals)
local function plain_row(wording, sense)
  return function(case, value, goals)
    local text = wording(value)
    print_row(PLAIN_ROW, case, text, log({ case = case, value = value, text = text }, sense, goals))
  end
end

report.amount = plain_row(in_unit "", "<=")
report.bytes = plain_row(in_unit " bytes", "<=")
report.times = plain_row(in_unit "x", "<=")
report.saving = plain_row(in_unit "% fewer", ">=")
report.duration = plain_row(duration, "<=")

---A row for a contender that has no peer.
---@param case string
---@param subject bench.Contender
function report.time(case, subject)
  local seconds, spread = assert(subject.seconds), statistics.spread(subject.turns)
  local text = duration(seconds)
  log({ case = case, value = seconds, text = text, seconds = seconds, spread = spread }, "<=")
  print_row(PLAIN_ROW, case, text, ("spread %.0f%%"):format(100 * spread))
end

---@return bench.Result[] results Every row of this run so far.
function report.results()
  local results = {}
  for line in io.lines(LOG) do
    results[#results + 1] = json.decode(line)
  end
  return results
end

return report
