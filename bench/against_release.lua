-- Plays one of the release's own suites twice, with today's cull and with the released one, and
-- reports each row's cost. The two are coroutines that meet wherever the suite times something, so
-- their contenders take turns in the same rounds.
local harness = require "bench.support.harness"
local release = require "bench.peers.release"
local report = require "bench.support.report"

local SUITE = arg[1]
local NO_WORSE = { target = 1.1 } -- Beyond that it is no noise.
-- These check their work against a peer's as they go. The others' peers are left out.
local KEEPS_PEERS = { ffi = true, instances = true, moves = true, rays = true, sprites = true }

local ABSENT = { name = "a peer that is left out", seconds = math.huge }
local ABSENT_PEERS = setmetatable({}, {
  __index = function()
    return function()
      return ABSENT
    end
  end,
})

local function ignore() end

---Where a suite would print or time, it yields the name of that step, and its arguments.
---@param build "released"|"today's"
---@return fun(): string?, ...
local function player(build)
  local function step(name)
    return function(...)
      coroutine.yield(name, ...)
    end
  end
  local paused_report = setmetatable({
    count = report.count,
    section = step "section",
    speed = step "contenders",
    cost = step "contenders",
    time = step "contenders",
    duration = step "figure",
    bytes = step "figure",
  }, {
    __index = function()
      return ignore
    end,
  })
  local copy = release.copy(build, function(name)
    return name == "bench.support.report" and paused_report
      or name:find "^bench%.peers%." and not KEEPS_PEERS[SUITE] and ABSENT_PEERS
  end)
  copy.require("bench.support.harness").time = step "time"
  return coroutine.wrap(function()
    copy.require("bench.suites." .. SUITE)
  end)
end

local reported = {}

---@param case string
---@param today bench.Contender
---@param released bench.Contender
local function report_once(case, today, released)
  if not reported[today.turns] then
    reported[today.turns] = true
    released.name = "the release"
    report.cost(case, today, released, NO_WORSE)
  end
end

---Each takes the arguments of that step in today's play, and in the release's.
---@type table<string, fun(today: any[], released: any[])>
local STEPS = {}

function STEPS.section(today)
  report.section(("%s, against the release: %s"):format(SUITE, today[1]))
end

function STEPS.time(today, released)
  local contenders = {}
  for _, side in ipairs { today[2], released[2] } do
    for _, contender in ipairs(side) do
      contenders[#contenders + 1] = contender ~= ABSENT and contender or nil
    end
  end
  harness.time(today[1], contenders, today[3])
end

function STEPS.contenders(today, released)
  local case, other = today[1], today[3]
  report_once(case, today[2], released[2])
  if other and other ~= ABSENT and not KEEPS_PEERS[SUITE] then
    report_once(("%s: %s"):format(case, other.name), other, released[3])
  end
end

function STEPS.figure(today, released)
  report.times(today[1], today[2] / released[2], NO_WORSE)
end

---@param name? string
---@param ... any
---@return string?
---@return any[]
local function gather(name, ...)
  return name, { ... }
end

local play_today, play_released = player "today's", player "released"
while true do
  local name, today = gather(play_today())
  local released_name, released = gather(play_released())
  assert(name == released_name, "the two plays of the suite have parted")
  if not name then
    break
  end
  STEPS[name](today, released)
end
