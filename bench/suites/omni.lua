-- Omni lights against one cglm pass for each cube face.
local cglm = require "bench.peers.cglm"
local harness = require "bench.support.harness"
local omni_scene = require "bench.support.omni_scene"
local report = require "bench.support.report"

local RANGES = { { range = 40, target = 20 }, { range = 120, target = 8 } }

---@param case string
---@param options bench.OmniOptions
---@param goals? bench.Goals
local function race(case, options, goals)
  local subject, frames = omni_scene.new(options)
  local passes = cglm.contender("six cglm passes", frames)
  local entries = harness.race(frames, { subject, passes }, goals and harness.PATIENT)
  report.speed(
    ("%s, %s (%s)"):format(options.index, case, report.count(entries)),
    subject,
    passes,
    goals
  )
end

for _, setting in ipairs(RANGES) do
  local range, target = setting.range, setting.target
  local headline = { "Shadow casters", "32 omni lights, range " .. range, "six cglm passes" }
  report.section(("32 omni lights of range %d, into Lua tables (with the entries)"):format(range))
  for _, index in ipairs { "octree", "flat" } do
    local goals = { target = target, headline = index == "octree" and headline or nil }
    race("still", { range = range, index = index }, goals)
    race("moving lights", { range = range, index = index, moving = "lights" })
    race("moving casters", { range = range, index = index, moving = "casters" })
  end
end
