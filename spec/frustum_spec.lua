local Box = require "spec.support.box"
local Camera = require "spec.support.camera"
local Random = require "spec.support.random"
local conventions = require "spec.support.conventions"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local vector = require "spec.support.vector"

local Aabb, Frustum, Sphere = cull.Aabb, cull.Frustum, cull.Sphere
local cube, LENS = fixtures.cube, fixtures.LENS

local SLAB = { width = 4, height = 2, near = 1, far = 9 }
local ROOM = { { 1, 0, 0, 2 }, { -1, 0, 0, 2 }, { 0, 1, 0, 2 }, { 0, -1, 0, 2 } }

local function expect_same_points(expected, actual)
  for _, point in ipairs(expected) do
    local matches = lists.filter(actual, function(other)
      return vector.distance(point, other) < 1e-6
    end)
    assert.equal(1, #matches)
  end
end

-- A matrix's far plane is pushed out, so it is compared loosely.
local function expect_planes(camera, frustum)
  local expected, actual = camera:volume().planes, frustum:planes()
  expect.close(lists.slice(expected, 1, 5), lists.slice(actual, 1, 5), 1e-7)
  expect.close(expected[6], actual[6], camera.far / 100)
end

describe("Frustum", function()
  describe("from options", function()
    it("has the planes, corners, bounds and eye of the reference camera", function()
      local random = Random.new(6)
      for _ = 1, 60 do
        local camera = generate.camera(random, 50)
        local frustum, volume = fixtures.frustum(camera), camera:volume()
        local corners = frustum:corners()
        expect.close(volume.planes, frustum:planes(), 1e-7)
        expect_same_points(lists.slice(volume.corners, 1, 4), lists.slice(corners, 1, 4))
        expect_same_points(lists.slice(volume.corners, 5, 8), lists.slice(corners, 5, 8))
        expect.close(volume.bounds, fixtures.box(frustum:bounds()), 1e-4)
        expect.close(camera.position, { frustum:eye() })
      end
    end)

    it("defaults to the origin, -Z, +Y and a square picture", function()
      local lens = { fov = 1, near = 1, far = 10 }
      expect.close(Camera.new(lens):volume().planes, Frustum.perspective(lens):planes())
      expect.close(Camera.new(SLAB):volume().planes, Frustum.orthographic(SLAB):planes())
    end)

    it("looks at a target", function()
      local aimed = fixtures.camera { position = { 1, 2, 3 }, target = { 4, 4, 4 } }
      local turned = fixtures.camera { position = { 1, 2, 3 }, direction = { 6, 4, 2 } }
      expect.close(turned:planes(), aimed:planes())
    end)

    it("looks along `up`", function()
      for _, y in ipairs { 1, -1 } do
        local frustum = fixtures.camera { direction = { 0, y, 0 } }
        assert.is_true(frustum:contains_point { 9, 10 * y, 0 })
        assert.is_false(frustum:contains_point { 15, 10 * y, 0 })
        assert.is_false(frustum:contains_point { 0, -10 * y, 0 })
      end
    end)

    it("has five planes and no corners without a far plane", function()
      local frustum = fixtures.camera { far = math.huge }
      assert.equal(5, #frustum:planes())
      assert.is_nil((frustum:corners()))
      assert.is_true(frustum:bounds():contains_point { 1e20, 0, -1e21 })
    end)

    it("lets an orthographic near plane lie behind the position", function()
      local frustum = Frustum.orthographic(lists.with(SLAB, { near = -5 }))
      assert.is_true(frustum:contains_point { 0, 0, 4 })
      assert.is_false(frustum:contains_point { 0, 0, 6 })
    end)

    it("names a missing or bad option, and stays as it was", function()
      local frustum = fixtures.camera()
      local planes = frustum:planes()
      local function expect_refused(words, changes)
        expect.refusal(words, frustum, "set_perspective", lists.with(LENS, changes))
      end
      for _, required in ipairs { "fov", "near", "far" } do
        local options = lists.with(LENS)
        options[required] = nil
        expect.error(required, Frustum.perspective, options)
        expect_refused({ required, "nan" }, { [required] = fixtures.NAN })
      end
      expect_refused({ "fov", "60", "radians" }, { fov = 60 })
      expect_refused({ "near", "0" }, { near = 0 })
      expect_refused({ "far", "0.5" }, { far = 0.5 })
      expect_refused({ "aspect", "-1" }, { aspect = -1 })
      expect_refused("direction", { direction = { 0, 0, 0 } })
      expect_refused("target", { target = { 0, 0, 0 } })
      expect_refused({ "direction", "target" }, { direction = { 1, 0, 0 }, target = { 0, 1, 0 } })
      expect_refused("width", { width = 4 })
      expect.refusal("height", frustum, "set_orthographic", { width = 1, near = 0, far = 1 })
      assert.same(planes, frustum:planes())
    end)
  end)

  describe("from matrices", function()
    it("has the camera's planes and eye in every convention", function()
      local random = Random.new(7)
      for _, convention in ipairs(conventions.ALL) do
        local camera = generate.camera(random, 5)
        local projection, view = fixtures.matrices(camera, convention)
        local product = matrix.multiply(camera:projection(convention), camera:view())
        local from_two = Frustum.from_camera(projection, view, convention)
        local from_one = Frustum.from_matrix(conventions.lay_out(product, convention), convention)
        expect_planes(camera, from_two)
        expect_planes(camera, from_one)
        expect.close(camera.position, { from_two:eye() }, 1e-7)
        expect.close(camera:point(0, 0, camera.fov and 0 or camera.near), { from_one:eye() }, 1e-7)
      end
    end)

    it("has no far plane when the matrix has none, in every convention", function()
      local camera = Camera.new(lists.with(LENS, { far = math.huge }))
      for _, convention in ipairs(conventions.ALL) do
        local frustum = Frustum.from_matrix(fixtures.matrices(camera, convention), convention)
        assert.equal(5, #frustum:planes())
        assert.is_true(frustum:contains_point { 0, 0, -1e18 })
        assert.is_false(frustum:contains_point { 0, 0, -0.9 })
      end
    end)

    it("remembers its convention when set in place", function()
      local convention = { layout = "row", depth = "0..1", reversed = true }
      local camera = Camera.new(lists.with(LENS, { position = { 3, 4, 5 }, far = 50 }))
      local frustum =
        Frustum.from_matrix(fixtures.matrices(Camera.new(SLAB), convention), convention)
      assert.equal(frustum, frustum:set_perspective(LENS))
      assert.equal(frustum, frustum:set_camera(fixtures.matrices(camera, convention)))
      expect_planes(camera, frustum)
      assert.equal(frustum, frustum:set_matrix((fixtures.matrices(Camera.new(LENS), convention))))
      expect_planes(Camera.new(LENS), frustum)
    end)

    it("refuses singular, NaN and swapped matrices, and stays as it was", function()
      local frustum = fixtures.camera()
      local planes, projection = frustum:planes(), Camera.new(LENS):projection()
      expect.refusal("singular", frustum, "set_matrix", matrix.scaling(1, 0, 1))
      expect.refusal("singular", frustum, "set_camera", projection, matrix.scaling(0, 1, 1))
      expect.refusal("nan", frustum, "set_matrix", fixtures.at(0, fixtures.NAN, 0))
      expect.refusal("view", frustum, "set_camera", fixtures.at(0, 0, 1), projection)
      assert.same(planes, frustum:planes())
    end)
  end)

  describe("from planes", function()
    it("normalises them, and has neither eye nor corners", function()
      local frustum = Frustum.from_planes { { 0, 0, -4, -8 } }
      expect.close({ { 0, 0, -1, -2 } }, frustum:planes())
      assert.is_nil((frustum:eye()))
      assert.is_nil((frustum:corners()))
      assert.is_true(frustum:contains_point { 1e9, 0, -3 })
      assert.is_false(frustum:contains_point { 0, 0, -1 })
    end)

    it("uses all of sixteen, alone and in a scene", function()
      local normals = lists.generate(16, function(i)
        return { math.cos(i * math.pi / 8), math.sin(i * math.pi / 8), 0, 100 }
      end)
      local outside = lists.map(normals, function(normal)
        return vector.scale(normal, -102)
      end)
      local frustum = Frustum.from_planes(normals)
      for _, point in ipairs(outside) do
        assert.is_false(frustum:contains_point(point))
      end
      outside.inside = { 0, 0, 1e6 }
      expect.items({ "inside" }, fixtures.scene(outside):cull(frustum))
    end)

    it("refuses no planes, a zero normal and NaN, and stays as it was", function()
      local frustum = Frustum.from_planes(ROOM)
      expect.refusal("planes", frustum, "set_planes", {})
      expect.refusal("normal", frustum, "set_planes", { { 0, 0, 1, 0 }, { 0, 0, 0, 1 } })
      expect.refusal("nan", frustum, "set_planes", { { 0, 0, 1, fixtures.NAN } })
      expect.close(ROOM, frustum:planes())
    end)
  end)

  describe("enclosing", function()
    it("holds both eyes, and little else", function()
      local random = Random.new(8)
      for _ = 1, 50 do
        local head = generate.camera(random, 100)
        local eyes = lists.map({ -0.03, 0.03 }, function(x)
          local position = vector.along(head.position, head.right, x)
          return Camera.new(lists.with(head.options, { position = position }))
        end)
        local both = Frustum.enclosing(lists.map(eyes, fixtures.frustum))
        for _ = 1, 40 do
          expect.that(
            both:contains_point(generate.point_in_view(random, random:pick(eyes))),
            "lost"
          )
        end
        assert.is_false(both:contains_point(head:point(1.2, 0, head.far / 2)))
        assert.is_false(both:contains_point(head:point(0, 0, head.far * 1.1)))
      end
    end)

    it("takes eyes without a far plane", function()
      local eyes = lists.map({ -1, 1 }, function(x)
        return fixtures.camera { position = { x, 0, 0 }, far = math.huge }
      end)
      local both = Frustum.enclosing(eyes)
      assert.is_true(both:contains_point { 2.9, 0, -2 })
      assert.is_true(both:contains_point { 0, 0, -1e15 })
    end)

    -- Checks that every order gives one frustum, which holds them all. Returns its axis.
    local function enclose_turned(degrees, changes)
      local eyes = lists.generate(#degrees, function(i)
        local angle = math.rad(degrees[i])
        return Camera.new(lists.with(lists.with(fixtures.LENS, changes), {
          position = { 0.1 * angle, 0, 0 },
          direction = { math.sin(angle), 0, -math.cos(angle) },
        }))
      end)
      local frustums = lists.map(eyes, fixtures.frustum)
      local all, random = Frustum.enclosing(frustums), Random.new(9)
      for _ = 2, #eyes do
        table.insert(frustums, table.remove(frustums, 1))
        assert.same(all:planes(), Frustum.enclosing(frustums):planes())
      end
      for _ = 1, 200 do
        expect.that(all:contains_point(generate.point_in_view(random, random:pick(eyes))), "lost")
      end
      return lists.slice(all:planes()[5], 1, 3)
    end

    it("looks along the mean of eyes that are turned outward", function()
      expect.close({ 0, 0, -1 }, enclose_turned({ -10, 10 }, { fov = 1.7 }))
      expect.close({ 0, 0, -1 }, enclose_turned({ -25, 25 }, { fov = math.rad(110) }))
    end)

    it("finds another axis where the mean does not fit", function()
      enclose_turned({ -30, -30, -30, 30 }, { fov = math.rad(110) })
      enclose_turned({ -41.4, -41.4, -41.4, 0, 41.4 }, { fov = 0.5 })
    end)

    it("holds endless orthographic frustums that are not quite parallel", function()
      local lens = { width = 2, height = 2, near = 0, far = math.huge }
      local turned = Frustum.orthographic(lists.with(lens, { direction = { 0.1, 0, -1 } }))
      local both = Frustum.enclosing { Frustum.orthographic(lens), turned }
      assert.is_true(both:contains_point { 0, 0, -1e6 } and both:contains_point { 1e5, 0, -1e6 })
    end)

    it("refuses frustums that no axis fits", function()
      local ahead, aside = fixtures.camera(), fixtures.camera { direction = { 1, 0, 0 } }
      expect.error("same way", Frustum.enclosing, { ahead, aside })
      expect.error(
        "same way",
        Frustum.enclosing,
        { ahead, fixtures.camera { target = { 0, 0, 1 } } }
      )
    end)

    it("refuses an empty array", function()
      expect.error("frustums", Frustum.enclosing, {})
    end)

    it("refuses two eyes without their array, rather than lose one", function()
      local left, right = fixtures.camera(), fixtures.camera()
      expect.error("{left, right}", Frustum.enclosing, left, right)
      expect.refusal("{left, right}", fixtures.camera(), "set_enclosing", left, right)
    end)
  end)

  it("notices a projection and a view in the wrong order", function()
    local projection, view = cull.mat4.perspective(1, 1, 1, 100), cull.mat4.trs { 1, 2, 3 }
    expect.error({ "view", "projection first" }, Frustum.from_camera, view, projection)
  end)

  it("is set in place from any other kind", function()
    local frustum = fixtures.camera()
    assert.equal(frustum, frustum:set_planes(ROOM))
    expect.close(ROOM, frustum:planes())
    assert.is_nil((frustum:eye()))
    assert.equal(frustum, frustum:set_orthographic(SLAB))
    expect.close(Frustum.orthographic(SLAB):planes(), frustum:planes())
    assert.equal(frustum, frustum:set_enclosing { fixtures.camera() })
    expect.close(fixtures.camera():planes(), frustum:planes(), 1e-3)
  end)

  describe("plane tests", function()
    local slab = Frustum.orthographic(SLAB)

    it("classify boxes and spheres", function()
      for x, state in pairs { [0] = "inside", [2] = "intersects", [3] = "outside" } do
        local box, sphere = cube(x, 0, -5), Sphere.new({ x, 0, -5 }, 0.5)
        assert.same({ state, state }, { slab:classify_aabb(box), slab:classify_sphere(sphere) })
        assert.equal(state ~= "outside", slab:contains_aabb(box))
        assert.equal(state ~= "outside", slab:contains_sphere(sphere))
      end
    end)

    it("put what only touches from outside outside", function()
      assert.is_false(slab:contains_aabb(cube(2.5, 0, -5)))
      assert.is_false(slab:contains_sphere(Sphere.new({ 0, 0, -0.5 }, 0.5)))
      assert.is_true(slab:contains_aabb(cube(2.5 - 1e-12, 0, -5)))
    end)

    it("put a point or flat box lying in a plane inside", function()
      local sprite = Aabb.from_min_max({ -1, -1, -1 }, { 1, 1, -1 })
      for _, frustum in ipairs { slab, fixtures.camera() } do
        assert.is_true(frustum:contains_point { 0, 0, -1 })
        assert.is_true(frustum:contains_sphere(Sphere.new({ 0, 0, -1 }, 0)))
        assert.is_true(frustum:contains_aabb(sprite))
        assert.is_true(frustum:contains_aabb_exact(sprite))
      end
    end)

    it("classify empty and infinite boxes", function()
      assert.equal("outside", slab:classify_aabb(Aabb.empty()))
      assert.equal("intersects", slab:classify_aabb(fixtures.infinite_box()))
      assert.is_false(
        slab:contains_aabb(Aabb.from_min_max({ 3, -math.huge, -5 }, { math.huge, 0, 0 }))
      )
    end)

    it("never keep a box whose bounding sphere they reject", function()
      local random, rejected, tighter = Random.new(9), 0, 0
      for _ = 1, 40 do
        local camera = generate.camera(random, 100)
        local frustum = fixtures.frustum(camera)
        for _ = 1, 500 do
          local box = fixtures.aabb(generate.box_near_view(random, camera))
          local by_box, by_sphere =
            frustum:contains_aabb(box), frustum:contains_sphere(box:bounding_sphere())
          expect.that(by_sphere or not by_box, "%s is kept, but not its sphere", tostring(box))
          rejected = rejected + (by_sphere and 0 or 1)
          tighter = tighter + (by_sphere ~= by_box and 1 or 0)
        end
      end
      expect.at_least(4000, rejected, "rejected spheres")
      expect.at_least(500, tighter, "boxes tighter than their spheres")
    end)
  end)

  describe("contains_aabb_exact", function()
    it("is the separating-axis answer for oriented boxes", function()
      local random, refined = Random.new(10), 0
      for _ = 1, 20 do
        local camera = generate.camera(random, 100)
        local frustum, volume = fixtures.frustum(camera), camera:volume()
        for _ = 1, 100 do
          local box = generate.box(random, { 0, 0, 0 }, 5, 60)
          local transform =
            generate.transform(random, Box.center(generate.box_near_view(random, camera)))
          local gap, aabb = volume:oriented_gap(box, transform), fixtures.aabb(box)
          local kept = frustum:contains_aabb_exact(aabb, transform)
          expect.that(kept == (gap < 0) or math.abs(gap) < 1e-6, "wrong at a gap of %g", gap)
          refined = refined
            + (kept ~= frustum:contains_aabb(aabb:transformed(transform)) and 1 or 0)
        end
      end
      expect.at_least(100, refined, "boxes that only the exact test drops")
    end)

    it("reads the matrix in the frustum's convention", function()
      local frustum = Frustum.from_matrix(fixtures.matrices(Camera.new(LENS), "g3d"), "g3d")
      assert.is_true(frustum:contains_aabb_exact(cube(), matrix.transpose(fixtures.at(0, 0, -9))))
      assert.is_false(frustum:contains_aabb_exact(cube(), matrix.transpose(fixtures.at(0, 0, 9))))
    end)

    it("still answers where there are no corners", function()
      for _, frustum in ipairs { fixtures.camera { far = math.huge }, Frustum.from_planes(ROOM) } do
        assert.is_true(frustum:contains_aabb_exact(cube(), fixtures.at(0, 0, -1e6)))
        assert.is_false(frustum:contains_aabb_exact(cube(), fixtures.at(50, 0, -5)))
      end
    end)
  end)

  it("culls an array of boxes and spheres into ascending indices", function()
    local bounds = { cube(0, 0, 9), Sphere.new({ 0, 0, -9 }, 1), Aabb.empty(), cube(0, 0, -9) }
    assert.same({ { 2, 4 }, 2 }, { fixtures.camera():cull(bounds) })
    expect.refusal({ "bounds", "2" }, fixtures.camera(), "cull", { cube(), "crate" })
  end)

  it("writes its bounds into `out`", function()
    local out = Aabb.empty()
    assert.equal(out, Frustum.orthographic(SLAB):bounds(out))
    expect.close({ min = { -2, -1, -9 }, max = { 2, 1, -1 } }, fixtures.box(out), 1e-5)
  end)
end)
