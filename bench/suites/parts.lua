-- Levels as they were exported, culled by parts: what is drawn, what is lost by Embree's rays, and
-- the cost against the release's cull of whole items.
local cull = require "cull"
local embree = require "bench.peers.embree"
local harness = require "bench.support.harness"
local levels = require "bench.support.levels"
local native = require "bench.support.native"
local release = require "bench.peers.release"
local report = require "bench.support.report"
local sightings = require "bench.support.sightings"

local TARGETS = {
  zdm2 = { triangles = 2900, ranges = 30 },
  apartment = { triangles = 19500, ranges = 65 },
  tokyo = { triangles = 8300, ranges = 60 },
}
local ONE_SIDE, BOTH_SIDES =
  native.pack("uint32", { 0, 1, 2 }), native.pack("uint32", { 0, 1, 2, 2, 1, 0 })

---Gives each triangle as a shape of its own, item by item.
---@param level bench.Level
---@param add bench.AddShape
local function add_triangles(level, add)
  for _, object in ipairs(level.objects) do
    local vertices, indices = object.triangles:vertices(), object.triangles:indices()
    local sides, corners = object.triangles.side == "both" and BOTH_SIDES or ONE_SIDE, {}
    for first = 0, #indices - 3, 3 do
      for i = 0, 8 do
        corners[i + 1] = vertices[3 * indices[first + math.floor(i / 3) + 1] - 2 + i % 3]
      end
      add(object.occluder or false, object.transform, native.pack("float32", corners), sides)
    end
  end
end

---@param level bench.Level
---@return { item: integer, index: integer }[] places Of each triangle in `mesh:indices()`.
local function places_of_triangles(level)
  local places = {}
  for item, object in ipairs(level.objects) do
    local given, order, by_corners =
      object.triangles:indices(), object.triangles:mesh():indices(), {}
    for first = 1, #order, 3 do
      by_corners[table.concat(order, " ", first, first + 2)] = { item = item, index = first - 1 }
    end
    for first = 1, #given, 3 do
      places[#places + 1] = assert(by_corners[table.concat(given, " ", first, first + 2)])
    end
  end
  return places
end

---@param level bench.Level
---@return table<string, number> sum Means over the cameras; but `lost` is the total.
local function tally(level)
  local data = ('"$CULL_REFERENCE_DATA"/exported/%s.*'):format(level.name)
  local pictures = sightings.kept(level.name .. "-triangles", data, function()
    return embree.sightings_of_shapes(function(add)
      add_triangles(level, add)
    end, level.shots, 720)
  end)
  local scene, places = levels.scene(level, "chosen"), places_of_triangles(level)
  local view, share = cull.View.new(scene, { occlusion = true }), 1 / #level.cameras
  local sum = { all = #places, whole = 0, triangles = 0, ranges = 0, seen = 0, given = 0, lost = 0 }
  for number, camera in ipairs(level.cameras) do
    local is_drawn = {}
    for _, item in ipairs((view:cull(camera))) do
      local count, draws = scene:cull_mesh(item, view)
      sum.whole = sum.whole + share * level.objects[item].triangles.count
      sum.triangles, sum.ranges = sum.triangles + share * count / 3, sum.ranges + share * #draws
      is_drawn[item] = {}
      for _, draw in ipairs(draws) do
        for index = draw.first, draw.first + draw.count - 1, 3 do
          is_drawn[item][index] = true
        end
      end
    end
    for _, triangle in ipairs(pictures[number].seen) do
      local place = places[triangle]
      sum.lost = sum.lost + (is_drawn[place.item] and is_drawn[place.item][place.index] and 0 or 1)
    end
    sum.seen = sum.seen + share * (#pictures[number].seen + #pictures[number].grazed)
    sum.given = sum.given + share * level.shots[number].triangles
  end
  assert(math.abs(sum.seen / sum.given - 1) < 0.05, "our rays see other triangles than the level's")
  return sum
end

---@param level bench.Level
---@return bench.Contender
local function cull_by_parts(level)
  local scene, items = levels.scene(level, "chosen"), {}
  local view = cull.View.new(scene, { occlusion = true })
  local function run(frame)
    for i = 1, select(2, view:cull(level.cameras[frame], items)) do
      scene:cull_mesh(items[i], view)
    end
  end
  return { name = "view:cull and cull_mesh", run = run }
end

local released = release.copy("released").require

---@param level bench.Level
---@return bench.Contender
local function released_cull(level)
  local old, cameras = released "cull", {}
  local scene = old.Scene.new()
  for item, object in ipairs(level.objects) do
    local triangles = assert(object.triangles)
    local mesh = old.Mesh.new(triangles:vertices(), triangles:indices(), { side = triangles.side })
    scene:add(item, mesh, { transform = object.transform, occluder = object.occluder or nil })
  end
  for number, camera in ipairs(level.shots) do
    cameras[number] = old.Frustum.perspective(levels.lens(camera))
  end
  local view = old.View.new(scene, { occlusion = true })
  local subjects = released "bench.support.subjects"
  return subjects.view_into_table("the release's view:cull alone", view, cameras)
end

---@param level bench.Level
---@return number bytes That its meshes add to a scene.
local function mesh_bytes(level)
  local meshes, boxes = cull.Scene.new(), cull.Scene.new()
  for item, object in ipairs(level.objects) do
    meshes:add(item, object.triangles:mesh())
    boxes:add(item, object.triangles:mesh():bounds())
  end
  return meshes:stats().bytes - boxes:stats().bytes
end

report.section "Exported levels, by parts: means over 48 cameras"
for _, level in ipairs(levels.load "exported") do
  local name, sum, targets = level.name, tally(level), TARGETS[level.name]
  local ours, theirs = cull_by_parts(level), released_cull(level)
  harness.time(#level.cameras, { ours, theirs })
  report.cost(name, ours, theirs, { target = 1.5, aim = 0.8 })
  report.amount(name .. ": triangles of the items kept", sum.whole)
  local aim = math.floor(3 * sum.given)
  report.amount(
    name .. ": triangles drawn",
    sum.triangles,
    { target = targets.triangles, aim = aim }
  )
  report.amount(name .. ": triangles really seen", sum.given)
  report.amount(name .. ": triangles lost, by all cameras", sum.lost, { target = 0 })
  report.amount(name .. ": ranges", sum.ranges, { target = targets.ranges })
  report.bytes(
    name .. ": memory a triangle",
    mesh_bytes(level) / sum.all,
    { target = 64, aim = 40 }
  )
end
