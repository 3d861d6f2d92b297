local Lens = require "spec.support.lens"
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local packing = require "spec.support.packing"
local triangles = require "spec.support.triangles"
local vector = require "spec.support.vector"

local function door(x, z, half)
  return {
    { x - half, -half, z },
    { x + half, -half, z },
    { x + half, half, z },
    { x - half, half, z },
  }
end

local function reversed(points)
  return lists.generate(#points, function(i)
    return points[#points + 1 - i]
  end)
end

-- Convex, round `center`, in a plane at any slant.
local function random_polygon(random, center, radius)
  local across = random:direction()
  local up = vector.unit(vector.cross(across, random:direction()))
  local count = random:integer(3, 8)
  return lists.generate(count, function(i)
    local angle = (i + random:number(0, 0.9)) * 2 * math.pi / count
    local point = vector.along(center, across, radius * math.cos(angle))
    return vector.along(point, up, radius * math.sin(angle))
  end)
end

-- 1 if the sight line crosses the polygon before `depth`, -1 if not, and 0 if it is a near thing.
local function verdict(polygon, ray, depth, from)
  local crossing, most = nil, -math.huge
  for i = 3, #polygon do
    local triangle = { polygon[1], polygon[i - 1], polygon[i] }
    local distance, inside = triangles.meet(triangle, ray.origin, ray.direction)
    crossing, most = distance, math.max(most, inside)
  end
  local clearance = math.min(most, depth - crossing, crossing - from)
  return clearance > 1e-5 and 1 or clearance < -1e-5 and -1 or 0
end

describe("frustum:through", function()
  local camera = fixtures.camera()

  it("holds what is behind the opening, in either order", function()
    for _, points in ipairs { door(0, -10, 1), reversed(door(0, -10, 1)) } do
      local seen = camera:through(points)
      assert.is_true(seen:contains_point { 1.9, -1.9, -20 })
      assert.is_true(seen:contains_point { 0, 0, -10 })
      assert.is_false(seen:contains_point { 2.1, 0, -20 })
      assert.is_false(seen:contains_point { 0, 0, -9 })
      assert.is_false(seen:contains_point { 0, 0, -101 })
      expect.close(
        { min = { -10, -10, -100 }, max = { 10, 10, -10 } },
        fixtures.box(seen:bounds()),
        1e-6
      )
      assert.is_nil(seen:corners())
    end
    assert.is_true(camera:contains_point { 2.1, 0, -20 })
  end)

  it("is nil where nothing is seen", function()
    assert.is_nil(camera:through(door(0, 10, 1)))
    assert.is_nil(camera:through(door(12, -10, 1)))
    assert.is_nil(camera:through(door(0, -101, 1)))
    assert.is_nil(camera:through(door(0, -10, 0)))
    assert.is_nil(camera:through { { 0, 0, -5 }, { 0, 1, -5 }, { 0, 2, -5 } })
    assert.is_nil(camera:through { { 0, -1, -5 }, { 0, 1, -5 }, { 0, 0, -9 } })
    assert.is_nil(camera:through(door(-2, -10, 1)):through(door(2, -20, 1)))
  end)

  it("counts an opening nearer than the near plane", function()
    local seen = camera:through(door(0, -0.5, 0.1))
    assert.is_true(seen:contains_point { 1.9, 0, -10 })
    assert.is_false(seen:contains_point { 2.1, 0, -10 })
  end)

  it("is the whole frustum with the eye in the opening or next to it", function()
    for _, z in ipairs { 0, -1e-9, 1e-9, -0.05, 0.05 } do
      for _, direction in ipairs { { 0, 0, -1 }, { 1, 0, 0 }, { 0, 0, 1 } } do
        local turned = fixtures.camera { direction = direction, near = 0.1 }
        assert.same(turned:planes(), turned:through(door(0.3, z, 1)):planes())
      end
    end
    assert.is_nil(camera:through(door(5, 0, 1)))
  end)

  it("has parallel sight lines under an orthographic camera", function()
    local seen = cull.Frustum.orthographic { width = 20, height = 20, near = 1, far = 100 }
    seen = seen:through(door(5, -10, 1))
    assert.is_true(seen:contains_point { 4.1, 0, -90 })
    assert.is_false(seen:contains_point { 6.1, 0, -90 })
  end)

  it("narrows any number of times", function()
    local seen = fixtures.camera { far = math.huge }
    for room = 1, 200 do
      assert.equal(seen, seen:through(door(0, -10 * room, 1), seen))
    end
    assert.is_true(seen:contains_point { 0.9, 0, -2001 })
    assert.is_true(seen:contains_point { 0, 0, -1e12 })
    assert.is_false(seen:contains_point { 1.1, 0, -2001 })
    assert.equal(10, #seen:planes())
  end)

  it("stays beyond the farther of two openings, whichever came first", function()
    local seen = camera:through(door(0, -20, 1)):through(door(0, -10, 1))
    assert.is_false(seen:contains_point { 0, 0, -15 })
    assert.is_true(seen:contains_point { 0, 0, -25 })
  end)

  it("leaves `out` alone when nothing is seen, and can be set afresh", function()
    local out = camera:through(door(0, -10, 1))
    assert.is_nil(camera:through(door(0, 10, 1), out))
    assert.is_false(out:contains_point { 5, 0, -20 })
    assert.same(camera:planes(), out:set_perspective(fixtures.LENS):planes())
    assert.is_true(out:through(door(5, -10, 1)):contains_point { 10, 0, -20 })
  end)

  it("keeps the eye and the lens, so that sizes are the camera's", function()
    local seen = fixtures.camera({ position = { 0, 0, 2 } }):through(door(0, -5, 0.5))
    assert.same({ 0, 0, 2 }, { seen:eye() })
    local scene = fixtures.scene { near = { 0, 0, -8 }, far = { 0, 0, -80 }, aside = { 6, 0, -8 } }
    local view = cull.View.new(scene, { min_screen_size = 0.05 })
    expect.items({ "near" }, view:cull(seen))
    assert.equal("screen_size", view:explain("far").reason)
    assert.equal("portal", view:explain("aside").plane)
  end)

  it("takes points that repeat, lie on an edge, are rounded or are out of order", function()
    local a, b, c, d = { -1, -1, -10 }, { 1, -1, -10.3 }, { 1, 1, -10.4 }, { -1, 1, -10.1 }
    for _, points in ipairs {
      { a, a, b, c, c, d, a },
      { a, vector.lerp(a, b, 0.3), b, c, vector.lerp(c, d, 0.5), d },
      lists.map({ a, vector.lerp(a, b, 0.3), b, c, d }, packing.to_float32),
      { a, b, d, c },
    } do
      local seen = camera:through(points)
      for _, corner in ipairs { a, b, c, d } do
        assert.is_true(seen:contains_point { corner[1] * 1.99, corner[2] * 1.99, corner[3] * 2 })
        assert.is_false(seen:contains_point { corner[1] * 2.01, 0, -20 })
        assert.is_false(seen:contains_point { 0, corner[2] * 2.01, -20 })
      end
    end
  end)

  it("refuses what is no opening, and a frustum with no eye", function()
    expect.refusal({ "points", "3 to 8" }, camera, "through", { { 0, 0, 0 }, { 1, 0, 0 } })
    expect.refusal(
      "points[2]",
      camera,
      "through",
      { { 0, 0, 0 }, { fixtures.NAN, 0, 0 }, { 1, 0, 0 } }
    )
    local bent = { { 0, 0, -5 }, { 1, 0, -5 }, { 1, 1, -6 }, { 0, 1, -5 } }
    expect.refusal("one plane", camera, "through", bent)
    expect.refusal("eye", cull.Frustum.from_planes { { 0, 0, -1, 0 } }, "through", door(0, -5, 1))
  end)

  for seed, kind in ipairs(Lens.KINDS) do
    it("holds all that is seen and little else, for a lens that is " .. kind, function()
      local random, counts = Random.new(seed), { [-1] = 0, [0] = 0, 0 }
      for _ = 1, 25 do
        local lens = Lens.new(random, kind, random:pick { 0, 100, 1e6 })
        local seen, polygons, is_exact = lens.frustum, {}, true
        local aim = random:vector(-0.9, 0.9)
        for i = 1, random:integer(1, 5) do
          local depth = 6 * i + random:number(0, 3)
          local size = lens.camera:half_size(depth)
          polygons[i] = random_polygon(random, lens:point(aim[1], aim[2], depth), size * 0.8)
          seen = seen and seen:through(polygons[i])
          is_exact = i == 1 and not (seen and #seen:planes() == #lens.frustum:planes())
        end
        local scene = cull.Scene.new()
        for _ = 1, 60 do
          local spread = random:magnitude(0.02, 1)
          local x, y =
            aim[1] + random:number(-1, 1) * spread, aim[2] + random:number(-1, 1) * spread
          local ray, depth = lens:ray(x, y), random:number(3, 59)
          local is_in_view = math.max(math.abs(x), math.abs(y)) < 0.999 and depth > ray.first + 0.01
          local worst = is_in_view and 1 or 0
          for _, polygon in ipairs(polygons) do
            worst =
              math.min(worst, verdict(polygon, ray, depth, lens.camera.fov and 0 or -math.huge))
          end
          local point = lens:point(x, y, depth)
          if worst == 1 then
            scene:clear():add(1, cull.Sphere.new(point, 0))
            assert(seen and seen:contains_point(point) and #scene:cull(seen) == 1, "lost")
            assert(seen:bounds():contains_point(point), "outside the bounds")
          elseif worst == -1 and is_exact then
            assert(not (seen and seen:contains_point(point)), "kept")
          end
          counts[worst] = counts[worst] + 1
        end
      end
      expect.at_least(100, counts[1], "points seen")
      expect.at_least(100, counts[-1], "points not seen")
    end)
  end
end)
