-- Occlusion loses nothing that a ray caster sees, whatever the lens.
local Box = require "spec.support.box"
local Lens = require "spec.support.lens"
local Random = require "spec.support.random"
local Solid = require "spec.support.solid"
local clutter = require "spec.support.clutter"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lists = require "spec.support.lists"
local reference_level = require "spec.support.reference_level"
local vector = require "spec.support.vector"

local DISTANCES = { 0, 100, 1e4, 1e6 }
local ITEMS = 80

-- A pixel centre this near an edge, in pixels, may fall on either side of it.
local GRAZE = 0.01

local function add_boxes(random, scene, lens)
  return lists.generate(ITEMS, function(item)
    local position = lens:point(random:number(-1, 1), random:number(-1, 1), random:number(5, 60))
    local box = Box.around({ 0, 0, 0 }, generate.half_extents(random, 3))
    local transform = clutter.transform(random, position)
    scene:add(item, fixtures.aabb(box), { transform = transform })
    return Solid.of_box(box, transform, "both")
  end)
end

-- The pixels in the order of view:depth, each with its sight line and the depth of the occluders.
local function trace(lens, occluders, width, height)
  return lists.generate(width * height, function(i)
    local x, y = ((i - 1) % width + 0.5) / width, (math.ceil(i / width) - 0.5) / height
    local pixel = { x = 2 * x - 1, y = 1 - 2 * y, width = 2 / width, height = 2 / height }
    pixel.ray = lens:ray(pixel.x, pixel.y)
    pixel.depth = Solid.nearest_hit(occluders, pixel.ray)
    return pixel
  end)
end

local function is_hidden(lens, occluders, pixel, depth)
  local nearest = pixel.depth
  for corner = 0, depth < nearest and 3 or -1 do
    local x, y = corner % 2 * 2 - 1, corner < 2 and -1 or 1
    local ray = lens:ray(pixel.x + x * GRAZE * pixel.width, pixel.y + y * GRAZE * pixel.height)
    nearest = math.min(nearest, Solid.nearest_hit(occluders, ray))
  end
  return nearest <= depth
end

local function check_clutter(random, kind, distance, tally)
  local lens, buffer = Lens.new(random, kind, distance), cull.Buffer.new()
  local scene = cull.Scene.new { index = random:pick(fixtures.INDEXES) }
  local occluders = clutter.add_occluders(random, scene, lens, 8)
  local boxes = add_boxes(random, scene, lens)
  local view = cull.View.new(scene, { occlusion = { resolution = random:integer(16, 40) } })
  local kept = lists.set(view:cull(lens.frustum))
  local pixels = trace(lens, occluders, view:depth(buffer))

  for i, depth in ipairs(fixtures.floats(buffer)) do
    local is_behind = is_hidden(lens, occluders, pixels[i], depth * (1 + 1e-6))
    expect.that(is_behind, "pixel %d is at %g, before %g", i, depth, pixels[i].depth)
    tally.covered = tally.covered + (depth < math.huge and 1 or 0)
  end
  for item, box in ipairs(boxes) do
    if not kept[item] then
      for i, pixel in ipairs(pixels) do
        local depth = box:hit(pixel.ray)
        expect.that(depth >= pixel.depth or depth == math.huge, "%d shows at pixel %d", item, i)
      end
      tally.occluded = tally.occluded + (view:explain(item).reason == "occluded" and 1 or 0)
    end
  end
end

-- A point of the picture just outside the outline of a solid that covers the middle.
local function past_the_outline(random, lens, solid, pixel_size)
  local angle, inside, outside = random:number(0, 2 * math.pi), 0, 0.7
  local x, y = math.cos(angle), math.sin(angle)
  if solid:hit(lens:ray(outside * x, outside * y)) < math.huge then
    return nil
  end
  for _ = 1, 20 do
    local middle = (inside + outside) / 2
    if solid:hit(lens:ray(middle * x, middle * y)) < math.huge then
      inside = middle
    else
      outside = middle
    end
  end
  outside = outside + pixel_size * random:magnitude(1e-4, 1)
  return outside * x, outside * y
end

-- Returns how many specks it put in sight.
local function check_specks(random, kind, distance)
  local lens, scene = Lens.new(random, kind, distance), cull.Scene.new()
  local size = select(2, lens.camera:half_size(25)) / 8
  local box = Box.around({ 0, 0, 0 }, { size, size, size })
  local transform = clutter.transform(random, lens:point(0, 0, 25))
  local solid, specks = Solid.of_box(box, transform), {}
  local resolution = math.floor(random:magnitude(16, 1000))
  scene:add_occluder("block", fixtures.aabb(box), { transform = transform })
  for _ = 1, 20 do
    local x, y = past_the_outline(random, lens, solid, 2 / resolution)
    if x and lens:ray(x, y).last > 45 then
      specks[#specks + 1] = lens:point(x, y, 40)
    end
    local ray = lens:ray(random:number(-0.2, 0.2), random:number(-0.2, 0.2))
    local depth = solid:hit(ray)
    if depth < math.huge then
      specks[#specks + 1] = vector.along(ray.origin, ray.direction, depth)
    end
  end
  for item, speck in ipairs(specks) do
    scene:add(item, fixtures.cube(0, 0, 0, 0)):set_position(item, speck)
  end
  local view = cull.View.new(scene, { occlusion = { resolution = resolution } })
  expect.items(lists.range(1, #specks), (view:cull(lens.frustum)))
  return #specks
end

describe("occlusion", function()
  for number, kind in ipairs(Lens.KINDS) do
    it("keeps all that shows at a pixel's centre, with a lens that is " .. kind, function()
      local random, tally = Random.new(number), { covered = 0, occluded = 0 }
      for _, distance in ipairs(DISTANCES) do
        check_clutter(random, kind, distance, tally)
      end
      expect.at_least(1000, tally.covered, "covered pixels")
      expect.at_least(30, tally.occluded, "occluded items")
    end)

    it("keeps specks on an occluder and just past it, with a lens that is " .. kind, function()
      local random, specks = Random.new(10 + number), 0
      for _, distance in ipairs(DISTANCES) do
        specks = specks + check_specks(random, kind, distance)
      end
      expect.at_least(60, specks, "specks")
    end)
  end
end)

-- What Intel's masked occlusion culling keeps, on average over the cameras.
local MOST_KEPT = { castle = 174, czest2ctf = 113, oa_thor = 338 }

describe("occlusion in the reference level", function()
  for _, name in ipairs(reference_level.NAMES) do
    it(name .. " loses nothing larger than 2 pixels, and keeps little else", function()
      local scene, cameras = reference_level.open(name, pending)
      local view, total = cull.View.new(scene, { occlusion = true }), 0
      for number, camera in ipairs(cameras) do
        local items, count = view:cull(camera.frustum)
        local kept = lists.set(items)
        for item, pixels in pairs(camera.seen) do
          expect.that(kept[item] or pixels <= 2, "camera %d loses item %d", number, item)
        end
        total = total + count
      end
      expect.that(total <= MOST_KEPT[name] * #cameras, "%.1f are kept", total / #cameras)
    end)

    it(name .. " is the same with both indexes", function()
      local octree, cameras = reference_level.open(name, pending)
      local flat = reference_level.open(name, pending, { index = "flat" })
      for _, occlusion in ipairs { true, { resolution = 200, max_triangles = 2000 } } do
        local options = { occlusion = occlusion }
        local views = { cull.View.new(octree, options), cull.View.new(flat, options) }
        for number = 1, #cameras, 4 do
          local frustum = cameras[number].frustum
          expect.items(views[1]:cull(frustum), (views[2]:cull(frustum)))
        end
      end
    end)
  end
end)
