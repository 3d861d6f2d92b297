local Random = require "spec.support.random"
local compat = require "spec.support.compat"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local pictures = require "cull.debug"
local vector = require "spec.support.vector"

describe("cull.debug.lines", function()
  local function ends(shape)
    local numbers, count = pictures.lines(shape)
    assert.equal(#numbers, count)
    return lists.generate(math.floor(count / 3), function(index)
      return lists.slice(numbers, 3 * index - 2, 3 * index)
    end)
  end

  local function count_near(points, point)
    return #lists.filter(points, function(other)
      return vector.distance(point, other) < 1e-6
    end)
  end

  it("meets three times at each corner of a frustum", function()
    local random = Random.new(3)
    for _ = 1, 50 do
      local camera =
        fixtures.camera { position = random:vector(-1e3, 1e3), direction = random:direction() }
      local points = ends(camera)
      assert.equal(24, #points)
      for _, corner in ipairs((camera:corners())) do
        assert.equal(3, count_near(points, corner))
      end
    end
  end)

  it("gives the twelve edges of a box", function()
    local points = ends(cull.Aabb.from_min_max({ 1, 2, 3 }, { 2, 4, 7 }))
    local length = 0
    for index = 1, #points, 2 do
      length = length + vector.distance(points[index], points[index + 1])
    end
    assert.same({ 24, 28 }, { #points, length })
    assert.same({ 3, 3 }, { count_near(points, { 1, 2, 3 }), count_near(points, { 2, 4, 7 }) })
  end)

  it("gives closed circles on a sphere", function()
    local points = ends(cull.Sphere.new(1, 2, 3, 5))
    for _, point in ipairs(points) do
      expect.close(5, vector.distance(point, { 1, 2, 3 }))
      assert.equal(0, count_near(points, point) % 2)
    end
    assert.equal(4, count_near(points, { 1, 7, 3 }))
  end)

  it("cuts the edges of an open frustum to a finite length", function()
    local points = ends(fixtures.camera { far = math.huge })
    local reach = 1 + 1000 / math.sqrt(3)
    assert.equal(16, #points)
    assert.equal(1, count_near(points, { reach, reach, -reach }))
  end)

  it("gives nothing where there is no edge", function()
    assert.same({}, ends(cull.Aabb.empty()))
    assert.same({}, ends(fixtures.infinite_box()))
    assert.same({}, ends(cull.Frustum.from_planes { { 0, 1, 0, 0 } }))
  end)

  it("refills `out`, and then allocates nothing", function()
    local shapes, out = { cull.Sphere.new(0, 0, 0, 1), fixtures.camera(), fixtures.cube() }, {}
    local function frame()
      for _, shape in ipairs(shapes) do
        pictures.lines(shape, out)
      end
    end
    frame()
    assert.equal(72, #out)
    assert.equal(out, (pictures.lines(shapes[3], out)))
    if compat.jit then
      compat.jit.flush() -- Old traces would grow side traces, even with the compiler off.
    end
    assert.equal(0, compat.bytes_allocated(frame))
  end)

  it("names a wrong argument", function()
    expect.error({ "cull.debug.lines", "shape is a table" }, pictures.lines, {})
    expect.error("shape is a userdata", pictures.lines, io.stdout)
    expect.error("out is 3", pictures.lines, fixtures.cube(), 3)
  end)
end)
