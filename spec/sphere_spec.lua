local Random = require "spec.support.random"
local conventions = require "spec.support.conventions"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local vector = require "spec.support.vector"

local Sphere = cull.Sphere

local function expect_sphere(center, radius, sphere)
  expect.close({ center, radius }, { { sphere:center() }, sphere:radius() })
end

local function expect_inside(sphere, point)
  local distance = vector.distance({ sphere:center() }, point)
  expect.that(distance <= sphere:radius() + 1e-12, "%g is past %g", distance, sphere:radius())
end

describe("Sphere", function()
  local sphere
  before_each(function()
    sphere = Sphere.new({ 1, 2, 3 }, 2)
  end)

  it("has a centre and a radius, set in place", function()
    expect_sphere({ 1, 2, 3 }, 2, sphere)
    assert.equal(sphere, sphere:set(4, 5, 6, 0))
    expect_sphere({ 4, 5, 6 }, 0, sphere)
  end)

  it("refuses NaN and a negative radius, and stays as it was", function()
    expect.error({ "radius", "-1" }, Sphere.new, { 0, 0, 0 }, -1)
    expect.refusal({ "radius", "nan" }, sphere, "set", { 0, 0, 0 }, fixtures.NAN)
    expect.refusal({ "center", "nan" }, sphere, "set", { 0, fixtures.NAN, 0 }, 1)
    expect.refusal("radius", sphere, "set", { 0, 0, 0 })
    expect_sphere({ 1, 2, 3 }, 2, sphere)
  end)

  it("encloses points, no looser than the sphere round their box", function()
    local random = Random.new(3)
    for count = 1, 60 do
      local points = lists.generate(count, function()
        return random:vector(-10, 10)
      end)
      local around = Sphere.from_points(points)
      for _, point in ipairs(points) do
        expect_inside(around, point)
      end
      assert.is_true(
        around:radius() <= cull.Aabb.from_points(points):bounding_sphere():radius() + 1e-9
      )
    end
  end)

  it("encloses float32 vertices, by a stride from an offset", function()
    local vertices = fixtures.float_buffer { 99, -1, 0, 0, 99, 3, 0, 0 }
    expect_sphere({ 1, 0, 0 }, 2, Sphere.from_points(vertices, 16, 4))
  end)

  describe("transformed", function()
    it("is tight under rotation and uneven or negative scale", function()
      local turn = matrix.rotation(vector.unit { 1, 2, 3 }, 1)
      local transform = matrix.multiply(fixtures.at(5, 0, 0), turn, matrix.scaling(1, -3, 2))
      expect_sphere(matrix.apply(transform, { 1, 2, 3 }), 6, sphere:transformed(transform))
    end)

    it("holds every point of the sphere under shear", function()
      local random = Random.new(4)
      for _ = 1, 200 do
        local transform = generate.transform(random, random:vector(-9, 9))
        local moved = sphere:transformed(transform)
        for _ = 1, 20 do
          local on_surface = vector.along({ 1, 2, 3 }, random:direction(), 2)
          expect_inside(moved, (matrix.apply(transform, on_surface)))
        end
      end
    end)

    it("reads the matrix in a convention", function()
      local shift = conventions.lay_out(fixtures.at(10, 0, 0), "g3d")
      expect_sphere({ 11, 2, 3 }, 2, sphere:transformed(shift, nil, "g3d"))
    end)
  end)

  it("merges into the smallest sphere round both", function()
    expect_sphere({ 5.5, 2, 3 }, 6.5, sphere:merged(Sphere.new({ 11, 2, 3 }, 1)))
    expect_sphere({ 1, 2, 3 }, 2, sphere:merged(Sphere.new({ 1.5, 2, 3 }, 1)))
    expect_sphere({ 1, 2, 3 }, 9, sphere:merged(Sphere.new({ 1, 2, 3 }, 9)))
  end)

  it("expands and shrinks, but not below zero", function()
    expect_sphere({ 1, 2, 3 }, 5, sphere:expanded(3))
    expect_sphere({ 1, 2, 3 }, 1, sphere:expanded(-1))
    expect.refusal({ "margin", "-3" }, sphere, "expanded", -3)
  end)

  it("writes results into `out`, which may be itself", function()
    local box = cull.Aabb.empty()
    assert.equal(box, sphere:bounding_box(box))
    expect.close({ min = { -1, 0, 1 }, max = { 3, 4, 5 } }, fixtures.box(box))
    assert.equal(sphere, sphere:expanded(1, sphere))
    assert.equal(sphere, sphere:transformed(fixtures.at(1, 0, 0), sphere))
    assert.equal(sphere, sphere:merged(Sphere.new({ 7, 2, 3 }, 0), sphere))
    expect_sphere({ 3, 2, 3 }, 4, sphere)
  end)

  it("contains points and meets spheres", function()
    assert.is_true(sphere:contains_point { 3, 2, 3 })
    assert.is_false(sphere:contains_point { 2.5, 3.5, 3 })
    assert.is_true(sphere:intersects_sphere(Sphere.new({ 4, 6, 3 }, 3.01)))
    assert.is_false(sphere:intersects_sphere(Sphere.new({ 4, 6, 3 }, 2.99)))
  end)
end)
