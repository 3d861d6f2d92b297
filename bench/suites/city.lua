-- Occlusion from a street of a city: whether its cost follows what is seen, or the city's size.
local agreement = require "bench.support.agreement"
local cameras = require "bench.support.cameras"
local cull = require "cull"
local harness = require "bench.support.harness"
local random = require "bench.support.random"
local report = require "bench.support.report"
local subjects = require "bench.support.subjects"

local BLOCK, BUILDING, PROPS, EYE_HEIGHT = 40, 28, 49, 1.7
local OCCLUDER = { occluder = true }

local box = cull.Aabb.empty()

---@param scene cull.Scene
---@param x number The block's middle.
---@param z number
---@param between bench.Random
local function add_block(scene, x, z, between)
  local half_height, half_width = between(10, 60) / 2, BUILDING / 2
  box:set_from_center(x, half_height, z, half_width, half_height, half_width)
  scene:add(#scene + 1, box, OCCLUDER)
  for _ = 1, PROPS do
    local half, dx, dz = between(0.3, 1), between(-0.5, 0.5), between(-0.5, 0.5)
    scene:add(
      #scene + 1,
      box:set_from_center(x + dx * BLOCK, half, z + dz * BLOCK, half, half, half)
    )
  end
end

---Streets run along both axes.
---@param blocks integer On a side.
---@return cull.Scene
local function build(blocks)
  local scene, between, first = cull.Scene.new(), random.new(6), 0.5 - math.floor(blocks / 2)
  for row = 0, blocks - 1 do
    for column = 0, blocks - 1 do
      add_block(scene, (first + column) * BLOCK, (first + row) * BLOCK, between)
    end
  end
  return scene
end

---@param blocks integer
---@return cull.Frustum[]
local function street_cameras(blocks)
  local lens =
    { name = "street", fov = math.rad(60), near = 0.1, far = blocks * BLOCK / 2, roam = 0 }
  return cameras.all_round(lens, function(between)
    return { between(-3, 3), EYE_HEIGHT, between(-BLOCK, BLOCK) }
  end)
end

---@class bench.City
---@field name string
---@field occluded bench.Contender
---@field plain bench.Contender
---@field frame_count integer

---@param count integer
---@return bench.City
local function city_of(count)
  local blocks = math.floor(math.sqrt(count / (PROPS + 1)) + 0.5)
  local scene, path = build(blocks), street_cameras(blocks)
  local name, view = report.count(count) .. " objects", cull.View.new(scene, { occlusion = true })
  local occluded = subjects.view_into_table("the city of " .. name, view, path)
  local plain = subjects.into_table(scene, path)
  return { name = name, occluded = occluded, plain = plain, frame_count = #path }
end

---Each has a scene of its own, since an `is_visible` belongs to the scene.
---@param count integer
local function report_callbacks(count)
  local blocks = math.floor(math.sqrt(count / (PROPS + 1)) + 0.5)
  local path = street_cameras(blocks)
  local function contender(name, scene, filter)
    local view = cull.View.new(scene, { occlusion = true, filter = filter })
    return subjects.view_into_table(name, view, path)
  end
  local function keeps(item)
    return item * 7919 % 101 >= 50
  end
  local whole, halved = build(blocks), build(blocks)
  for item = 1, #halved do
    halved:set(item, { visible = keeps(item) })
  end
  local none, hidden = contender("no callback", whole), contender("half hidden", halved)
  local asking = contender("one is_visible", build(blocks):set(2, { is_visible = function() end }))
  local filtered = contender("a filter", whole, function()
    return true
  end)
  local refusing = contender("a filter that refuses half", whole, keeps)
  harness.time(#path, { none, asking, filtered, hidden, refusing })
  report.cost("with one is_visible", asking, none, { target = 1.2 })
  report.cost("with a filter", filtered, none, { target = 3 })
  report.cost("with a filter that refuses half", refusing, hidden)
end

---@param city bench.City
local function report_counts(city)
  local in_frustum, kept = 0, 0
  for frame = 1, city.frame_count do
    local all, items = city.plain.lists(frame)[1], city.occluded.lists(frame)[1]
    assert(#items > 0 and #agreement.missing(items, all) == 0, "occlusion kept the wrong items")
    in_frustum, kept = in_frustum + #all, kept + #items
  end
  report.amount(city.name .. ": in the frustum", in_frustum / city.frame_count)
  report.amount(city.name .. ": kept", kept / city.frame_count)
end

report.section "A view with occlusion in a city, into a table"
local small, large = city_of(100000), city_of(1000000)
harness.time(small.frame_count, { small.occluded, small.plain, large.occluded, large.plain })
local headline = { "Occlusion, at 1280 × 720", "a city of 1,000,000", "the frustum alone" }
report.cost(small.name, small.occluded, small.plain)
report.cost(
  large.name,
  large.occluded,
  large.plain,
  { target = 1, aim = 0.25, headline = headline }
)
report.cost("ten times the city", large.occluded, small.occluded, { target = 2, aim = 1.2 })
report_counts(small)
report_counts(large)
report_callbacks(100000)
