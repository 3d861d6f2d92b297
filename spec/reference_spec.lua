-- Answers from PlayCanvas and three.js, and counts for two real levels.
local Box = require "spec.support.box"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local reference_data = require "spec.support.reference_data"
local vector = require "spec.support.vector"

local STATES = { [0] = "outside", "intersects", "inside" }
local FACES = { "px", "nx", "py", "ny", "pz", "nz" }

-- Rows start with a centre, then half extents or a radius.
local function box_of(row)
  return Box.around(row, lists.slice(row, 4, 6))
end

local function aabb_of(row)
  return cull.Aabb.from_center(row, lists.slice(row, 4, 6))
end

local function sphere_of(row)
  return cull.Sphere.new(row, row[4])
end

local function scene_of(rows, index)
  return fixtures.scene_of_boxes(lists.map(rows, box_of), { index = index })
end

local function each_camera(check)
  local cameras = reference_data.load("answers/frustum.lua", pending)
  assert.equal(18, #cameras)
  for _, camera in ipairs(cameras) do
    local depth = camera.depth == "zo" and "0..1" or "-1..1"
    local convention = { depth = depth, reversed = camera.reversed }
    check(camera, cull.Frustum.from_matrix(camera.view_projection, convention))
  end
end

local function boxes_in(camera, keep)
  return lists.filter(lists.range(1, #camera.boxes), function(i)
    return keep(camera.boxes[i], i)
  end)
end

local function truly_visible(camera)
  local loose = lists.set(camera.loose_boxes)
  return boxes_in(camera, function(row, i)
    return row[7] and not loose[i]
  end)
end

describe("the reference answers", function()
  it("for points and spheres in frustums are matched", function()
    each_camera(function(camera, frustum)
      for i, row in ipairs(camera.points) do
        expect.that(frustum:contains_point(row) == row[4], "%s: point %d", camera.name, i)
      end
      for i, row in ipairs(camera.spheres) do
        local sphere = sphere_of(row)
        expect.that(
          frustum:classify_sphere(sphere) == STATES[row[5]],
          "%s: sphere %d",
          camera.name,
          i
        )
        expect.that(
          frustum:contains_sphere(sphere) == (row[5] > 0),
          "%s: sphere %d",
          camera.name,
          i
        )
      end
    end)
  end)

  it("for boxes in frustums are matched, by the planes and exactly", function()
    each_camera(function(camera, frustum)
      local visible = lists.set(truly_visible(camera))
      for i, row in ipairs(camera.boxes) do
        local box = aabb_of(row)
        expect.that(frustum:contains_aabb(box) == row[7], "%s: box %d", camera.name, i)
        expect.that(
          frustum:contains_aabb_exact(box) == (visible[i] == true),
          "%s: exact box %d",
          camera.name,
          i
        )
      end
    end)
  end)

  it("for transformed boxes and spheres are matched", function()
    local function expect_row(expected, transform, actual)
      local largest = 1
      for _, value in ipairs(lists.flatten { expected, transform }) do
        largest = math.max(largest, math.abs(value))
      end
      expect.close(expected, lists.flatten(actual), 1e-5 * largest)
    end
    local cases = reference_data.load("answers/transform.lua", pending)
    expect.at_least(100, #cases, "cases")
    for _, case in ipairs(cases) do
      local box = aabb_of(case.box):transformed(case.matrix)
      local sphere = sphere_of(case.sphere):transformed(case.matrix)
      expect_row(case.world_box, case.matrix, { { box:center() }, { box:half_extents() } })
      expect_row(case.world_sphere, case.matrix, { { sphere:center() }, { sphere:radius() } })
    end
  end)

  for _, index in ipairs(fixtures.INDEXES) do
    it("for boxes in frustums are matched by the " .. index .. " index", function()
      each_camera(function(camera, frustum)
        local scene = scene_of(camera.boxes, index)
        local kept = lists.set((scene:cull(frustum)))
        for i in pairs(kept) do
          expect.that(camera.boxes[i][7], "%s: box %d is kept", camera.name, i)
        end
        for _, i in ipairs(truly_visible(camera)) do
          expect.that(kept[i], "%s: box %d is dropped", camera.name, i)
        end
        expect.items(truly_visible(camera), scene:cull(frustum, nil, { exact = true }))
      end)
    end)

    it("for omni faces are matched by the " .. index .. " index", function()
      local answers = reference_data.load("answers/omni.lua", pending)
      local shadows = cull.ShadowRenderer.new(scene_of(answers.casters, index))
      assert.equal(16, #answers.lights)
      for _, light in ipairs(answers.lights) do
        local passes = shadows:cull(cull.Light.omni {
          position = light.position,
          range = light.range,
          near = light.near,
          fov = math.rad(light.fov_degrees),
        })
        for face, name in ipairs(FACES) do
          expect.items(light.faces[name], passes[face].casters, passes[face].count)
        end
      end
    end)

    it("for rays are matched by the " .. index .. " index", function()
      local answers = reference_data.load("answers/ray.lua", pending)
      local scene = scene_of(answers.boxes, index)
      expect.at_least(100, #answers.rays, "rays")
      for _, ray in ipairs(answers.rays) do
        local items, count, distances = scene:raycast_all(ray.origin, ray.direction)
        local hits = lists.generate(count, function(i)
          return { items[i], distances[i] }
        end)
        expect.close(ray.hits, hits, 1e-3)
        expect.close(ray.hits[1] or {}, { scene:raycast(ray.origin, ray.direction) }, 1e-3)
        for _, hit in ipairs(ray.hits) do
          expect.close(
            hit[2],
            aabb_of(answers.boxes[hit[1]]):raycast(ray.origin, ray.direction),
            1e-3
          )
        end
      end
    end)
  end
end)

describe("the camera of a real level", function()
  local LEVELS = {
    bistro = { objects = 2909, sphere = 2274, box = 2255, oriented = 2241, exact = 2237 },
    bonza4x = { objects = 1856, sphere = 938, box = 749, oriented = 749, exact = 739 },
  }

  local function frustum_of(camera)
    local projection = cull.mat4.perspective(camera.yfov, camera.aspect, camera.near, camera.far)
    return cull.Frustum.from_camera(projection, cull.mat4.invert(camera.world))
  end

  -- The library has no plane test for an oriented box, so this checks its planes.
  local function passes_planes(planes, object)
    local corners = Box.corners(object, object.matrix)
    for _, plane in ipairs(planes) do
      local inside = lists.filter(corners, function(corner)
        return vector.dot(plane, corner) + plane[4] > 0
      end)
      if #inside == 0 then
        return false
      end
    end
    return true
  end

  for _, name in ipairs(lists.keys(LEVELS)) do
    it("keeps the known counts of " .. name, function()
      local level = reference_data.load("scenes/" .. name .. ".lua", pending)
      local frustum, counts = frustum_of(level.cameras[1]), {}
      local planes = frustum:planes()
      for _, object in ipairs(level.objects) do
        local world = fixtures.aabb(object):transformed(object.matrix)
        for test, kept in pairs {
          objects = true,
          sphere = frustum:contains_sphere(world:bounding_sphere()),
          box = frustum:contains_aabb(world),
          oriented = passes_planes(planes, object),
          exact = frustum:contains_aabb_exact(fixtures.aabb(object), object.matrix),
        } do
          counts[test] = (counts[test] or 0) + (kept and 1 or 0)
        end
      end
      assert.same(LEVELS[name], counts)

      for _, index in ipairs(fixtures.INDEXES) do
        local scene = cull.Scene.new { index = index }
        for item, object in ipairs(level.objects) do
          scene:add(item, fixtures.aabb(object), { transform = object.matrix })
        end
        assert.equal(counts.box, #scene:cull(frustum))
        assert.equal(counts.exact, #scene:cull(frustum, nil, { exact = true }))
      end
    end)
  end
end)
