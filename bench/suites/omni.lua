-- Omni lights against a cglm pass for each cube face: over every box, and over those near the light.
local cglm = require "bench.peers.cglm"
local harness = require "bench.support.harness"
local omni_scene = require "bench.support.omni_scene"
local report = require "bench.support.report"

local RANGES = { 40, 120 }
local USUAL = { [40] = { target = 20 }, [120] = { target = 8 } }

---@class bench.OmniCase
---@field name string
---@field index? "flat"
---@field moving? "lights"|"casters"
---@field goals? table<number, bench.Goals> By range, against passes over every box.
---@field is_headline? boolean

---@type bench.OmniCase[]
local CASES = {
  { name = "still", goals = USUAL },
  { name = "moving lights", moving = "lights", goals = USUAL, is_headline = true },
  { name = "moving casters", moving = "casters" },
  { name = "still, flat index", index = "flat" },
}

---@param case bench.OmniCase
---@param range number
local function race(case, range)
  local subject, frames = omni_scene.new { range = range, index = case.index, moving = case.moving }
  local nearby = cglm.omni_contender(frames)
  local everything = case.goals and cglm.contender("six cglm passes", frames) or nil
  local entries = harness.race(frames, { subject, nearby, everything })
  local name = ("%s (%s)"):format(case.name, report.count(entries))
  local label = "32 moving omni lights, range " .. range
  local headline = { "Shadow casters", label, "cglm, light's box first" }
  report.speed(name, subject, nearby, case.is_headline and { headline = headline } or nil)
  if everything then
    report.speed(name, subject, everything, case.goals[range])
  end
end

for _, range in ipairs(RANGES) do
  report.section(("32 omni lights of range %d (with the entries)"):format(range))
  for _, case in ipairs(CASES) do
    if case.goals or not harness.QUICK then
      race(case, range)
    end
  end
end
