local Box = require "spec.support.box"
local Random = require "spec.support.random"
local conventions = require "spec.support.conventions"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local matrix = require "spec.support.matrix"

local Aabb, Sphere = cull.Aabb, cull.Sphere
local NAN, HUGE = fixtures.NAN, math.huge

local function expect_box(min, max, aabb)
  expect.close({ min = min, max = max }, fixtures.box(aabb))
end

describe("Aabb", function()
  local box
  before_each(function()
    box = Aabb.from_min_max({ 1, 2, 3 }, { 3, 6, 9 })
  end)

  it("gives its corners, centre and half extents as three numbers", function()
    expect_box({ 1, 2, 3 }, { 3, 6, 9 }, box)
    assert.same({ 2, 4, 6 }, { box:center() })
    assert.same({ 1, 2, 3 }, { box:half_extents() })
    assert.is_false(box:is_empty())
  end)

  it("is made from a centre and half extents", function()
    expect_box({ 1, 2, 3 }, { 3, 6, 9 }, Aabb.from_center({ 2, 4, 6 }, { 1, 2, 3 }))
  end)

  it("keeps double precision", function()
    assert.equal(1e7 + 0.1, (Aabb.from_min_max(1e7 + 0.1, 0, 0, 2e7, 0, 0):min()))
  end)

  it("is set in place", function()
    assert.equal(box, box:set_from_min_max({ 0, 0, 0 }, { 1, 1, 1 }))
    expect_box({ 0, 0, 0 }, { 1, 1, 1 }, box)
    assert.equal(box, box:set_from_center({ 5, 5, 5 }, { 1, 0, 2 }))
    expect_box({ 4, 5, 3 }, { 6, 5, 7 }, box)
  end)

  it("refuses NaN and inverted boxes, and stays as it was", function()
    expect.refusal({ "min", "max", "7" }, box, "set_from_min_max", { 0, 7, 0 }, { 1, 1, 1 })
    expect.refusal({ "max", "nan" }, box, "set_from_min_max", { 0, 0, 0 }, { 1, 1, NAN })
    expect.refusal({ "half", "-2" }, box, "set_from_center", { 0, 0, 0 }, { 1, -2, 1 })
    expect.refusal({ "center", "nan" }, box, "set_from_center", { NAN, 0, 0 }, { 1, 1, 1 })
    expect_box({ 1, 2, 3 }, { 3, 6, 9 }, box)
  end)

  describe("from_points", function()
    it("encloses an array of vectors", function()
      local points = { { 1, 5, -2 }, { x = -3, y = 0, z = 4 }, { 0, 1, 0 } }
      expect_box({ -3, 0, -2 }, { 1, 5, 4 }, Aabb.from_points(points))
    end)

    it("is empty without points", function()
      assert.is_true(Aabb.from_points({}):is_empty())
      assert.is_true(Aabb.from_points(cull.Buffer.new()):is_empty())
    end)

    it("reads float32 vertices", function()
      local vertices = fixtures.float_buffer { 1, 5, -2, -3, 0, 4 }
      expect_box({ -3, 0, -2 }, { 1, 5, 4 }, Aabb.from_points(vertices))
    end)

    it("steps by a stride from an offset, up to the last whole vertex", function()
      local vertices = fixtures.float_buffer { 99, 1, 5, -2, 99, 99, -3, 0, 4 }
      expect_box({ -3, 0, -2 }, { 1, 5, 4 }, Aabb.from_points(vertices, 20, 4))
    end)

    it("refuses a bad stride, offset or point", function()
      local vertices = fixtures.float_buffer { 1, 2, 3 }
      expect.error({ "stride", "0" }, Aabb.from_points, vertices, 0)
      expect.error({ "offset", "-4" }, Aabb.from_points, vertices, 12, -4)
      expect.error("nan", Aabb.from_points, fixtures.float_buffer { 1, 2, 3, 0, NAN, 0 })
      expect.error("nan", Aabb.from_points, { { 0, 0, 0 }, { 0, NAN, 0 } })
    end)
  end)

  describe("transformed", function()
    it("is the box round the transformed corners", function()
      local random = Random.new(1)
      for _ = 1, 300 do
        local source = generate.box(random, { 0, 0, 0 }, 10, 5)
        local transform = generate.transform(random, random:vector(-100, 100))
        local actual = fixtures.aabb(source):transformed(transform)
        expect.close(Box.transformed(source, transform), fixtures.box(actual))
      end
    end)

    it("reads the matrix in a convention", function()
      for _, convention in ipairs(conventions.ALL) do
        local shift = conventions.lay_out(fixtures.at(10, 20, 30), convention)
        expect_box({ 11, 22, 33 }, { 13, 26, 39 }, box:transformed(shift, nil, convention))
      end
    end)

    it("keeps a half-infinite box infinite, without NaN", function()
      local ground = Aabb.from_min_max({ -HUGE, -1, -HUGE }, { HUGE, 0, HUGE })
      local moved = fixtures.box(ground:transformed(fixtures.at(0, 5, 0)))
      assert.same({ -HUGE, HUGE }, { moved.min[1], moved.max[3] })
      assert.is_true(moved.min[2] <= 4 and moved.max[2] >= 5)
    end)

    it("takes zero scale", function()
      expect_box({ 0, 2, 3 }, { 0, 6, 9 }, box:transformed(matrix.scaling(0, 1, 1)))
    end)
  end)

  it("merges, with the empty box as identity", function()
    expect_box({ -0.5, -0.5, -0.5 }, { 3, 6, 9 }, box:merged(fixtures.cube()))
    expect_box({ 1, 2, 3 }, { 3, 6, 9 }, box:merged(Aabb.empty()))
    expect_box({ 1, 2, 3 }, { 3, 6, 9 }, Aabb.empty():merged(box))
  end)

  it("expands and shrinks, but does not invert", function()
    expect_box({ -1, 0, 1 }, { 5, 8, 11 }, box:expanded(2))
    expect_box({ 1.5, 2.5, 3.5 }, { 2.5, 5.5, 8.5 }, box:expanded(-0.5))
    expect.refusal({ "margin", "-1.5" }, box, "expanded", -1.5)
    expect.refusal({ "margin", "nan" }, box, "expanded", NAN)
  end)

  it("gives the sphere through its corners", function()
    local sphere = box:bounding_sphere()
    expect.close({ 2, 4, 6 }, { sphere:center() })
    expect.close(math.sqrt(14), sphere:radius())
  end)

  it("writes results into `out`, which may be itself", function()
    local out, sphere = Aabb.empty(), Sphere.new({ 0, 0, 0 }, 0)
    assert.equal(out, box:expanded(1, out))
    assert.equal(out, out:merged(fixtures.cube(), out))
    assert.equal(out, out:transformed(matrix.scaling(-2, 1, 1), out))
    expect_box({ -8, -0.5, -0.5 }, { 1, 7, 10 }, out)
    assert.equal(sphere, box:bounding_sphere(sphere))
    expect.close({ 2, 4, 6 }, { sphere:center() })
    expect_box({ 1, 2, 3 }, { 3, 6, 9 }, box)
  end)

  it("contains points, its surface included", function()
    assert.is_true(box:contains_point { 2, 4, 6 })
    assert.is_true(box:contains_point { 1, 6, 3 })
    assert.is_false(box:contains_point { 2, 4, 9.001 })
  end)

  it("meets boxes and spheres as the reference does", function()
    local random, overlaps = Random.new(2), 0
    for _ = 1, 2000 do
      local a, b = generate.box(random, { 0, 0, 0 }, 1, 9), generate.box(random, { 0, 0, 0 }, 1, 9)
      local center, radius = random:vector(-3, 3), random:number(0, 3)
      local aabb, sphere = fixtures.aabb(a), Sphere.new(center, radius)
      local meets_box, meets_sphere = Box.gap(a, b) < 0, Box.distance(a, center) < radius
      expect.that(aabb:intersects_aabb(fixtures.aabb(b)) == meets_box, "box against box")
      expect.that(aabb:intersects_sphere(sphere) == meets_sphere, "box against sphere")
      expect.that(sphere:intersects_aabb(aabb) == meets_sphere, "sphere against box")
      overlaps = overlaps + (meets_box and meets_sphere and 1 or 0)
    end
    expect.at_least(50, overlaps, "overlaps")
  end)

  describe("raycast", function()
    it("gives world units, whatever the direction's length", function()
      expect.close(11, box:raycast({ -10, 4, 6 }, { 1, 0, 0 }))
      expect.close(11, box:raycast({ -10, 4, 6 }, { 250, 0, 0 }))
    end)

    it("gives 0 from inside, and nil behind or beside the ray", function()
      assert.equal(0, box:raycast({ 2, 4, 6 }, { 0, 1, 0 }))
      assert.is_nil(box:raycast({ -10, 4, 6 }, { -1, 0, 0 }))
      assert.is_nil(box:raycast({ -10, 7, 6 }, { 1, 0, 0 }))
    end)

    it("hits a flat box, also along its plane", function()
      local sheet = Aabb.from_min_max({ -1, 0, -1 }, { 1, 0, 1 })
      expect.close(5, sheet:raycast({ 0, 5, 0 }, { 0, -1, 0 }))
      expect.close(4, sheet:raycast({ 5, 0, 0 }, { -1, 0, 0 }))
    end)

    it("refuses a zero direction", function()
      expect.refusal("direction", box, "raycast", { 0, 0, 0 }, { 0, 0, 0 })
    end)
  end)

  it("meets nothing when empty, and stays empty", function()
    local empty = Aabb.empty()
    assert.is_true(empty:expanded(5):is_empty())
    assert.is_true(empty:transformed(fixtures.at(1, 2, 3)):is_empty())
    assert.is_false(empty:contains_point { 0, 0, 0 })
    assert.is_false(empty:intersects_aabb(fixtures.infinite_box()))
    assert.is_false(empty:intersects_sphere(Sphere.new({ 0, 0, 0 }, 100)))
    assert.is_nil(empty:raycast({ -5, 0, 0 }, { 1, 0, 0 }))
    assert.same({ 0, 0, 0 }, { empty:center() })
    assert.same({ 0, 0, 0 }, { empty:half_extents() })
    assert.equal(0, empty:bounding_sphere():radius())
  end)

  it("meets everything when infinite", function()
    local all = fixtures.infinite_box()
    assert.is_true(all:contains_point { 1e20, 0, 0 })
    assert.is_true(all:intersects_aabb(box))
    assert.is_true(all:intersects_sphere(Sphere.new({ 9, 9, 9 }, 0)))
    assert.equal(0, all:raycast({ 0, 0, 0 }, { 1, 0, 0 }))
    assert.equal(HUGE, all:bounding_sphere():radius())
    assert.is_true(fixtures.camera():contains_sphere(all:bounding_sphere()))
  end)
end)
