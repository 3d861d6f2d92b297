-- The rules that hold for every call.
local Camera = require "spec.support.camera"
local compat = require "spec.support.compat"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"

local cube = fixtures.cube
local ORIGIN, AHEAD = { 0, 0, 0 }, { 0, 0, -1 }

local function proxy(fields)
  return setmetatable({}, { __index = fields })
end

describe("a vector", function()
  local function center_of(...)
    return { cull.Aabb.from_center(...):center() }
  end

  it("is three numbers, or one value with named or numbered components", function()
    assert.same({ 1, 2, 3 }, center_of(1, 2, 3, 1, 1, 1))
    assert.same({ 1, 2, 3 }, center_of({ x = 1, y = 2, z = 3 }, 1, 1, 1))
    assert.same({ 1, 2, 3 }, center_of(1, 2, 3, { 1, 1, 1 }))
  end)

  it("is read through metamethods, names first", function()
    assert.same({ 1, 2, 3 }, center_of(proxy { 1, 2, 3 }, ORIGIN))
    assert.same({ 1, 2, 3 }, center_of(proxy { 7, 8, 9, x = 1, y = 2, z = 3 }, ORIGIN))
    assert.same(
      { 1, 2, 3 },
      { fixtures.camera({ position = proxy { x = 1, y = 2, z = 3 } }):eye() }
    )
  end)

  it("moves the arguments after it along", function()
    local scene, out = fixtures.scene { a = { 0, 0, -5 } }, {}
    assert.equal(out, (scene:raycast_all(0, 0, 0, 0, 0, -1, out)))
    assert.same({ "a" }, out)
    assert.is_nil((scene:raycast(0, 0, 0, AHEAD, { max_distance = 1 })))
  end)

  it("never has a missing component read as zero", function()
    for _, partial in ipairs { { 1, 2 }, { x = 1, y = 2 }, { 1, "two", 3 }, {}, "text", true } do
      expect.error("center", cull.Sphere.new, partial, 1)
    end
    expect.refusal("position", fixtures.scene { a = ORIGIN }, "set_position", "a", 1, 2)
  end)
end)

describe("a matrix", function()
  it("is read through metamethods, without its length", function()
    assert.same({ 1, 2, 3 }, { cube():transformed(proxy(fixtures.at(1, 2, 3))):center() })
  end)

  it("needs all sixteen numbers", function()
    expect.refusal(
      { "matrix", "16" },
      cube(),
      "transformed",
      lists.slice(fixtures.at(1, 2, 3), 1, 15)
    )
  end)

  it("may have a bottom row that is off by rounding", function()
    local rounded = lists.with(fixtures.at(1, 2, 3), { [4] = 1e-9, [16] = 1 - 2 ^ -24 })
    expect.close({ 1, 2, 3 }, { cube():transformed(rounded):center() }, 1e-5)
  end)

  it("in the wrong layout is refused by every call that takes a transform", function()
    local wrong = matrix.transpose(fixtures.at(1, 2, 3))
    local scene, instances = fixtures.scene { a = ORIGIN }, fixtures.instances { ORIGIN }
    expect.refusal("row", cull.Sphere.new(ORIGIN, 1), "transformed", wrong)
    expect.refusal("row", fixtures.camera(), "contains_aabb_exact", cube(), wrong)
    expect.refusal("row", scene, "add", "b", cube(), { transform = wrong })
    expect.refusal("row", scene, "set_transform", "a", wrong)
    expect.refusal("row", scene, "set_transforms", { "a" }, wrong)
    expect.refusal("row", instances, "add", wrong)
    expect.refusal("row", instances, "set_transform", 1, wrong)
    expect.refusal("row", instances, "set_batch_transform", wrong)
    expect.refusal("column", cube(), "transformed", fixtures.at(1, 2, 3), nil, "g3d")
  end)
end)

describe("a convention", function()
  local projection = Camera.new(fixtures.LENS):projection()

  it("is refused when it is not understood", function()
    local function expect_refused(words, convention)
      expect.error(words, cull.Frustum.from_matrix, projection, convention)
    end
    expect_refused({ "directx", "opengl" }, "directx")
    expect_refused({ "layout", "diagonal" }, { layout = "diagonal" })
    expect_refused("layout", { layout = { "a", "b" } })
    expect_refused({ "depth", "0..2" }, { depth = "0..2" })
    expect_refused("flipy", { flipy = true })
  end)

  it("may list integer keys", function()
    local from_zero = lists.with(lists.slice(projection, 2, 16), { [0] = projection[1] })
    expect.close(projection, cull.mat4.from(from_zero, { layout = lists.range(0, 15) }), 0)
  end)

  it("belongs to one object, and is copied", function()
    local convention = { layout = "row" }
    local rows, columns = cull.Scene.new { convention = convention }, cull.Scene.new()
    convention.layout = "column"
    rows:add("a", cube(), { transform = matrix.transpose(fixtures.at(1, 2, 3)) })
    columns:add("a", cube(), { transform = fixtures.at(1, 2, 3) })
    expect.close({ 1, 2, 3 }, { rows:world_bounds("a"):center() }, 1e-5)
    expect.close({ 1, 2, 3 }, { columns:world_bounds("a"):center() }, 1e-5)
  end)
end)

describe("a list", function()
  local camera, scene = fixtures.camera(), fixtures.scene { { 0, 0, -5 }, { 0, 0, -9 } }
  local shadows, lamp =
    cull.ShadowRenderer.new(scene), cull.Light.omni { position = ORIGIN, range = 9 }

  -- The count to expect, the object, and the arguments before `out`.
  local CALLS = {
    { "cull", 1, camera, { cube(0, 0, -5) } },
    { "planes", 6, camera },
    { "corners", 8, camera },
    { "items", 2, scene },
    { "cull", 2, scene, camera },
    { "query_aabb", 2, scene, cube(0, 0, 0, 20) },
    { "query_sphere", 2, scene, cull.Sphere.new(ORIGIN, 20) },
    { "raycast_all", 2, scene, ORIGIN, AHEAD },
    { "raycast_all", 1, fixtures.instances { { 0, 0, -5 } }, ORIGIN, AHEAD },
    { "cull", 2, cull.View.new(scene), camera },
    { "visible_lights", 1, shadows, { lamp }, camera },
  }

  for _, call in ipairs(CALLS) do
    local method, count, object = call[1], call[2], call[3]
    local function fill(out)
      local arguments = lists.slice(call, 4, #call)
      arguments[#arguments + 1] = out
      return object[method](object, compat.unpack(arguments))
    end

    it(
      ("from %s:%s fills `out` and clears its tail"):format(tostring(object):match "%u%a+", method),
      function()
        local out = lists.range(101, 130)
        local returned, returned_count = fill(out)
        assert.equal(out, returned)
        assert.equal(count, returned_count)
        assert.equal(count, #lists.keys(out))
        assert.same(out, (fill(nil)))
      end
    )
  end

  it("is new each time without `out`", function()
    assert.not_equal(scene:cull(camera), (scene:cull(camera)))
  end)

  it("refuses options in the place of `out`", function()
    expect.refusal({ "out", "sort" }, scene, "cull", camera, { sort = "near" })
    expect.refusal({ "out", "layers" }, scene, "query_aabb", cube(), { layers = 2 })
    expect.refusal(
      { "out", "max_distance" },
      scene,
      "raycast_all",
      ORIGIN,
      AHEAD,
      { max_distance = 2 }
    )
    expect.refusal({ "out", "exact" }, cull.View.new(scene), "cull", camera, { exact = true })
  end)
end)

describe("an option table", function()
  it("has its unknown key named by every call", function()
    local scene, instances = fixtures.scene { a = ORIGIN }, fixtures.instances { ORIGIN }
    local camera, lamp = fixtures.camera(), cull.Light.omni { position = ORIGIN, range = 1 }
    local function expect_named(call, ...)
      local count, arguments = select("#", ...), { ... }
      arguments[count] = lists.with(arguments[count], { colour = 1 })
      expect.error("colour", call, compat.unpack(arguments, 1, count))
    end
    expect_named(cull.Frustum.perspective, fixtures.LENS)
    expect_named(cull.Frustum.orthographic, { width = 1, height = 1, near = 0, far = 1 })
    expect_named(cull.Scene.new, {})
    expect_named(scene.add, scene, "b", cube(), {})
    expect_named(scene.add_group, scene, "b", {})
    expect_named(scene.set, scene, "a", {})
    expect_named(scene.cull, scene, camera, nil, {})
    expect_named(scene.query_aabb, scene, cube(), nil, {})
    expect_named(scene.raycast, scene, ORIGIN, AHEAD, {})
    expect_named(cull.Light.omni, { position = ORIGIN, range = 1 })
    expect_named(
      cull.Light.spot,
      { position = ORIGIN, direction = AHEAD, half_angle = 1, range = 1 }
    )
    expect_named(cull.Light.directional, { direction = AHEAD })
    expect_named(lamp.set, lamp, {})
    expect_named(cull.ShadowRenderer.new, scene, {})
    expect_named(cull.View.new, scene, {})
    expect_named(cull.Instances.new, cube(), {})
    expect_named(instances.add, instances, fixtures.at(0, 0, 0), {})
    expect_named(instances.set, instances, 1, {})
    expect_named(instances.cull, instances, camera, cull.Buffer.new(), {})
    expect_named(instances.partition, instances, { cell_size = 1 })
  end)
end)

describe("an error", function()
  it("starts with the caller's line and the name of the call", function()
    local scene = cull.Scene.new()
    expect.error({ "rules_spec.lua:", "Scene:add: " }, function()
      scene:add("a", cube(), { margin = "wide" })
    end)
    expect.error({ "rules_spec.lua:", "Scene:cull: " }, function()
      scene:cull(fixtures.camera(), nil, { sort = "upward" })
    end)
  end)
end)

describe("an object", function()
  -- A constructor and a method that takes no arguments, or fails first on being closed.
  local OWNERS = {
    Scene = { cull.Scene.new, "items" },
    Buffer = { cull.Buffer.new, "size" },
    Instances = {
      function()
        return fixtures.instances { ORIGIN }
      end,
      "bounds",
    },
    View = {
      function()
        return cull.View.new(cull.Scene.new())
      end,
      "cull",
      fixtures.camera(),
    },
    ShadowRenderer = {
      function()
        return cull.ShadowRenderer.new(cull.Scene.new())
      end,
      "cull",
      cull.Light.omni { position = ORIGIN, range = 1 },
    },
    Cells = {
      function()
        return fixtures.instances({ ORIGIN }):partition { cell_size = 1 }
      end,
      "cell_size",
    },
  }

  it("that is a value shows its type and numbers", function()
    for name, object in pairs {
      Aabb = cube(0, 0, 0, 37),
      Sphere = cull.Sphere.new(ORIGIN, 37),
      Light = cull.Light.omni { position = ORIGIN, range = 37 },
      Frustum = fixtures.camera { position = { 37, 0, 0 } },
    } do
      assert.equal("userdata", type(object))
      assert.matches(name .. ".*37", tostring(object))
    end
  end)

  for _, name in ipairs(lists.keys(OWNERS)) do
    local make, method, argument = compat.unpack(OWNERS[name])

    it(("of type %s closes, twice if need be, and is then an error to use"):format(name), function()
      local object = make()
      assert.equal("userdata", type(object))
      assert.matches(name:lower(), tostring(object):lower())
      object[method](object, argument)
      object:close()
      object:close()
      expect.refusal("closed", object, method, argument)
      assert.matches("closed", tostring(object))
    end)

    if compat.version >= 5.4 then
      it(("of type %s closes at the end of its block"):format(name), function()
        local object = make()
        assert(load "local held <close> = ...")(object)
        expect.refusal("closed", object, method, argument)
      end)
    end
  end

  it("that depends on a closed one is an error to use", function()
    local scene, instances = cull.Scene.new(), fixtures.instances { ORIGIN }
    local view, shadows = cull.View.new(scene), cull.ShadowRenderer.new(scene)
    local cells = instances:partition { cell_size = 1 }
    scene:close()
    instances:close()
    expect.refusal("closed", view, "cull", fixtures.camera())
    expect.refusal("closed", shadows, "cull", OWNERS.ShadowRenderer[3])
    expect.refusal("closed", cells, "write", cull.Buffer.new())
  end)
end)

describe("the module", function()
  it("has a version", function()
    assert.matches("%d+%.%d+", cull._VERSION)
  end)
end)
