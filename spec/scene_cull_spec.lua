-- How a cull decides: the order of its rules, its options and its callbacks.
local Box = require "spec.support.box"
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local vector = require "spec.support.vector"

local cube = fixtures.cube
local camera, backward = fixtures.camera(), fixtures.camera { direction = { 0, 0, 1 } }

-- A callback with a fixed answer, and the arguments of each call to it.
local function answering(answer)
  local calls = {}
  return function(...)
    calls[#calls + 1] = { ... }
    return answer
  end, calls
end

for _, index in ipairs(fixtures.INDEXES) do
  local function scene_of(cubes)
    return fixtures.scene(cubes, { index = index })
  end

  describe("Scene:cull on the " .. index .. " index", function()
    describe("rules", function()
      it("drop hidden items and other layers before anything else", function()
        local keep, calls = answering(true)
        local scene = scene_of {
          hidden = { 0, 0, -5, visible = false, cull = false },
          elsewhere = { 0, 0, -5, layers = 2, cull = false },
          asked = { 0, 0, -5, layers = 2, is_visible = keep },
          nowhere = { 0, 0, -5, layers = 0 },
          shared = { 0, 0, -5, layers = 3, cast_shadows = false, max_distance = 1 },
        }
        expect.items({ "shared" }, scene:cull(camera, nil, { layers = 5 }))
        assert.equal(0, #calls)
        expect.items({ "shared", "asked", "elsewhere" }, scene:cull(camera))
      end)

      it("take a negative mask as its low 32 bits", function()
        local scene =
          scene_of { top = { 0, 0, -5, layers = 2 ^ 31 }, low = { 0, 0, -5, layers = -2 ^ 32 + 1 } }
        for _, case in ipairs {
          { -1, "top", "low" },
          { -2 ^ 31, "top" },
          { 1, "low" },
          { -2 ^ 32 },
        } do
          expect.items(lists.slice(case, 2, #case), scene:cull(camera, nil, { layers = case[1] }))
        end
      end)

      it("keep cull = false wherever it is, without asking is_visible", function()
        local drop, calls = answering(false)
        local scene = scene_of { sky = { 0, 0, 50, cull = false, is_visible = drop } }
        expect.items({ "sky" }, scene:cull(camera, nil, { exact = true }))
        assert.equal(0, #calls)
        scene:set("sky", { cull = true, is_visible = false })
        expect.items({}, scene:cull(camera))
      end)

      it("let is_visible override the geometry, or leave it be", function()
        local scene = scene_of {
          forced = { 0, 0, 50, is_visible = answering(true) },
          vetoed = { 0, 0, -5, is_visible = answering(false) },
          ahead = { 0, 0, -5, is_visible = answering(nil) },
          behind = { 0, 0, 50, is_visible = answering(nil) },
        }
        expect.items({ "forced", "ahead" }, scene:cull(camera))
        expect.items({ "forced", "ahead" }, scene:cull(camera, nil, { exact = true }))
      end)

      it("give is_visible the item, the frustum and the kind, once for each frustum", function()
        local undecided, calls = answering(nil)
        scene_of({ a = { 0, 0, -5, is_visible = undecided } }):cull { camera, backward }
        assert.same({ { "a", camera, "camera" }, { "a", backward, "camera" } }, calls)
      end)

      it("give the filter the last word, once for each kept item", function()
        local scene = scene_of {
          sky = { 0, 0, 500, cull = false },
          forced = { 0, 0, 500, is_visible = answering(true) },
          ahead = { 0, 0, -5 },
          behind = { 0, 0, 500 },
        }
        local drop, calls = answering(false)
        expect.items({}, scene:cull({ camera, camera }, nil, { filter = drop }))
        expect.items({ "sky", "forced", "ahead" }, lists.flatten(calls))
        expect.items({}, scene:cull(camera, nil, { filter = answering(nil) }))
        expect.items({ "sky", "forced", "ahead" }, scene:cull(camera, nil, { filter = tostring }))
      end)
    end)

    describe("exact", function()
      local function expect_only_loosely_kept(bounds, options)
        local scene = scene_of {}
        scene:add("a", bounds, options)
        expect.items({ "a" }, scene:cull(camera))
        expect.items({}, scene:cull(camera, nil, { exact = true }))
        scene:set("a", { margin = 3 })
        expect.items({ "a" }, scene:cull(camera, nil, { exact = true }))
      end

      it("tests the oriented box, with its margin", function()
        local turn = matrix.rotation({ 0, 1, 0 }, -math.pi / 4)
        local along_the_side = matrix.multiply(fixtures.at(23, 0, -20), turn)
        expect_only_loosely_kept(
          cull.Aabb.from_center(0, 0, 0, 0.5, 0.5, 10),
          { transform = along_the_side }
        )
      end)

      it("tests a sphere as a sphere, with its margin", function()
        expect_only_loosely_kept(cull.Sphere.new({ 28, 0, -20 }, 5))
      end)
    end)

    describe("sort", function()
      local scene = scene_of {
        a = { 0, 0, -10, sort_key = 2 ^ 31 - 1 },
        b = { 11, 0, -12, sort_key = -4 },
        c = { 0, 0, -14, sort_key = 3 },
      }

      it("orders by distance from the eye, or by key", function()
        assert.same({ "a", "c", "b" }, (scene:cull(camera, nil, { sort = "near" })))
        assert.same({ "b", "c", "a" }, (scene:cull(camera, nil, { sort = "far" })))
        assert.same({ "b", "c", "a" }, (scene:cull(camera, nil, { sort = "key" })))
      end)

      it("measures from `eye`, or else from the first frustum", function()
        local opposite = fixtures.camera { position = { 0, 0, -40 }, direction = { 0, 0, 1 } }
        assert.same(
          { "b", "a", "c" },
          (scene:cull(camera, nil, { sort = "near", eye = { 30, 0, 0 } }))
        )
        assert.same({ "c", "a", "b" }, (scene:cull({ opposite, camera }, nil, { sort = "near" })))
      end)

      it("needs an eye only for distances", function()
        local half_space = cull.Frustum.from_planes { { 0, 0, -1, 0 } }
        expect.refusal("eye", scene, "cull", half_space, nil, { sort = "near" })
        assert.same({ "b", "c", "a" }, (scene:cull(half_space, nil, { sort = "key" })))
      end)

      it("orders long lists, far from the origin too", function()
        local random = Random.new(12)
        for _, eye in ipairs { { 0, 0, 0 }, { 1e5, 0, 0 } } do
          local boxes = lists.generate(1500, function()
            return generate.box(random, vector.add(eye, { 0, 0, -50 }), 20, 9)
          end)
          local crowd = fixtures.scene_of_boxes(boxes, { index = index })
          local sorted = crowd:cull(fixtures.camera { position = eye }, nil, { sort = "near" })
          expect.items(lists.range(1, 1500), sorted)
          local previous = 0
          for _, item in ipairs(sorted) do
            local distance = vector.distance(eye, Box.center(boxes[item]))
            expect.that(
              distance > previous - 1e-4 - eye[1] * 2 ^ -21,
              "%g after %g",
              distance,
              previous
            )
            previous = distance
          end
        end
      end)

      it("survives infinite bounds", function()
        local world = scene_of { a = { 0, 0, -30 }, b = { 0, 0, -20 } }
        world:add("sky", fixtures.infinite_box())
        local sorted = world:cull(camera, nil, { sort = "near" })
        expect.items({ "a", "b", "sky" }, sorted)
        assert.matches("b.*a", (table.concat(sorted):gsub("sky", "")))
      end)
    end)

    describe("with several frustums", function()
      it("gives their union, each item once", function()
        local row = lists.generate(9, function(i)
          return { 300 * i, 0, -5 }
        end)
        local cameras = lists.generate(8, function(i)
          return fixtures.camera { position = { 300 * i, 0, 0 } }
        end)
        expect.items(lists.range(1, 8), scene_of(row):cull(cameras))
        expect.items({ 1 }, scene_of(row):cull { cameras[1], cameras[1] })
      end)

      it("keeps what one frustum's is_visible keeps or leaves to the geometry", function()
        local function not_for_camera(_, frustum)
          if frustum == camera then
            return false
          end
        end
        local scene = scene_of {
          ahead = { 0, 0, -5, is_visible = not_for_camera },
          behind = { 0, 0, 5, is_visible = not_for_camera },
        }
        expect.items({ "behind" }, scene:cull { camera, backward })
      end)

      it("refuses what is not a camera", function()
        for _, bad in ipairs { {}, { camera, cube() }, cube(), "camera" } do
          expect.refusal("camera", scene_of {}, "cull", bad)
        end
      end)
    end)

    describe("into a Buffer", function()
      it("writes the same items in the same order, as uint32", function()
        local scene = scene_of {
          [0] = { 0, 0, -9 },
          [2 ^ 32 - 1] = { 0, 0, -5 },
          [3] = { 0, 0, -7 },
          x = { 0, 0, 9 },
        }
        local function not_three(item)
          return item ~= 3
        end
        for _, query in ipairs { {}, { sort = "near" }, { filter = not_three } } do
          local buffer = cull.Buffer.new()
          local returned, count = scene:cull(camera, buffer, query)
          assert.equal(buffer, returned)
          assert.same({ scene:cull(camera, nil, query) }, { fixtures.uints(buffer), count })
        end
      end)

      it("names a visible item that does not fit", function()
        for _, item in ipairs { "crate", -1, 1.5 } do
          expect.refusal(
            tostring(item),
            scene_of { [item] = { 0, 0, -5 } },
            "cull",
            camera,
            cull.Buffer.new()
          )
        end
      end)
    end)

    describe("callbacks", function()
      local scene
      before_each(function()
        scene = scene_of { { 0, 0, -5 }, { 0, 0, -6 }, { 0, 0, -7 }, { 0, 0, 7 } }
      end)

      local function cull_with(filter)
        return scene:cull(camera, nil, { filter = filter })
      end

      it("may raise any value", function()
        local thrown = {}
        assert.equal(
          thrown,
          select(
            2,
            pcall(cull_with, function()
              error(thrown)
            end)
          )
        )
        expect.items({ 1, 2, 3 }, cull_with(tostring))
      end)

      it("may yield, with other culls in between and some never resumed", function()
        scene:set(4, { is_visible = coroutine.yield })
        local resume, abandoned = coroutine.wrap(cull_with), coroutine.wrap(cull_with)
        local asked = { (resume(coroutine.yield)) }
        abandoned(coroutine.yield)
        for _ = 1, 4 do
          asked[#asked + 1] = resume(true)
          scene:query_aabb(cube(0, 0, 7), nil, { filter = tostring })
        end
        expect.items({ 1, 2, 3, 4 }, resume(true))
        table.sort(asked)
        assert.same({ 1, 2, 3, 4, 4 }, asked)
      end)

      it("may cull the same scene", function()
        expect.items(
          { 1, 2, 3 },
          cull_with(function()
            expect.items({ 4 }, scene:cull(backward, nil, { filter = tostring }))
            return true
          end)
        )
      end)

      it("may remove items, which get no callback and are not returned", function()
        local asked = {}
        local kept = cull_with(function(item)
          asked[#asked + 1] = item
          if #asked == 2 then
            scene:remove(asked[1])
            scene:remove(6 - asked[1] - asked[2])
          end
          return true
        end)
        assert.equal(2, #asked)
        assert.same({ asked[2] }, kept)
      end)

      it("may replace items, and no newcomer takes a removed item's place", function()
        expect.items(
          {},
          cull_with(function()
            scene:clear()
            for item = 11, 900 do
              scene:add(item, cube(item, 0, 50))
            end
            return true
          end)
        )
      end)

      it("may close the scene, which ends the cull with an error", function()
        expect.error("closed", cull_with, function()
          scene:close()
          return true
        end)
      end)
    end)

    it("names a bad query option", function()
      for name, bad in pairs {
        sort = "upward",
        layers = 0.5,
        filter = "f",
        exact = "yes",
        eye = 3,
        max_distance = 5,
      } do
        expect.refusal(name, scene_of {}, "cull", camera, nil, { [name] = bad })
      end
    end)
  end)
end
