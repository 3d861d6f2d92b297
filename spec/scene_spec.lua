-- What a scene holds: items, options, groups and moves.
local Box = require "spec.support.box"
local Random = require "spec.support.random"
local conventions = require "spec.support.conventions"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"

local at, cube, NAN = fixtures.at, fixtures.cube, fixtures.NAN
local camera = fixtures.camera()

describe("Scene", function()
  local scene
  before_each(function()
    scene = fixtures.scene { a = { 0, 0, -10 }, b = { 0, 0, 10 } }
  end)

  local function expect_bounds(item, center, half)
    expect.close(Box.around(center, half), fixtures.box(scene:world_bounds(item)), 1e-4)
  end

  local function expect_cube_at(item, x, y, z)
    expect_bounds(item, { x, y, z }, { 0.5, 0.5, 0.5 })
  end

  it("refuses an unknown index", function()
    expect.error({ "index", "bvh", "octree" }, cull.Scene.new, { index = "bvh" })
  end)

  describe("items", function()
    it("are any value but nil, false and NaN", function()
      local items = {
        {},
        "1",
        1,
        0,
        -1,
        1.5,
        2 ^ 31,
        2 ^ 32 - 1,
        2 ^ 32,
        2 ^ 53,
        math.huge,
        true,
        print,
        camera,
      }
      scene:clear()
      for _, item in ipairs(items) do
        scene:add(item, cube(0, 0, -10))
      end
      expect.items(items, scene:cull(camera))
      expect.items(items, scene:items())
      expect.refusal({ "item", "nil" }, scene, "add", nil, cube())
      expect.refusal({ "item", "false" }, scene, "add", false, cube())
      expect.refusal({ "item", "nan" }, scene, "add", NAN, cube())
      assert.equal(#items, #scene)
    end)

    it("compare as table keys", function()
      local always_equal = {
        __eq = function()
          return true
        end,
      }
      scene:add(7, cube())
      scene:add(setmetatable({}, always_equal), cube())
      assert.is_true(scene:has(7.0))
      assert.is_false(scene:has "7")
      assert.is_false(scene:has(setmetatable({}, always_equal)))
    end)

    it("are added once", function()
      expect.refusal({ '"a"', "already" }, scene, "add", "a", cube(0, 0, 99))
      expect.refusal({ '"a"', "already" }, scene, "add_group", "a")
      expect_cube_at("a", 0, 0, -10)
    end)

    it("must be in the scene", function()
      for method, argument in pairs {
        set = {},
        set_bounds = cube(),
        set_transform = at(0, 0, 0),
        set_position = { 0, 0, 0 },
      } do
        expect.refusal("ghost", scene, method, "ghost", argument)
      end
      for _, method in ipairs { "get", "remove", "world_bounds", "touch", "visible_this_frame" } do
        expect.refusal("ghost", scene, method, "ghost")
      end
    end)

    it("are removed, and come back with default options", function()
      scene:set("a", { visible = false, layers = 4 })
      scene:remove "a"
      assert.same({ false, 1 }, { scene:has "a", #scene })
      scene:add("a", cube(0, 0, -10))
      expect.items({ "a" }, scene:cull(camera, nil, { layers = 1 }))
    end)

    it("are all cleared", function()
      scene:clear()
      assert.same({ 0, 0 }, { #scene, scene:stats().items })
      expect.items({}, scene:cull(camera))
      scene:add("b", cube(0, 0, -10))
      expect.items({ "b" }, scene:cull(camera))
    end)
  end)

  describe("options", function()
    local CHANGED = {
      transform = at(1, 2, 3),
      margin = 2,
      layers = 6,
      visible = false,
      group = "b",
      cull = false,
      is_visible = print,
      cast_shadows = false,
      occludable = false,
      cascade_mask = 5,
      sort_key = -7,
      lods = { 10, 20 },
      max_distance = 50,
    }

    before_each(function()
      scene:remove "b"
      scene:add_group "b"
    end)

    it("have defaults", function()
      scene:add("c", cube())
      local options = scene:get "c"
      expect.close({ transform = at(0, 0, 0), margin = 0, layers = 1, sort_key = 0 }, options)
      assert.same({ true, true, true }, { options.visible, options.cull, options.cast_shadows })
      assert.equal(255, options.cascade_mask % 256)
      assert.is_falsy(options.group or options.is_visible or options.lods)
    end)

    it("are read back as given, to add and to set", function()
      scene:add("c", cube(), CHANGED)
      scene:set("a", CHANGED)
      assert.same(CHANGED, scene:get "c")
      assert.same(CHANGED, scene:get "a")
    end)

    it("read from one item are accepted for another", function()
      scene:add("c", cube(), scene:get "a")
      assert.same(scene:get "a", scene:get "c")
    end)

    it("change only where named", function()
      scene:set("a", CHANGED)
      scene:set("a", { margin = 1 })
      assert.same(lists.with(CHANGED, { margin = 1 }), scene:get "a")
    end)

    it("are cleared by false", function()
      scene:set("a", CHANGED)
      scene:set("a", { group = false, is_visible = false, lods = false })
      local options = scene:get "a"
      assert.is_falsy(options.group or options.is_visible or options.lods)
    end)

    it("are all refused when one is bad", function()
      local before = scene:get "a"
      for name, bad in pairs {
        transform = at(NAN, 0, 0),
        margin = -1,
        layers = 1.5,
        visible = "yes",
        group = "ghost",
        cull = 0,
        is_visible = "print",
        cast_shadows = 1,
        cascade_mask = "all",
        sort_key = 0.5,
        lods = { 20, 10 },
        max_distance = NAN,
      } do
        local options = lists.with(CHANGED, { [name] = bad })
        expect.refusal(name, scene, "set", "a", options)
        expect.refusal(name, scene, "add", "c", cube(), options)
      end
      assert.same(before, scene:get "a")
      assert.is_false(scene:has "c")
    end)
  end)

  describe("bounds", function()
    it("are copied", function()
      local box = cube(1, 2, 3)
      scene:add("c", box)
      box:set_from_center({ 9, 9, 9 }, { 1, 1, 1 })
      expect_cube_at("c", 1, 2, 3)
    end)

    it("are replaced under the same transform, by a box or a sphere", function()
      scene:set_bounds("a", cull.Sphere.new({ 1, 0, 0 }, 2))
      expect_bounds("a", { 1, 0, -10 }, { 2, 2, 2 })
      scene:set_bounds("a", cube(0, 5, 0))
      expect_cube_at("a", 0, 5, -10)
      expect.refusal("bounds", scene, "set_bounds", "a", { 0, 0, 0 })
    end)

    it("may become empty or infinite, and finite again", function()
      scene:set_bounds("a", cull.Aabb.empty())
      scene:set_bounds("b", fixtures.infinite_box())
      expect.items({ "b" }, scene:cull(camera))
      scene:set_bounds("a", cube())
      scene:set_bounds("b", cube())
      expect.items({ "a" }, scene:cull(camera))
    end)

    it("grow by a margin in world units", function()
      scene:set("a", { transform = matrix.scaling(10, 2, 0), margin = 1 })
      expect_bounds("a", { 0, 0, 0 }, { 6, 2, 1 })
    end)

    it("stay empty under a margin", function()
      scene:add("c", cull.Aabb.empty(), { margin = 50 })
      assert.is_true(scene:world_bounds("c"):is_empty())
    end)

    it("in the world hold the transformed box, and little more", function()
      local random, out = Random.new(11), cull.Aabb.empty()
      for _ = 1, 500 do
        local box = generate.box(random, { 0, 0, 0 }, 10, 5)
        local transform = generate.transform(random, random:vector(-100, 100))
        scene:set_bounds("a", fixtures.aabb(box))
        scene:set_transform("a", transform)
        local expected = Box.transformed(box, transform)
        assert(scene:world_bounds("a", out) == out)
        expect.close(expected, fixtures.box(out), 1e-3)
        expect.that(
          out:contains_point(expected.min) and out:contains_point(expected.max),
          "rounded inward"
        )
      end
    end)
  end)

  describe("moves", function()
    it("show in the next query", function()
      scene:set_position("a", 0, 0, 10)
      scene:set_transform("b", at(0, 0, -10))
      expect.items({ "b" }, scene:cull(camera))
    end)

    it("by position keep rotation and scale", function()
      scene:set_transform("a", matrix.multiply(at(9, 9, 9), matrix.scaling(2, 4, 6)))
      scene:set_position("a", { 1, 2, 3 })
      expect_bounds("a", { 1, 2, 3 }, { 1, 2, 3 })
    end)

    it("refuse NaN and infinity", function()
      expect.refusal("nan", scene, "set_position", "a", 0, NAN, 0)
      expect.refusal("inf", scene, "set_position", "a", math.huge, 0, 0)
      expect.refusal("nan", scene, "set_transform", "a", matrix.scaling(1, NAN, 1))
      expect_cube_at("a", 0, 0, -10)
    end)

    it("are read and given back in the scene's convention", function()
      for _, convention in ipairs(conventions.ALL) do
        local transform = conventions.lay_out(at(1, 2, 3), convention)
        scene = cull.Scene.new { convention = convention }
        scene:add("a", cube())
        scene:set_transform("a", transform)
        expect_cube_at("a", 1, 2, 3)
        assert.same(transform, scene:get("a").transform)
      end
    end)
  end)

  describe("bulk moves", function()
    local TRANSFORMS = lists.flatten { at(1, 2, 3), at(4, 5, 6) }
    local DATA = { set_positions = { 1, 2, 3, 4, 5, 6 }, set_transforms = TRANSFORMS }

    for _, method in ipairs(lists.keys(DATA)) do
      local data = DATA[method]

      it(method .. " takes arrays or buffers, column-major in any scene", function()
        for _, items in ipairs { { 7, 0 }, fixtures.uint_buffer { 7, 0 } } do
          for _, numbers in ipairs { data, fixtures.float_buffer(data) } do
            scene = cull.Scene.new { convention = "g3d" }
            scene:add(0, cube())
            scene:add(7, cube())
            scene[method](scene, items, numbers)
            expect_cube_at(7, 1, 2, 3)
            expect_cube_at(0, 4, 5, 6)
          end
        end
      end)

      it(method .. " follows a Buffer of items through changes to it and to the scene", function()
        local items = fixtures.uint_buffer { 7, 0 }
        scene:add(0, cube()):add(7, cube())
        scene[method](scene, items, data)
        scene[method](scene, fixtures.uint_buffer { 0, 7 }, data)
        expect_cube_at(0, 1, 2, 3)
        scene[method](scene, items, data)
        scene[method](scene, { "a", "b" }, data)
        scene:set_position(7, 0, 0, 0)
        scene[method](scene, items, data)
        expect_cube_at(7, 1, 2, 3)
        scene:remove(7):add(8, cube())
        expect.refusal("not in the scene", scene, method, items, data)
        scene:add(7, cube())
        scene[method](scene, items, data)
        expect_cube_at(7, 1, 2, 3)
        expect_cube_at(8, 0, 0, 0)
      end)

      it(method .. " moves all or nothing", function()
        local with_nan, short =
          lists.with(data, { [#data - 1] = NAN }), lists.slice(data, 1, #data - 1)
        expect.refusal("ghost", scene, method, { "a", "ghost" }, data)
        expect.refusal("nan", scene, method, { "a", "b" }, with_nan)
        expect.refusal("nan", scene, method, { "a", "b" }, fixtures.float_buffer(with_nan))
        expect.refusal("data", scene, method, { "a", "b" }, short)
        expect.refusal("data", scene, method, { "a", "b" }, fixtures.float_buffer(short))
        expect_cube_at("a", 0, 0, -10)
      end)

      it(method .. " lets the last of a repeated item win", function()
        scene[method](scene, { "a", "a" }, data)
        expect_cube_at("a", 4, 5, 6)
      end)
    end
  end)

  describe("groups", function()
    before_each(function()
      scene:add_group "town"
      scene:add_group("house", { group = "town" })
      scene:set("a", { group = "house" })
    end)

    it("count as items but are never in a result", function()
      expect.items({ "a", "b", "town", "house" }, scene:items())
      assert.same({ 4, true }, { #scene, scene:has "town" })
      expect.items({ "a", "b" }, scene:query_aabb(fixtures.infinite_box()))
      assert.equal("town", scene:get("house").group)
    end)

    it("hide what is in them at any depth, without changing its own flag", function()
      scene:set("town", { visible = false })
      expect.items({}, scene:cull(camera))
      assert.is_true(scene:get("a").visible)
      scene:set("house", { visible = false })
      scene:set("town", { visible = true })
      expect.items({}, scene:cull(camera))
      scene:set("house", { visible = true })
      expect.items({ "a" }, scene:cull(camera))
    end)

    it("hide what joins them and release what leaves", function()
      scene:add_group("cellar", { visible = false })
      scene:add("c", cube(0, 0, -10), { group = "cellar" })
      scene:set("house", { group = "cellar" })
      expect.items({}, scene:cull(camera))
      scene:set("house", { group = false })
      expect.items({ "a" }, scene:cull(camera))
    end)

    it("detach their members when removed", function()
      scene:set("town", { visible = false })
      scene:remove "house"
      scene:add_group("house", { visible = false })
      expect.items({ "a" }, scene:cull(camera))
      assert.is_falsy(scene:get("a").group)
    end)

    it("refuse cycles, bounds and the options of objects", function()
      expect.refusal("group", scene, "set", "town", { group = "house" })
      expect.refusal("group", scene, "set", "town", { group = "town" })
      expect.refusal("group", scene, "set", "a", { group = "b" })
      expect.refusal("group", scene, "set_bounds", "town", cube())
      expect.refusal("layers", scene, "add_group", "street", { layers = 2 })
      expect.refusal("margin", scene, "set", "town", { margin = 2 })
      assert.is_falsy(scene:get("town").group)
    end)
  end)

  describe("visible_this_frame", function()
    local function seen()
      return lists.filter(scene:items(), function(item)
        return scene:visible_this_frame(item)
      end)
    end

    it("is false before the first frame", function()
      scene:cull(camera)
      expect.items({}, seen())
    end)

    it("gathers camera and shadow culls until the next frame", function()
      scene:begin_frame()
      scene:cull(camera)
      expect.items({ "a" }, seen())
      fixtures.casters(scene, cull.Light.omni { position = { 0, 0, 12 }, range = 5 })
      expect.items({ "a", "b" }, seen())
      scene:begin_frame()
      expect.items({}, seen())
      cull.View.new(scene):cull(camera)
      expect.items({ "a" }, seen())
    end)

    it("counts a cull into a Buffer", function()
      scene = fixtures.scene { { 0, 0, -10 }, { 0, 0, 10 } }
      scene:begin_frame()
      scene:cull(camera, cull.Buffer.new())
      expect.items({ 1 }, seen())
    end)

    it("ignores queries, filtered items and an earlier item of the same name", function()
      scene:begin_frame()
      scene:cull(camera)
      scene:remove "a"
      scene:add("a", cube(0, 0, -10))
      scene:query_aabb(fixtures.infinite_box())
      scene:raycast({ 0, 0, 0 }, { 0, 0, -1 })
      scene:cull(camera, nil, {
        filter = function()
          return false
        end,
      })
      expect.items({}, seen())
    end)
  end)
end)
