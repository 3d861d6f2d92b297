-- Ways in which culling has failed the users of other engines. Those of shadows, instances and
-- views are with their own specs.
local Camera = require "spec.support.camera"
local Random = require "spec.support.random"
local compat = require "spec.support.compat"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local packing = require "spec.support.packing"

local Aabb, Frustum, Sphere = cull.Aabb, cull.Frustum, cull.Sphere
local at, cube, LENS = fixtures.at, fixtures.cube, fixtures.LENS
local ORIGIN, IN, OUT = { 0, 0, 0 }, true, false
local camera = fixtures.camera()

local function projection(changes, convention)
  return Camera.new(lists.with(LENS, changes)):projection(convention)
end

-- On both indexes, with and without the exact test.
local function expect_in_scene(expected, frustum, bounds, options)
  for _, index in ipairs(fixtures.INDEXES) do
    local scene = cull.Scene.new { index = index }
    scene:add("it", bounds, options)
    expect.items(expected and { "it" } or {}, scene:cull(frustum))
    expect.items(expected and { "it" } or {}, scene:cull(frustum, nil, { exact = true }))
  end
end

local function expect_point(expected, frustum, point)
  assert.equal(expected, frustum:contains_point(point))
  expect_in_scene(expected, frustum, Aabb.from_min_max(point, point))
end

describe("a camera", function()
  it("with depth 0..1 has its near plane where it belongs", function()
    local convention = { depth = "0..1" }
    local frustum = Frustum.from_matrix(projection(nil, convention), convention)
    expect_point(OUT, frustum, { 0, 0, -0.75 })
    expect_point(IN, frustum, { 0, 0, -1.25 })
  end)

  it("with reversed depth has its far plane where it belongs", function()
    local convention = { depth = "0..1", reversed = true }
    local frustum = Frustum.from_matrix(projection(nil, convention), convention)
    expect_point(IN, frustum, { 0, 0, -50 })
    expect_point(OUT, frustum, { 0, 0, -200 })
  end)

  it("with no far plane sees for ever", function()
    local frustum = Frustum.from_matrix(lists.with(projection(), { [11] = -1, [15] = -2 }))
    expect_point(IN, frustum, { 0, 0, -1e18 })
    expect_point(OUT, frustum, { 0, 0, -0.5 })
    assert.equal(5, #frustum:planes())
  end)

  -- Lengyel's construction: the depth row is replaced, so that `plane` is the near plane.
  local function oblique(plane)
    local m = projection()
    local scale = 2 / (100 * (math.abs(plane[1]) + math.abs(plane[2]) - plane[3]) + plane[4]) * 100
    for column = 1, 4 do
      m[4 * column - 1] = scale * plane[column] - m[4 * column]
    end
    return m
  end

  for name, m in pairs {
    ["is left-handed"] = matrix.multiply(projection(), matrix.scaling(1, 1, -1)),
    ["has Y flipped"] = matrix.multiply(matrix.scaling(1, -1, 1), at(0.2, 0.5, 0), projection()),
    ["has an oblique near plane"] = oblique { 0.3, 0.1, -1, -20 },
    ["has an oblique near plane and no finite corners"] = oblique { 1, 0, -0.4, -5 },
  } do
    it("that " .. name .. " sees what its matrix clips to", function()
      local random, frustum = Random.new(15), Frustum.from_matrix(m)
      local scene, inside = cull.Scene.new(), {}
      for item = 1, 3000 do
        local point = random:vector(-120, 120)
        local clip, w = matrix.apply(m, point)
        local reach = math.max(math.abs(clip[1]), math.abs(clip[2]), math.abs(clip[3]))
        if math.abs(reach - 1) > 1e-4 then
          local seen = w > 0 and reach < 1
          expect.that(
            frustum:contains_point(point) == seen,
            "wrong at %g of the clip volume",
            reach
          )
          scene:add(item, Aabb.from_min_max(point, point))
          inside[#inside + 1] = seen and item or nil
        end
      end
      expect.at_least(100, #inside, "points in view")
      expect.items(inside, scene:cull(frustum))
      expect.items(inside, scene:cull(frustum, nil, { exact = true }))
    end)
  end

  it("whose matrix went through float32 keeps its far distance", function()
    local rounded = packing.to_float32(projection { near = 0.1, far = 1e6 })
    expect_point(IN, Frustum.from_matrix(rounded), { 0, 0, -900000 })
    expect_point(IN, Frustum.from_camera(rounded, at(0, 0, 0)), { 0, 0, -900000 })
  end)

  it("with two eyes sees, once, what only one of them sees", function()
    local left = fixtures.camera { position = { -0.032, 0, 0 } }
    local right = fixtures.camera { position = { 0.032, 0, 0 } }
    expect_point(OUT, left, { 2.02, 0, -2 })
    expect_in_scene(IN, { left, right }, cube(2.02, 0, -2, 0))
  end)
end)

describe("bounds", function()
  it("of a beam are out where its sphere is in", function()
    local beam = Aabb.from_center({ 0, 40, -10 }, { 60, 1, 1 })
    assert.is_true(camera:contains_sphere(beam:bounding_sphere()))
    assert.is_false(camera:contains_aabb(beam))
    expect_in_scene(OUT, camera, beam)
  end)

  it("beside a corner pass the planes, but not the exact test or a scene", function()
    local box = Aabb.from_min_max({ 101, -1, -300 }, { 300, 1, -99 })
    assert.is_true(camera:contains_aabb(box))
    assert.is_false(camera:contains_aabb_exact(box))
    expect_in_scene(OUT, camera, box)
  end)

  it("that are flat or a point are seen", function()
    local flat = Aabb.from_min_max({ -1, 0, -6 }, { 1, 0, -4 })
    assert.is_true(camera:contains_aabb(flat) and camera:contains_aabb_exact(flat))
    expect_in_scene(IN, camera, flat)
    expect_point(IN, camera, { 0, 0, -5 })
  end)

  it("that are empty or infinite stay so under any transform", function()
    local turn, all = matrix.rotation({ 0.6, 0, 0.8 }, 1), fixtures.infinite_box()
    for _, transform in ipairs {
      at(0, 0, -9),
      at(0, 0, 9),
      turn,
      matrix.scaling(-1, 0, 2),
      matrix.scaling(0, 0, 0),
    } do
      assert.is_true(Aabb.empty():transformed(transform):is_empty())
      assert.same(fixtures.box(all), fixtures.box(all:transformed(transform)))
      assert.is_false(camera:contains_aabb_exact(Aabb.empty(), transform))
      assert.is_true(camera:contains_aabb_exact(all, transform))
      expect_in_scene(OUT, camera, Aabb.empty(), { transform = transform })
      expect_in_scene(IN, camera, all, { transform = transform })
    end
  end)

  it("with NaN are an error that spoils nothing else", function()
    local scene = fixtures.scene { crate = { 0, 0, -10 } }
    expect.error("nan", function()
      scene:add("broken", cube(fixtures.NAN, 0, -10))
    end)
    expect.refusal("nan", scene, "add", "broken", cube(), { transform = at(fixtures.NAN, 0, -10) })
    expect.items({ "crate" }, scene:cull(camera))
  end)

  it("under a row-major transform are an error that suggests the other layout", function()
    local options = { transform = matrix.transpose(at(0, 0, -10)) }
    expect.refusal({ "layout", "row" }, cull.Scene.new(), "add", "crate", cube(), options)
  end)

  it("under negative scale keep their size", function()
    local unit = Sphere.new(ORIGIN, 1)
    local transform = matrix.multiply(at(30, 0, -20), matrix.scaling(-13, -13, -13))
    assert.is_true(camera:contains_sphere(unit:transformed(transform)))
    expect_in_scene(IN, camera, unit, { transform = transform })
  end)

  it("under shear reach further than the longest column", function()
    local shear =
      matrix.multiply(matrix.scaling(4, 1, 1), matrix.rotation({ 0, 0, 1 }, math.pi / 4))
    local unit, right_of = Sphere.new(ORIGIN, 1), Frustum.from_planes { { 1, 0, 0, -3.99 } }
    assert.is_true(unit:transformed(shear):radius() >= 4)
    expect_in_scene(IN, right_of, unit, { transform = shear })
  end)

  it("under tiny and zero scale are seen", function()
    for _, scale in ipairs { 0.01, 0 } do
      local transform = matrix.multiply(at(0, 0, -10), matrix.scaling(scale, scale, scale))
      assert.is_true(camera:contains_aabb_exact(cube(0, 0, 0, 100), transform))
      expect_in_scene(IN, camera, cube(0, 0, 0, 100), { transform = transform })
    end
  end)

  it("that an animation leaves are seen with a margin", function()
    expect_in_scene(OUT, camera, cube(13, 0, -10))
    expect_in_scene(IN, camera, cube(13, 0, -10), { margin = 3 })
  end)

  it("of a box meet a sphere that holds none of its corners", function()
    local box, sphere = Aabb.from_min_max(ORIGIN, { 2, 2, 2 }), Sphere.new({ -0.5, 1, 1 }, 1)
    assert.is_true(box:intersects_sphere(sphere) and sphere:intersects_aabb(box))
    expect.items({ 1 }, fixtures.scene_of_boxes({ fixtures.box(box) }):query_sphere(sphere))
  end)
end)

describe("a scene", function()
  it("has no edge to its world", function()
    local scene = fixtures.scene(lists.generate(1000, function(i)
      return { i % 30, 0, -i / 30 }
    end))
    scene:add("outpost", cube(50000, 0, -10))
    expect.items({ "outpost" }, scene:cull(fixtures.camera { position = { 50000, 0, 0 } }))
  end)

  it("holds 100,000 objects at one place, in few nodes", function()
    local scene, box = cull.Scene.new(), cube(0, 0, -10)
    for item = 1, 100000 do
      scene:add(item, box)
    end
    expect.items(lists.range(1, 100000), scene:cull(camera))
    local stats = scene:stats()
    expect.that(stats.nodes <= 100, "%d nodes", stats.nodes)
    expect.that(stats.boxes_tested <= 110000, "%d boxes were tested", stats.boxes_tested)
    for item = 1, 100000 do
      scene:remove(item)
    end
    expect.items({}, scene:cull(camera))
  end)

  it("does not grow as an object falls for ever", function()
    local scene = fixtures.scene(lists.generate(1000, function(i)
      return { i % 30, 0, -i / 30 }
    end))
    local function bytes_after_fall(first, last)
      for step = first, last do
        scene:set_position(1, 0, -10 * step, -10)
      end
      return scene:stats().bytes
    end
    local early, late = bytes_after_fall(1, 10000), bytes_after_fall(10001, 1000000)
    expect.that(late <= early * 1.1, "grew from %d to %d bytes", early, late)
    expect.items({ 1 }, scene:query_aabb(cube(0, -1e7, -10)))
  end)

  it("returns neither of the items that a callback removes", function()
    local scene, asked = fixtures.scene { bystander = { 0, 0, -10 } }, 0
    local function remove_both()
      asked = asked + 1
      scene:remove "first"
      scene:remove "second"
      return true
    end
    scene:add("first", cube(0, 0, -10), { is_visible = remove_both })
    scene:add("second", cube(0, 0, -10), { is_visible = remove_both })
    expect.items({ "bystander" }, scene:cull(camera))
    assert.equal(1, asked)
  end)

  it("allocates nothing for the same queries into a reused table", function()
    local scene = fixtures.scene(lists.generate(500, function(i)
      return { i % 30 - 15, 0, -i / 10 }
    end))
    local function keep()
      return true
    end
    scene:add("asked", cube(), { is_visible = keep })
    local out, distances, stereo = {}, {}, { camera, camera }
    local box, sphere = cube(0, 0, -20, 9), Sphere.new({ 0, 0, -20 }, 9)
    local refined = { sort = "near", exact = true, filter = keep }
    local function frame()
      scene:begin_frame()
      scene:set_position(1, 0, 0, -5)
      scene:cull(camera, out)
      scene:cull(stereo, out, refined)
      scene:query_aabb(box, out)
      scene:query_sphere(sphere, out)
      scene:raycast(0, 0, 0, 0, 0, -1)
      scene:raycast_all(0, 0, 0, 0, 0, -1, out, nil, distances)
    end
    assert.equal(0, compat.bytes_allocated(frame))
  end)
end)
