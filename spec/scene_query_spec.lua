-- Box, sphere and ray queries.
local Box = require "spec.support.box"
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lists = require "spec.support.lists"

local cube = fixtures.cube
local ORIGIN, AHEAD = { 0, 0, 0 }, { 0, 0, -1 }

for _, index in ipairs(fixtures.INDEXES) do
  describe("Scene queries on the " .. index .. " index", function()
    local scene
    before_each(function()
      scene = fixtures.scene(
        { { 0, 0, -5 }, { 0, 0, -15, layers = 2 }, { 0, 0, -9 } },
        { index = index }
      )
    end)

    describe("among random boxes", function()
      local random = Random.new(13)
      local boxes = lists.generate(1500, function()
        return generate.box(random, ORIGIN, 50, 12)
      end)
      local crowd = fixtures.scene_of_boxes(boxes, { index = index })

      -- `query` gives a result, and a function that gives a box's signed distance from the shape.
      local function expect_overlaps(query)
        local found = 0
        for _ = 1, 30 do
          local items, gap_of = query()
          local kept = lists.set(items)
          for item, box in ipairs(boxes) do
            local gap = gap_of(box)
            expect.that(
              kept[item] and gap < 1e-3 or not kept[item] and gap > 0,
              "wrong at a gap of %g",
              gap
            )
          end
          found = found + #items
        end
        expect.at_least(300, found, "overlaps")
      end

      it("find what overlaps a box", function()
        expect_overlaps(function()
          local region = Box.around(random:vector(-50, 50), random:vector(0, 30))
          return crowd:query_aabb(fixtures.aabb(region)),
            function(box)
              return Box.gap(region, box)
            end
        end)
      end)

      it("find what overlaps a sphere", function()
        expect_overlaps(function()
          local center, radius = random:vector(-50, 50), random:number(0, 30)
          return crowd:query_sphere(cull.Sphere.new(center, radius)),
            function(box)
              return Box.distance(box, center) - radius
            end
        end)
      end)

      it("find what a ray enters, nearest first", function()
        local found = 0
        for _ = 1, 60 do
          local origin, direction = random:vector(-40, 40), random:direction()
          local items, count, distances = crowd:raycast_all(origin, direction)
          expect.items(
            lists.filter(lists.range(1, #boxes), function(item)
              return Box.raycast(boxes[item], origin, direction)
            end),
            items,
            count
          )
          for i, item in ipairs(items) do
            expect.close(Box.raycast(boxes[item], origin, direction), distances[i], 0.01)
            expect.that(distances[i] >= (distances[i - 1] or 0), "out of order")
          end
          assert.equal(distances[1], (select(2, crowd:raycast(origin, direction))))
          found = found + count
        end
        expect.at_least(40, found, "hits")
      end)
    end)

    local QUERIES = {
      query_aabb = function(out, query)
        return scene:query_aabb(cube(0, 0, -10, 8), out, query)
      end,
      query_sphere = function(out, query)
        return scene:query_sphere(cull.Sphere.new({ 0, 0, -10 }, 8), out, query)
      end,
      raycast_all = function(out, query)
        return scene:raycast_all(ORIGIN, AHEAD, out, query)
      end,
    }

    for _, name in ipairs(lists.keys(QUERIES)) do
      local query = QUERIES[name]

      it(name .. " applies hiding, layers and the filter", function()
        expect.items({ 1, 3 }, query(nil, { layers = 1 }))
        expect.items(
          { 2, 3 },
          query(nil, {
            filter = function(item)
              return item > 1
            end,
          })
        )
        scene:add_group("hidden", { visible = false })
        scene:set(1, { visible = false })
        scene:set(2, { group = "hidden" })
        expect.items({ 3 }, query())
      end)

      it(name .. " judges by geometry, whatever `cull` and is_visible say", function()
        scene:set(1, { cull = false })
        scene:set(2, { is_visible = error })
        scene:add(4, cube(90, 0, 0), { cull = false })
        scene:add(5, cube(90, 0, 0), { is_visible = error })
        scene:add(6, cull.Aabb.empty())
        scene:add(7, fixtures.infinite_box())
        expect.items({ 1, 2, 3, 7 }, query())
      end)
    end

    for _, name in ipairs { "query_aabb", "query_sphere" } do
      it(name .. " sorts from its own centre or from `eye`, also into a Buffer", function()
        assert.equal(3, QUERIES[name](nil, { sort = "near" })[1])
        local buffer, count = QUERIES[name](cull.Buffer.new(), { sort = "far", eye = ORIGIN })
        assert.same({ { 2, 3, 1 }, 3 }, { fixtures.uints(buffer), count })
      end)
    end

    it("find nothing in an empty box and everything in an infinite one", function()
      expect.items({ 1, 2, 3 }, scene:query_aabb(fixtures.infinite_box()))
      expect.items({ 1, 2, 3 }, scene:query_sphere(cull.Sphere.new(ORIGIN, math.huge)))
      scene:add(4, fixtures.infinite_box())
      expect.items({}, scene:query_aabb(cull.Aabb.empty()))
    end)

    describe("raycast", function()
      local function expect_hit(item, distance, ...)
        expect.close({ item, distance }, { scene:raycast(...) }, 1e-4)
      end

      it("gives the nearest item and its distance in world units", function()
        expect_hit(1, 4.5, ORIGIN, { 0, 0, -20 })
        expect_hit(3, 0, { 0, 0, -9 }, AHEAD)
        assert.is_nil((scene:raycast(ORIGIN, { 0, 0, 1 })))
      end)

      it("goes on past what layers and the filter reject", function()
        expect_hit(2, 14.5, ORIGIN, AHEAD, { layers = 2 })
        expect_hit(3, 8.5, ORIGIN, AHEAD, {
          filter = function(item)
            return item > 1
          end,
        })
      end)

      it("stops at max_distance", function()
        assert.is_nil((scene:raycast(ORIGIN, { 0, 0, -20 }, { max_distance = 4 })))
        expect.items({ 1, 3 }, scene:raycast_all(ORIGIN, AHEAD, nil, { max_distance = 9 }))
      end)

      it("fills out_distances in step with the filtered items", function()
        local out = lists.range(1, 9)
        local query = {
          filter = function(item)
            return item ~= 3
          end,
        }
        assert.equal(out, select(3, scene:raycast_all(ORIGIN, AHEAD, nil, query, out)))
        expect.close({ 4.5, 14.5 }, out, 1e-4)
      end)

      it("refuses a zero direction and NaN", function()
        expect.refusal("direction", scene, "raycast", ORIGIN, ORIGIN)
        expect.refusal({ "origin", "nan" }, scene, "raycast_all", { fixtures.NAN, 0, 0 }, AHEAD)
      end)
    end)
  end)
end
