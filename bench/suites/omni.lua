-- Omni lights against a cglm pass for each cube face: over every box, and over those nearby.
local cglm = require "bench.peers.cglm"
local harness = require "bench.support.harness"
local omni_scene = require "bench.support.omni_scene"
local report = require "bench.support.report"

local RANGES = { 40, 120 }
local USUAL = { [40] = { target = 20 }, [120] = { target = 8 } }
local WITH_BUFFERS = { [40] = { target = 40, aim = 60 }, [120] = { target = 12, aim = 27 } }

---@class bench.OmniCase
---@field name string
---@field index? "flat"
---@field moving? "lights"|"casters"
---@field buffers? boolean
---@field goals? table<number, bench.Goals> By range, against passes over every box.
---@field is_headline? boolean

---@type bench.OmniCase[]
local CASES = {
  { name = "still", goals = USUAL },
  { name = "moving lights", moving = "lights", goals = USUAL, is_headline = true },
  { name = "moving lights, buffers", moving = "lights", buffers = true, goals = WITH_BUFFERS },
  { name = "moving casters", moving = "casters" },
  { name = "still, flat index", index = "flat" },
}

---@param case bench.OmniCase
---@param range number
local function race(case, range)
  local subject, frames = omni_scene.new {
    range = range,
    index = case.index,
    moving = case.moving,
    buffers = case.buffers,
  }
  local nearby = cglm.omni_contender(frames)
  local everything = case.goals and cglm.contender("six cglm passes", frames) or nil
  local entries = harness.race(frames, { subject, nearby, everything })
  local name = ("%s, range %d (%s)"):format(case.name, range, report.count(entries))
  local label = "32 moving omni lights, range " .. range
  local headline = { "Shadow casters", label, "cglm, light's box first" }
  report.speed(name, subject, nearby, case.is_headline and { headline = headline } or nil)
  if everything then
    report.speed(name, subject, everything, case.goals[range])
  end
end

report.section "32 omni lights (with the entries)"
for _, case in ipairs(CASES) do
  if case.goals or not harness.QUICK then
    for _, range in ipairs(RANGES) do
      race(case, range)
    end
  end
end
