-- What can be seen is never dropped, and what is kept misses by no more than rounding.
local Box = require "spec.support.box"
local Random = require "spec.support.random"
local conventions = require "spec.support.conventions"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local vector = require "spec.support.vector"

local Frustum = cull.Frustum
local ORIGIN, EXACT = { 0, 0, 0 }, { exact = true }

-- One of the three ways to the same frustum, and how far its far plane may be pushed out.
local function any_frustum(random, camera, convention)
  local way = random:integer(1, 3)
  if way == 1 then
    return fixtures.frustum(camera), 0
  end
  local push = camera.far * 2 ^ -19 * (1 + camera.far / camera.near)
  if way == 2 then
    local projection, view = fixtures.matrices(camera, convention)
    return Frustum.from_camera(projection, view, convention), push
  end
  local product = matrix.multiply(camera:projection(convention), camera:view())
  local distance = vector.length(camera.position)
  return Frustum.from_matrix(conventions.lay_out(product, convention), convention),
    push * (1 + distance / camera.near)
end

-- Local bounds, and a transform that puts a point of their surface at `point`.
local function touching(random, point)
  local bounds, on_surface
  if random:chance(0.7) then
    local box = generate.box(random, ORIGIN, random:pick { 1, 1000 }, 5)
    bounds, on_surface = fixtures.aabb(box), random:pick(Box.corners(box))
  else
    local center, radius = random:vector(-9, 9), random:magnitude(0.01, 5)
    bounds = cull.Sphere.new(center, radius)
    on_surface = vector.along(center, random:direction(), radius)
  end
  local linear = generate.transform(random, ORIGIN)
  local shift = vector.subtract(point, (matrix.apply(linear, on_surface)))
  return bounds, matrix.multiply(matrix.translation(shift), linear)
end

for seed, distance in ipairs { 0, 1e3, 1e5, 1e6, 1e7 } do
  describe(("at %g from the origin, in every convention,"):format(distance), function()
    -- The reference's own rounding.
    local doubt = (distance + 400) * 2 ^ -44

    it("every test keeps a box that is in view, and drops one that is well outside", function()
      local random, barely_in, outside = Random.new(200 + seed), 0, 0
      for _, convention in ipairs(conventions.ALL) do
        local camera = generate.camera(random, distance)
        local volume, frustum, push = camera:volume(), any_frustum(random, camera, convention)
        local boxes = lists.generate(100, function()
          return generate.box_near_view(random, camera)
        end)
        local scene = fixtures.scene_of_boxes(boxes, { index = random:pick(fixtures.INDEXES) })
        local kept = lists.set((scene:cull(frustum)))
        local kept_exactly = lists.set((scene:cull(frustum, nil, EXACT)))
        local slack = (distance + 1000) * 2 ^ -19
        for item, box in ipairs(boxes) do
          local gap, aabb = volume:gap(box), fixtures.aabb(box)
          if gap < -doubt then
            expect.that(frustum:contains_aabb(aabb), "the plane test drops a gap of %g", gap)
            expect.that(frustum:contains_aabb_exact(aabb), "the exact test drops a gap of %g", gap)
            expect.that(
              frustum:contains_sphere(aabb:bounding_sphere()),
              "the sphere test drops a gap of %g",
              gap
            )
            expect.that(kept[item] and kept_exactly[item], "the scene drops a gap of %g", gap)
            barely_in = barely_in + (gap > -0.01 and 1 or 0)
          elseif volume:plane_gap(box, 5) > slack or volume:coarse_gap(box) > slack + 10 * push then
            expect.that(
              not kept[item] and not kept_exactly[item],
              "the scene keeps a gap of %g",
              gap
            )
            outside = outside + 1
          end
        end
      end
      expect.at_least(200, barely_in, "boxes barely in view")
      expect.at_least(500, outside, "boxes outside")
    end)

    it("a scene keeps transformed bounds that barely reach into view", function()
      local random, all = Random.new(300 + seed), lists.range(1, 40)
      for _, convention in ipairs(conventions.ALL) do
        local camera = generate.camera(random, distance)
        local frustum = any_frustum(random, camera, convention)
        local scene =
          cull.Scene.new { index = random:pick(fixtures.INDEXES), convention = convention }
        for _, item in ipairs(all) do
          local bounds, transform = touching(random, generate.point_in_view(random, camera))
          scene:add(item, bounds, { transform = conventions.lay_out(transform, convention) })
        end
        expect.items(all, scene:cull(frustum))
        expect.items(all, scene:cull(frustum, nil, EXACT))
      end
    end)
  end)
end
