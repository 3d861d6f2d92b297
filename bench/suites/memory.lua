-- What an item costs in a scene of a million.
local native = require "bench.support.native"
local report = require "bench.support.report"
local scenes = require "bench.support.scenes"
local worlds = require "bench.support.worlds"

local COUNT = 1000000
local PLACEMENTS = {
  { name = "boxes in world space", place = scenes.fixed, goals = { target = 200 } },
  { name = "translated boxes", place = scenes.movable, goals = { target = 200 } },
  { name = "rotated and scaled boxes", place = scenes.turned },
}

---@return number heap Bytes that the collector holds.
---@return number lent Bytes that the state's allocator has lent to anyone.
local function settled_memory()
  -- The second cycle frees what the first one finalised.
  collectgarbage()
  collectgarbage()
  local _, lent = native.allocated()
  return collectgarbage("count") * 1024, lent
end

---@param world bench.World
---@param place bench.Placement
---@return number
local function bytes_an_item(world, place)
  local heap_before, lent_before = settled_memory()
  local scene = scenes.of(world, nil, place)
  scenes.settle(scene)
  local heap, lent = settled_memory()
  local bytes = scene:stats().bytes + heap - heap_before
  assert(lent - lent_before < bytes * 1.01, "the scene holds more memory than stats() admits")
  scene:close()
  return bytes / world.count
end

report.section "Memory an item, among 1,000,000: stats().bytes plus the Lua heap"
for _, layout in ipairs { "uniform", "clustered" } do
  local world = worlds[layout](COUNT)
  for _, placement in ipairs(PLACEMENTS) do
    local case = layout .. ", " .. placement.name
    report.bytes(case, bytes_an_item(world, placement.place), placement.goals)
  end
end
