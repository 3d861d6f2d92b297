-- Queries for game logic: own shapes, lines of sight, the nearest items, groups, a shifted origin.
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local steady = require "spec.support.steady"
local views = require "spec.support.views"
local walls = require "spec.support.walls"

local cube, box = fixtures.cube, cull.Aabb.from_min_max
local ORIGIN, AHEAD, SHAPES = { 0, 0, 0 }, { 0, 0, -1 }, { shapes = true }
local PANEL = cull.Aabb.from_center(ORIGIN, { 5, 2, 0.1 })
local TURNED = matrix.multiply(fixtures.at(0, 0, -10), matrix.rotation({ 0, 1, 0 }, math.pi / 4))

local function row(count)
  return fixtures.scene(lists.generate(count, function(item)
    return { 0, 0, -10 * item }
  end))
end

describe("a query with `shapes`", function()
  local function distance(source, query, origin)
    return (select(2, source:raycast(origin or ORIGIN, AHEAD, query)))
  end

  it("meets a turned wall where it is, in a scene and among instances", function()
    local scene, instances = cull.Scene.new(), cull.Instances.new(PANEL)
    instances:add(TURNED)
    for _, source in ipairs { scene:add(1, PANEL, { transform = TURNED }), instances } do
      expect.close({ 6.39, 9.86 }, { distance(source), distance(source, SHAPES) }, 0.005)
      expect.close({ 9.86 }, select(3, source:raycast_all(ORIGIN, AHEAD, nil, SHAPES)), 0.005)
      assert.is_nil(distance(source, { shapes = true, max_distance = 9 }))
    end
  end)

  it("finds the nearest shape, not the nearest box", function()
    local scene = cull.Scene.new():add(1, PANEL, { transform = TURNED }):add(2, cube(0, 0, -8))
    assert.same({ 1, 2 }, (scene:raycast_all(ORIGIN, AHEAD)))
    assert.same({ 2, 1 }, (scene:raycast_all(ORIGIN, AHEAD, nil, SHAPES)))
    assert.equal(2, (scene:raycast(ORIGIN, AHEAD, SHAPES)))
  end)

  it("misses the corner of a sphere's box, unless the margin reaches it", function()
    local scene = cull.Scene.new():add(1, cull.Sphere.new(ORIGIN, 1))
    local corner, ball = box({ 0.8, 0.8, 0.8 }, { 2, 2, 2 }), cull.Sphere.new(1, 1, 1, 0.4)
    expect.items({ 1 }, scene:query_aabb(corner))
    expect.items({}, scene:query_aabb(corner, nil, SHAPES))
    expect.items({}, scene:query_sphere(ball, nil, SHAPES))
    scene:set(1, { margin = 0.5 })
    expect.items({ 1 }, scene:query_aabb(corner, nil, SHAPES))
    expect.items({ 1 }, scene:query_sphere(ball, nil, SHAPES))
    expect.close(3.5, distance(scene, SHAPES, { 0, 0, 5 }), 1e-5)
  end)

  it("adds the margin to a turned box in world units", function()
    local transform = matrix.multiply(TURNED, matrix.scaling(3, 3, 3))
    local scene = cull.Scene.new():add(1, PANEL, { transform = transform, margin = 1 })
    expect.close(10 - 1.3 * math.sqrt(2), distance(scene, SHAPES), 1e-4)
  end)

  it(
    "meets a mesh's triangles from either side and without margin, but overlaps its box",
    function()
      local half = cull.Mesh.new { { -5, -5, -10 }, { -5, 5, -10 }, { 5, -5, -10 } }
      local scene, instances = cull.Scene.new(), cull.Instances.new(half, { margin = 1 })
      instances:add(fixtures.at(0, 0, 0))
      for _, source in ipairs { scene:add(1, half, { margin = 1 }), instances } do
        expect.close(10, distance(source, SHAPES, { -1, -1, 0 }))
        assert.is_nil(distance(source, SHAPES, { 1, 1, 0 }))
      end
      expect.items({ 1 }, scene:query_aabb(cube(4, 4, -9), nil, SHAPES))
    end
  )

  it("finds no crack at the edges and corners of a closed mesh, from inside", function()
    local vertices = { { 1, 0, 0 }, { -1, 0, 0 }, { 0, 1, 0 }, { 0, -1, 0 }, { 0, 0, 1 }, AHEAD }
    local indices = { 1, 3, 5, 3, 2, 5, 2, 4, 5, 4, 1, 5, 3, 1, 6, 2, 3, 6, 4, 2, 6, 1, 4, 6 }
    local scene = cull.Scene.new()
    scene:add(1, cull.Mesh.new(vertices, indices), { transform = TURNED, occluder = true })
    for i = 0, 26 do
      local x, y, z = i % 3 - 1, math.floor(i / 3) % 3 - 1, math.floor(i / 9) - 1
      local beyond = matrix.apply(TURNED, { 3 * x, 3 * y, 3 * z })
      if i ~= 13 then
        local direction = { beyond[1], beyond[2], beyond[3] + 10 }
        assert.equal(1, (scene:raycast({ 0, 0, -10 }, direction, SHAPES)))
        assert.is_false((scene:line_of_sight({ 0, 0, -10 }, beyond)))
      end
    end
  end)

  it("copes with flat, empty and infinite shapes, and is 0 from inside", function()
    local flattened = matrix.multiply(TURNED, matrix.scaling(1, 1, 0))
    local scene = cull.Scene.new():add(1, PANEL, { transform = flattened })
    scene:add(2, cull.Aabb.empty()):add(3, fixtures.infinite_box(), { transform = TURNED })
    scene:add(
      4,
      walls.quad(),
      { transform = matrix.multiply(fixtures.at(0, 0, -20), matrix.scaling(1, 1, 0)) }
    )
    expect.close(
      { { 3, 1, 4 }, 3, { 0, 10, 20 } },
      { scene:raycast_all(ORIGIN, AHEAD, nil, SHAPES) },
      1e-4
    )
    expect.items({ 1, 3 }, scene:query_sphere(cull.Sphere.new(0, 0, -9, 0.8), nil, SHAPES))
    expect.items({ 3 }, scene:query_aabb(cube(0, 0, -8), nil, SHAPES))
  end)
end)

describe("scene:line_of_sight", function()
  local BEHIND = { 0, 0, -20 }

  it("is blocked only by an occluder between the points, from either side", function()
    for _, shape in ipairs { walls.slab(), walls.quad() } do
      local scenes = {
        walls.scene():set_bounds("wall", shape),
        walls.scene({ occluder = shape, margin = 9 }):set_bounds("wall", cube(0, 0, -10, 15)),
        walls.scene():remove("wall"):add_occluder("wall", shape),
      }
      for _, scene in ipairs(scenes) do
        assert.same({ false, "wall" }, { scene:line_of_sight(ORIGIN, BEHIND) })
        assert.same({ false, "wall" }, { scene:line_of_sight(0, 0, -20, 0, 0, 0) })
        assert.same({ true }, { scene:line_of_sight(ORIGIN, { 0, 0, -9 }) })
        assert.same({ true }, { scene:line_of_sight({ 6, 0, 0 }, { 6, 0, -30 }) })
        assert.same({ true }, { scene:line_of_sight({ 0, 0, -11 }, { 0, 0, -30 }) })
        assert.same({ true }, { scene:line_of_sight(BEHIND, BEHIND) })
      end
    end
  end)

  it("passes through what is hidden, or left out by layers, group or filter", function()
    assert.is_true(walls.scene({ visible = false }):line_of_sight(ORIGIN, BEHIND))
    local scene = walls.scene():add_group "room"
    assert.is_true(scene:line_of_sight(ORIGIN, BEHIND, { layers = 2 }))
    assert.is_true(scene:line_of_sight(ORIGIN, BEHIND, { group = "room" }))
    scene:add_occluder("door", cube(0, 0, -15))
    local resume = coroutine.wrap(scene.line_of_sight)
    local first = resume(scene, ORIGIN, BEHIND, { filter = coroutine.yield })
    local second = resume(false)
    expect.items({ "wall", "door" }, { first, second })
    assert.same({ false, second }, { resume(true) })
  end)

  it("names a bad point", function()
    expect.refusal("NaN", walls.scene(), "line_of_sight", ORIGIN, { 0, fixtures.NAN, 0 })
  end)
end)

describe("scene:nearest", function()
  it("gives up to `count` items, by the distance to their bounds", function()
    local scene = row(3):add(4, cube(0, 0, -50, 45)):add(5, cube(0, 0, 1, 2))
    scene:add(6, cull.Aabb.empty()):add_group(7):add_occluder(8, cube())
    expect.close({ { 5, 4, 1 }, 3, { 0, 5, 9.5 } }, { scene:nearest(ORIGIN, 3) }, 1e-4)
    assert.same({ 5, 4, 1, 2, 3 }, (scene:nearest(0, 0, 0, 1000)))
    assert.same({ {}, 0, {} }, { scene:nearest(ORIGIN, 0) })
    assert.same({ 5, 4 }, (scene:nearest(ORIGIN, 9, nil, { max_distance = 9 })))
  end)

  it("refills the lists that it is given", function()
    local items, distances = { 7, 7, 7 }, { 7, 7, 7 }
    local results = { row(3):nearest(ORIGIN, 1, items, nil, distances) }
    assert.is_true(results[1] == items and results[3] == distances)
    expect.close({ { 1 }, 1, { 9.5 } }, results, 1e-4)
  end)

  it("refuses a query in the place of `out`", function()
    for key, value in pairs { shapes = true, group = "guards", max_distance = 5 } do
      expect.refusal({ "out", key }, row(3), "nearest", ORIGIN, 1, { [key] = value })
    end
  end)

  it("fills the count from what the filter keeps, which may yield and remove items", function()
    local scene = row(6)
    local resume = coroutine.wrap(scene.nearest)
    local answer = resume(scene, ORIGIN, 2, nil, { filter = coroutine.yield })
    scene:remove(3)
    while type(answer) == "number" do
      answer = resume(answer > 1 and answer ~= 4)
    end
    assert.same({ 2, 5 }, answer)
  end)

  it("names a bad count", function()
    for _, count in ipairs { -1, 1.5, "3" } do
      expect.refusal("count", row(1), "nearest", ORIGIN, count)
    end
  end)
end)

describe("a group", function()
  local scene
  before_each(function()
    scene = row(5):add_group("house"):add_group("attic", { group = "house" })
    scene:set(1, { group = "house", visible = false }):set(2, { group = "attic" })
    scene:add_occluder("wall", walls.slab(), { group = "house" })
    scene:set("house", { proxy = 3, proxy_distance = 99 })
  end)

  it("lists its direct members", function()
    expect.items({ 1, "attic", "wall" }, scene:members "house")
    local out = { 7, 7, 7 }
    assert.equal(out, (scene:members("attic", out)))
    assert.same({ 2 }, out)
    expect.items({}, scene:set(2, { group = false }):members "attic")
  end)

  it("is removed with all that is in it, and with its proxy", function()
    local log = {}
    local view = views.culled(scene, views.logging_to(log))
    assert.equal(scene, scene:remove_group "house")
    expect.items({ 4, 5 }, scene:items())
    view:cull(fixtures.camera())
    assert.same({ "leave 2" }, lists.slice(log, 4, #log))
  end)

  it("is removed at any depth", function()
    scene:add_group(1000, { group = "attic" })
    for item = 1001, 4000 do
      scene:add_group(item, { group = item - 1 })
    end
    expect.items({ 1, 3, 4, 5, "house", "wall" }, scene:remove_group("attic"):items())
  end)

  it("must be named, not an item with bounds", function()
    for _, method in ipairs { "members", "remove_group" } do
      expect.refusal("group", scene, method, 4)
      expect.refusal("cellar", scene, method, "cellar")
    end
    assert.equal(8, #scene)
  end)
end)

describe("scene:translate", function()
  local OFFSET = { 1000, -2000, 3000 }

  it("moves every item, occluder and batch", function()
    local scene = walls.scene():add("batch", fixtures.instances { { 1, 2, 3 } })
    scene:add_occluder("door", cube(15, 0, -15, 3)):add("beyond", cube(20, 0, -20)):add_group "all"
    assert.equal(scene, scene:translate(OFFSET))
    assert.same(fixtures.at(1000, -2000, 2980), scene:get("cube").transform)
    expect.close({ 1001, -1998, 3003 }, { scene:world_bounds("batch"):center() }, 1e-3)
    expect.items({ "wall" }, walls.kept(scene, nil, fixtures.camera { position = OFFSET }))
    expect.items(
      { "wall", "batch" },
      scene:translate(-1000, 2000, -3000):query_aabb(cube(0, 0, 0, 11))
    )
  end)

  it("leaves a view its levels, and gives it no events", function()
    local scene, log = fixtures.scene { { 0, 0, -21, lods = { 20 } } }, {}
    local view = views.culled(scene, lists.with(views.logging_to(log), { hysteresis = 0.2 }))
    scene:set_position(1, 0, 0, -19):translate(OFFSET)
    assert.same({ 2 }, views.levels(view, fixtures.camera { position = OFFSET }))
    assert.same({ "enter 1" }, log)
  end)

  it("changes the shadow passes of a light that stays", function()
    local scene = row(1)
    local shadows, lamp = cull.ShadowRenderer.new(scene), cull.Light.omni { range = 50 }
    shadows:cull(lamp)
    scene:translate(1, 0, 0)
    assert.is_true(shadows:cull(lamp)[6].changed)
  end)

  it("moves nothing if the offset is bad, or would take an item past the limit", function()
    local scene = row(2):set_position(2, 9e29, 0, 0)
    expect.refusal("NaN", scene, "translate", { fixtures.NAN, 0, 0 })
    expect.refusal("1e", scene, "translate", { 9e29, 0, 0 })
    assert.same(fixtures.at(0, 0, -10), scene:get(1).transform)
  end)
end)

describe("the queries for game logic", function()
  it("allocate nothing in a steady frame", function()
    local scene = walls.scene():add_group("room"):add(1, walls.quad(), { group = "room" })
    local out, distances, region = {}, {}, cube(0, 0, -10, 3)
    local query = { shapes = true, filter = type }
    steady.expect_no_garbage(function(frame)
      scene:translate(0, 0, frame - 3.5)
      scene:raycast(ORIGIN, AHEAD, query)
      scene:raycast_all(ORIGIN, AHEAD, out, query, distances)
      scene:query_aabb(region, out, query)
      scene:nearest(ORIGIN, frame, out, query, distances)
      scene:line_of_sight(0, 0, 0, 0, 0, -30)
      scene:members("room", out)
    end)
  end)
end)
