-- Occlusion in three levels: its time against Embree's for a depth buffer, and what it keeps.
local cull = require "cull"
local embree = require "bench.peers.embree"
local harness = require "bench.support.harness"
local levels = require "bench.support.levels"
local report = require "bench.support.report"
local subjects = require "bench.support.subjects"

-- The targets are the speed and tightness of Intel's Masked Software Occlusion Culling.
local GOALS = {
  castle = { speed = { target = 40, aim = 80 }, kept = { target = 174, aim = 154 } },
  czest2ctf = { speed = { target = 30, aim = 60 }, kept = { target = 113, aim = 96 } },
  oa_thor = { speed = { target = 30, aim = 60 }, kept = { target = 338, aim = 305 } },
}
-- A reference ray that grazes an edge can go either way.
local GRAZING_PIXELS = 2

---Means over a level's cameras; but `lost` is the total.
---@class bench.Tally
---@field in_frustum number
---@field kept number
---@field seen number
---@field triangles number
---@field lost integer

---@param level bench.Level
---@param view cull.View
---@return bench.Tally
local function tally(level, view)
  local sum, share =
    { in_frustum = 0, kept = 0, seen = 0, triangles = 0, lost = 0 }, 1 / #level.shots
  for number, shot in ipairs(level.shots) do
    local items, count = view:cull(level.cameras[number])
    local stats, is_kept = view:stats(), {}
    for _, item in ipairs(items) do
      is_kept[item] = true
    end
    for item, pixels in pairs(shot.seen) do
      sum.seen = sum.seen + share
      sum.lost = sum.lost + (pixels > GRAZING_PIXELS and not is_kept[item] and 1 or 0)
    end
    sum.kept = sum.kept + share * count
    sum.in_frustum = sum.in_frustum + share * stats.in_frustum
    sum.triangles = sum.triangles + share * stats.triangles
  end
  return sum
end

---@param level bench.Level
---@param occluders "chosen"|"all"
---@return bench.Contender
---@return bench.Tally
local function occluded_view(level, occluders)
  local view = cull.View.new(levels.scene(level, occluders), { occlusion = true })
  local name = occluders .. " meshes as occluders"
  return subjects.view_into_buffer(name, view, level.cameras), tally(level, view)
end

---@param level bench.Level
---@return bench.Contender
---@return bench.Tally
local function race_yardstick(level)
  local name, goals = level.name, GOALS[level.name]
  local subject, sum = occluded_view(level, "chosen")
  local yardstick = embree.yardstick(level)
  local plain = subjects.into_buffer(levels.scene(level, "none"), level.cameras)
  harness.time(#level.cameras, { subject, yardstick, plain })
  goals.speed.headline = { "Occlusion, at 1280 × 720", name, "an Embree depth buffer" }
  report.speed(name, subject, yardstick, goals.speed)
  report.time(name .. ": the frustum alone", plain)
  report.amount(name .. ": in the frustum", sum.in_frustum)
  report.amount(name .. ": kept", sum.kept, goals.kept)
  report.amount(name .. ": really seen", sum.seen)
  report.amount(name .. ": lost, by all cameras together", sum.lost, { target = 0 })
  report.amount(name .. ": triangles drawn", sum.triangles)
  return subject, sum
end

---More occluders hide more than the reference's rays knew of, so losses cannot be counted here.
---@param level bench.Level
---@param chosen bench.Contender
---@param chosen_sum bench.Tally
local function race_every_mesh(level, chosen, chosen_sum)
  local all, sum = occluded_view(level, "all")
  local name = level.name .. ", every mesh marked"
  harness.time(#level.cameras, { all, chosen })
  report.cost(name, all, chosen, { target = 3 })
  report.amount(name .. ": kept", sum.kept, { target = math.floor(1.1 * chosen_sum.kept) })
  report.amount(name .. ": triangles drawn", sum.triangles)
end

report.section "A view with occlusion, into a Buffer: means over 48 cameras"
for _, level in ipairs(levels.load()) do
  local subject, sum = race_yardstick(level)
  if level.name == "castle" then
    race_every_mesh(level, subject, sum)
  end
end
