local Box = require "spec.support.box"
local Camera = require "spec.support.camera"
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lights = require "spec.support.lights"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local vector = require "spec.support.vector"

local function cascades(scene, sun_options, camera)
  local sun = lights.new("directional", sun_options)
  return cull.ShadowRenderer.new(scene):cull(sun, camera or fixtures.camera())
end

-- The lowest and highest clip coordinate of a box along an axis.
local function clip_interval(pass, box, axis)
  local m = matrix.multiply(pass.projection, pass.view)
  local low, high = Box.interval(box, { m[axis], m[axis + 4], m[axis + 8] })
  return low + m[axis + 12], high + m[axis + 12]
end

local function width(pass)
  return 2 / pass.projection[1]
end

describe("cascades", function()
  local empty = cull.Scene.new()

  describe("split", function()
    local function splits(sun_options, camera)
      local passes = cascades(empty, sun_options, camera)
      local depths = { passes[1].split_near }
      for i, pass in ipairs(passes) do
        assert.equal(depths[i], pass.split_near)
        depths[i + 1] = pass.split_far
      end
      return depths
    end

    it("halfway between uniform and logarithmic", function()
      local camera = fixtures.camera { near = 0.1 }
      expect.close({ 0.1, 12.8187, 26.6061, 46.4039, 100 }, splits({}, camera), 1e-4)
    end)

    it("as `lambda` and `cascades` say", function()
      expect.close({ 1, 34, 67, 100 }, splits { cascades = 3, lambda = 0 })
      expect.close({ 1, 10, 100 }, splits { cascades = 2, lambda = 1 })
      expect.close({ 1, 100 }, splits { cascades = 1 })
    end)

    it("up to the lesser of `distance` and the far plane", function()
      local options = { cascades = 2, lambda = 1, distance = 400 }
      expect.close({ 1, 10, 100 }, splits(options))
      expect.close({ 1, 20, 400 }, splits(options, fixtures.camera { far = 1000 }))
      expect.close({ 1, 20, 400 }, splits(options, fixtures.camera { far = math.huge }))
    end)

    it("uniformly where the near plane is not ahead of the camera", function()
      for _, near in ipairs { 0, -20 } do
        local camera =
          cull.Frustum.orthographic { width = 9, height = 9, near = near, far = near + 80 }
        expect.close({ near, near + 40, near + 80 }, splits({ cascades = 2 }, camera))
      end
    end)

    it("alike for a camera given as matrices", function()
      local camera =
        Camera.new(lists.with(fixtures.LENS, { position = { 5, 6, 7 }, direction = { 1, 1, 0 } }))
      local projection, view = fixtures.matrices(camera, "lovr")
      expect.close(splits {}, splits({}, cull.Frustum.from_camera(projection, view, "lovr")), 0.01)
    end)
  end)

  it("need one camera, with a depth to split", function()
    local shadows, sun = cull.ShadowRenderer.new(empty), lights.new "directional"
    expect.refusal("camera", shadows, "cull", sun)
    expect.refusal("camera", shadows, "cull", sun, { fixtures.camera(), fixtures.camera() })
    expect.refusal("camera", shadows, "cull", sun, cull.Frustum.from_planes { { 0, 0, -1, 0 } })
    expect.refusal("distance", shadows, "cull", sun, fixtures.camera { far = math.huge })
  end)

  it("shrink and grow in number with the light's option", function()
    local shadows, sun = cull.ShadowRenderer.new(empty), lights.new "directional"
    for _, count in ipairs { 4, 2, 8, 1 } do
      local passes = shadows:cull(sun:set { cascades = count }, fixtures.camera())
      assert.equal(count, #lists.keys(passes))
      expect.close(100, passes[count].split_far)
    end
  end)

  it("are squares that fit their slices, with little to spare", function()
    local random = Random.new(4)
    for _ = 1, 60 do
      local camera = generate.camera(random, random:pick { 0, 1e3, 1e6 })
      local options =
        { direction = random:direction(), resolution = random:pick { 64, 1000, 4096 } }
      for _, pass in ipairs(cascades(empty, options, fixtures.frustum(camera))) do
        local slice =
          Camera.new(lists.with(camera.options, { near = pass.split_near, far = pass.split_far }))
        local corners = slice:volume().corners
        for _, corner in ipairs(corners) do
          expect.that(fixtures.pass_draws(pass, corner), "a corner of the slice is off the map")
        end
        local radius = vector.distance(corners[8], camera:point(0, 0, (slice.near + slice.far) / 2))
        expect.close(pass.projection[1], pass.projection[6], 1e-12)
        expect.that(
          width(pass) < 2.2 * radius,
          "a width of %g for a radius of %g",
          width(pass),
          radius
        )
      end
    end
  end)

  it("stay close to their slices, so that float32 holds their matrices", function()
    for _, pass in ipairs(cascades(empty, { direction = { 1, -2, 0.5 } })) do
      assert.is_true(2 / math.abs(pass.projection[11]) < 2 * width(pass))
      assert.is_true(vector.length(lists.slice(pass.view, 13, 15)) < 2 * width(pass))
    end
  end)

  local CAMERA_MAKERS = {
    options = fixtures.frustum,
    matrices = function(camera)
      return cull.Frustum.from_camera(fixtures.matrices(camera))
    end,
  }

  for _, source in ipairs(lists.keys(CAMERA_MAKERS)) do
    it("keep their size and move by whole texels, for a camera from " .. source, function()
      local random, moves = Random.new(5), 0
      for _, distance in ipairs { 0, 50, 1e3, 1e5 } do
        local resolution = random:pick { 512, 1001, 2048 }
        local sun =
          cull.Light.directional { direction = random:direction(), resolution = resolution }
        local shadows, pose =
          cull.ShadowRenderer.new(empty), generate.camera(random, distance).options
        local landmark, first = pose.position, {}
        for _ = 1, 25 do
          pose.position = vector.along(pose.position, random:direction(), random:magnitude(1e-3, 3))
          pose.direction = random:chance(0.5) and random:direction() or pose.direction
          for i, pass in ipairs(shadows:cull(sun, CAMERA_MAKERS[source](Camera.new(pose)))) do
            local clip = matrix.apply(pass.projection, (matrix.apply(pass.view, landmark)))
            first[i] = first[i] or { width = width(pass), clip = clip }
            expect.close(first[i].width, width(pass), 1e-9 * first[i].width)
            for axis = 1, 2 do
              local texels = (clip[axis] - first[i].clip[axis]) * resolution / 2
              expect.close(math.floor(texels + 0.5), texels, 1e-3)
              moves = moves + (math.abs(texels) > 0.5 and 1 or 0)
            end
          end
        end
      end
      expect.at_least(400, moves, "moves")
    end)
  end

  for _, index in ipairs(fixtures.INDEXES) do
    describe("on the " .. index .. " index", function()
      local function scene_of(cubes)
        return fixtures.scene(cubes, { index = index })
      end

      it("list a caster behind the camera", function()
        local scene = scene_of { behind = { 0, 10, 10 }, aside = { 500, 10, 10 } }
        local passes = cascades(scene, { direction = { 0, -1, -2 } })
        assert.equal(1, lights.passes_with(passes, "behind")[1])
        assert.same({}, lights.passes_with(passes, "aside"))
      end)

      it("list a caster high above, inside the depth range", function()
        local scene = scene_of {}
        scene:add("plate", cull.Aabb.from_min_max({ -10, 200, -15 }, { 10, 200, 5 }))
        local pass = cascades(scene)[1]
        expect.items({ "plate" }, pass.casters, pass.count)
        assert.is_true(fixtures.pass_draws(pass, { 0, 200, -5 }))
      end)

      it("are open toward the light, and end beyond the sphere", function()
        local pass = cascades(scene_of { above = { 0, 1e7, -10 }, below = { 0, -60, -10 } })[1]
        expect.items({ "above" }, pass.casters, pass.count)
        assert.is_true(pass.frustum:contains_point(0, 1e15, -10))
        assert.is_false(pass.frustum:contains_point(0, -60, -10))
        assert.is_false(pass.frustum:contains_point(60, 0, -10))
      end)

      it("list infinite bounds, which leave the depth range alone", function()
        local scene = scene_of { tower = { 0, 90, -10 } }
        local before = cascades(scene)[1]
        scene:add("sky", fixtures.infinite_box())
        local pass = cascades(scene)[1]
        expect.items({ "tower", "sky" }, pass.casters, pass.count)
        expect.close({ before.view, before.projection }, { pass.view, pass.projection })
      end)

      it("take their depth range from the casters alone, whichever rule drops the rest", function()
        local sun = { direction = { 0.1, -1, 0.2 } }
        local alone = cascades(scene_of { tower = { -9, 90, -28 } }, sun)[1]
        local scene = scene_of { tower = { -9, 90, -28 }, cloud = { -30, 300, -70 } }
        assert.is_true(cascades(scene, sun)[1].projection[11] > alone.projection[11])

        local function is_tower(item)
          return item == "tower"
        end
        local filtered = cull.ShadowRenderer.new(scene, { filter = is_tower })
        local passes = filtered:cull(lights.new("directional", sun), fixtures.camera())
        assert.same(alone.projection, passes[1].projection)
        scene:set("cloud", { cast_shadows = false })
        assert.same(alone.projection, cascades(scene, sun)[1].projection)
      end)

      it("follow `cascade_mask`, before `cull = false`", function()
        local scene = scene_of {
          all = { 0, 0, -10 },
          odd = { 0, 0, -10, cascade_mask = 5 },
          none = { 0, 0, -10, cascade_mask = 0 },
          forced = { 900, 0, 0, cascade_mask = 2, cull = false },
        }
        local passes = cascades(scene)
        local expected = { all = { 1, 2, 3, 4 }, odd = { 1, 3 }, none = {}, forced = { 2 } }
        for item, numbers in pairs(expected) do
          assert.same(numbers, lights.passes_with(passes, item))
        end
        expect.items({ "all", "odd", "none", "forced" }, fixtures.casters(scene, lights.new "spot"))
      end)

      it("list what is in each square and no more, with none cut by the near plane", function()
        local random, inside, outside = Random.new(6), 0, 0
        for _ = 1, 8 do
          local camera, direction = generate.camera(random, 500), random:direction()
          local boxes = lists.generate(80, function()
            local point = generate.point_in_view(random, camera)
            return generate.box(
              random,
              vector.along(point, direction, random:number(-600, 60)),
              60,
              10
            )
          end)
          local scene = fixtures.scene_of_boxes(boxes, { index = index })
          local options = { direction = direction, cascades = random:integer(1, 8) }
          for _, pass in ipairs(cascades(scene, options, fixtures.frustum(camera))) do
            local listed = lists.set(pass.casters)
            local middle = camera:point(0, 0, (pass.split_near + pass.split_far) / 2)
            for item, box in ipairs(boxes) do
              local left, right = clip_interval(pass, box, 1)
              local bottom, top = clip_interval(pass, box, 2)
              local beyond = vector.dot(vector.subtract(Box.center(box), middle), direction)
              if math.max(left, -right, bottom, -top) > 1.01 then
                outside = outside + 1
                expect.that(not listed[item], "%d is outside the square", item)
              elseif
                math.max(math.abs(left + right), math.abs(bottom + top)) < 2 and beyond < 0
              then
                inside = inside + 1
                expect.that(listed[item], "%d was lost", item)
              end
              expect.that(not listed[item] or clip_interval(pass, box, 3) >= -1, "%d is cut", item)
            end
          end
        end
        expect.at_least(300, inside, "casters")
        expect.at_least(300, outside, "boxes outside")
      end)
    end)
  end

  it("have finite matrices at the limit of coordinates", function()
    local pass = cascades(empty, nil, fixtures.camera { position = { 1e30, 1e30, 1e30 } })[1]
    for i, entry in ipairs(matrix.multiply(pass.projection, pass.view)) do
      expect.that(math.abs(entry) < math.huge, "entry %d is %s", i, tostring(entry))
    end
  end)

  it("are filled in one walk, which visits fewer nodes than a cull for each", function()
    local random = Random.new(19)
    local scene = fixtures.scene(lists.generate(5000, function()
      return random:vector(-300, 300)
    end))
    local passes = cascades(scene)
    local together, apart = scene:stats().nodes_visited, 0
    for _, pass in ipairs(passes) do
      expect.items(pass.casters, scene:cull(pass.frustum))
      local alone = scene:stats().nodes_visited
      expect.at_least(alone, together, "nodes visited")
      apart = apart + alone
    end
    expect.that(
      together < apart,
      "%d nodes were visited, and %d by separate culls",
      together,
      apart
    )
  end)
end)
