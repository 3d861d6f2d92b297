local Box = require "spec.support.box"
local Random = require "spec.support.random"
local conventions = require "spec.support.conventions"
local cull = require "cull"
local draws = require "spec.support.draws"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local packing = require "spec.support.packing"
local steady = require "spec.support.steady"
local vector = require "spec.support.vector"

local at, cube, camera = fixtures.at, fixtures.cube, fixtures.camera()

local function survivors(instances, options, frustum)
  local indices, count = fixtures.survivors(instances, frustum or camera, options)
  return indices, count
end

local function records(instances, options, frustum)
  local buffer = cull.Buffer.new()
  instances:cull(frustum or camera, buffer, options)
  return fixtures.floats(buffer)
end

local function row()
  return fixtures.instances { { 0, 0, -20 }, { 0, 0, -10 }, { 0, 0, 10 }, { 0, 0, -30 } }
end

-- Two geometries at three levels, scattered round the origin.
local function thicket(count, extra)
  local random = Random.new(14)
  local instances = cull.Instances.new(
    { cube(), cube(0, 0, 0, 2) },
    { extra = extra, lods = { 30, 50 } }
  )
  for _ = 1, count do
    instances:add(matrix.translation(random:vector(-60, 60)), { geometry = random:integer(1, 2) })
  end
  return instances
end

describe("Instances", function()
  it("keep their indices while others come and go", function()
    local instances = row()
    instances:remove(2)
    assert.equal(3, #instances)
    expect.items({ 1, 4 }, survivors(instances))
    local added = instances:add(at(0, 0, -5))
    assert.same({ added, 1, 4 }, (survivors(instances, { sort = "near" })))
  end)

  it("are hidden and shown one by one", function()
    local instances = row()
    local hidden = instances:add(at(0, 0, -5), { visible = false })
    instances:set(1, { visible = false })
    expect.items({ 2, 4 }, survivors(instances))
    instances:set(hidden, { visible = true })
    expect.items({ 2, 4, hidden }, survivors(instances))
  end)

  it("name a bad argument, and stay as they were", function()
    local instances = fixtures.instances({ { 0, 0, -5 }, { 0, 0, -6 } }, { extra = 2 })
    instances:remove(2)
    local before, buffer = records(instances), cull.Buffer.new()
    for _, index in ipairs { 0, 2, 99, 1.5 } do
      expect.refusal(tostring(index), instances, "remove", index)
      expect.refusal(tostring(index), instances, "set_transform", index, at(0, 0, 0))
      expect.refusal(
        tostring(index),
        instances,
        "set_transforms",
        { 1, index },
        lists.flatten { at(0, 0, 9), at(0, 0, 9) }
      )
    end
    expect.refusal(
      "NaN",
      instances,
      "set_transforms",
      { 1, 1 },
      lists.flatten { at(0, 0, 9), at(fixtures.NAN, 0, 0) }
    )
    expect.refusal("data", instances, "set_transforms", { 1 }, { 1, 2, 3 })
    expect.refusal("geometry", instances, "add", at(0, 0, -5), { geometry = 2 })
    expect.refusal("geometry", instances, "set", 1, { data = { 1, 2 }, geometry = 0 })
    expect.refusal("data", instances, "set", 1, { visible = false, data = { 1, "two" } })
    expect.refusal("format", instances, "cull", camera, buffer, { format = "matrices" })
    expect.refusal("buffer", instances, "cull", camera, {})
    assert.same({ 1, before }, { #instances, records(instances) })

    expect.error("bounds", cull.Instances.new, {})
    for name, bad in pairs { extra = 257, margin = -1, lods = { 9, 3 }, max_distance = -1 } do
      expect.error(name, cull.Instances.new, cube(), { [name] = bad })
    end
  end)

  it("move in bulk, counting from 1 in Lua and from 0 in a Buffer", function()
    local instances, swap = row(), lists.flatten { at(0, 0, 9), at(0, 0, -9) }
    instances:set_transforms({ 1, 3 }, swap)
    expect.items({ 2, 3, 4 }, survivors(instances))
    instances:set_transforms(fixtures.uint_buffer { 3, 0 }, fixtures.float_buffer(swap))
    expect.items({ 1, 2, 3 }, survivors(instances))
  end)

  describe("records", function()
    it("hold the matrix and then the extra values, zero unless given", function()
      local transform = generate.transform(Random.new(15), { 1, 2, -10 })
      local instances = cull.Instances.new(cube(), { extra = 2 })
      instances:add(at(0, 0, -20))
      instances:add(transform, { data = { 0.1, 7 } })
      local expected = lists.flatten { transform, { 0.1, 7 }, at(0, 0, -20), { 0, 0 } }
      expect.close(packing.to_float32(expected), records(instances, { sort = "near" }), 0)

      instances:remove(2)
      instances:set(1, { data = { 3, 4 } })
      instances:set_transform(1, at(0, 0, -30))
      instances:add(at(0, 0, -5))
      expected = lists.flatten { at(0, 0, -5), { 0, 0 }, at(0, 0, -30), { 3, 4 } }
      expect.close(expected, records(instances, { sort = "near" }), 0)
    end)

    it("are column-major in any convention, and leave out the batch's transform", function()
      for _, layout in ipairs(conventions.LAYOUTS) do
        local convention = { layout = layout }
        local batch = conventions.lay_out(at(0, 0, -50), convention)
        local instances = cull.Instances.new(cube(), { convention = convention, transform = batch })
        instances:add(conventions.lay_out(at(1, 2, 30), convention))
        expect.close(at(1, 2, 30), records(instances), 0)
      end
    end)

    it("never pass the end of a wrapped buffer, by any route", function()
      local GUARD = ("#"):rep(256)
      for _, extra in ipairs { 0, 1, 5, 16 } do
        local instances = thicket(200, extra)
        for _, options in ipairs {
          {},
          { format = "index" },
          { sort = "far" },
          { filter = tostring, exact = true },
        } do
          local owned = cull.Buffer.new()
          expect.at_least(20, instances:cull(camera, owned, options), "survivors")
          for _, bytes in ipairs { 0, 4, owned:size() - 1, owned:size() } do
            local memory = cull.Buffer.from_string(("#"):rep(bytes) .. GUARD)
            local wrapped = cull.Buffer.wrap(memory:pointer(), bytes, memory)
            if bytes < owned:size() then
              expect.refusal(
                ("%d"):format(owned:size()),
                instances,
                "cull",
                camera,
                wrapped,
                options
              )
            else
              instances:cull(camera, wrapped, options)
              assert.equal(owned:string(), wrapped:string())
            end
            assert.equal(GUARD, memory:string():sub(bytes + 1))
          end
        end
      end
    end)
  end)

  describe("draws", function()
    local instances
    before_each(function()
      instances = cull.Instances.new(
        { cube(), cull.Sphere.new(0, 0, 0, 8) },
        { lods = { 25 }, max_distance = 60 }
      )
      for _, spot in ipairs {
        { -10, 1 },
        { -30, 2 },
        { -40, 1 },
        { -20, 1 },
        { 5, 2 },
        { 5, 1 },
        { -70, 1 },
      } do
        instances:add(at(0, 0, spot[1]), { geometry = spot[2] })
      end
    end)

    it("are one run for each geometry and level", function()
      local indices, count, ranges = fixtures.survivors(instances, camera)
      assert.same(
        { { 1, 1 }, { 2, 2 }, { 1, 2 }, { 1, 1 }, { 2, 1 } },
        draws.by_instance(indices, count, ranges)
      )
      assert.equal(4, #ranges)
    end)

    it("follow a change of geometry, with its bounds", function()
      instances:set(5, { geometry = 1 })
      instances:set(6, { geometry = 2 })
      local meshes = draws.by_instance(fixtures.survivors(instances, camera))
      assert.same({ [6] = { 2, 1 } }, { [5] = meshes[5], [6] = meshes[6] })
    end)

    it("take levels and max_distance from `eye`", function()
      local meshes =
        draws.by_instance(fixtures.survivors(instances, camera, { eye = { 0, 0, -75 } }))
      assert.same({ [2] = { 2, 2 }, [3] = { 1, 2 }, [4] = { 1, 2 }, [7] = { 1, 1 } }, meshes)
      expect.error("eye", survivors, instances, {}, cull.Frustum.from_planes { { 0, 0, -1, 0 } })
    end)

    it("are overwritten by the next cull", function()
      local buffer = cull.Buffer.new()
      local _, ranges = instances:cull(camera, buffer)
      local count, again = instances:cull(fixtures.camera { position = { 0, 900, 0 } }, buffer)
      assert.equal(ranges, again)
      assert.same({ 0, {}, 0 }, { count, ranges, buffer:size() })
    end)
  end)

  describe("cull", function()
    it("sorts by distance", function()
      assert.same({ 2, 1, 4 }, (survivors(row(), { sort = "near" })))
      assert.same({ 4, 1, 2 }, (survivors(row(), { sort = "far" })))
      assert.same({ 4, 1, 2 }, (survivors(row(), { sort = "near", eye = { 0, 0, -99 } })))
    end)

    it("takes several frustums, and writes each instance once", function()
      local frustums = { camera, camera, fixtures.camera { direction = { 0, 0, 1 } } }
      expect.items({ 1, 2, 3, 4 }, survivors(row(), {}, frustums))
    end)

    it("allows for the margin, in world units", function()
      local small = matrix.multiply(at(13, 0, -10), matrix.scaling(0.1, 0.1, 0.1))
      for margin, expected in pairs { [0] = {}, [3] = { 1 } } do
        local instances = cull.Instances.new(cube(), { margin = margin })
        instances:add(small)
        expect.items(expected, survivors(instances))
        expect.items(expected, survivors(instances, { exact = true }))
      end
    end)

    it("lets a filter yield and remove instances", function()
      local instances, resume = row(), coroutine.wrap(survivors)
      local first, second = resume(instances, { filter = coroutine.yield }), resume(true)
      instances:remove(first)
      instances:remove(7 - first - second)
      instances:add(at(0, 0, 50))
      assert.same({ { second }, 1 }, { resume(true) })
      expect.items({}, survivors(instances, { filter = function() end }))
    end)

    it("matches the reference under random edits", function()
      local random, seen, unseen = Random.new(16), 0, 0
      for trial = 1, 10 do
        local view = generate.camera(random, random:pick { 0, 1e3, 1e5 })
        local volume, frustum = view:volume(), fixtures.frustum(view)
        local shapes = lists.generate(3, function()
          return generate.box(random, { 0, 0, 0 }, 1, 4)
        end)
        local batch = trial % 2 == 0 and generate.transform(random, view.position) or at(0, 0, 0)
        local to_batch = cull.mat4.invert(batch)
        local instances, model =
          cull.Instances.new(lists.map(shapes, fixtures.aabb), { extra = 1 }), {}

        local function placement()
          local position = matrix.apply(to_batch, Box.center(generate.box_near_view(random, view)))
          return packing.to_float32(generate.transform(random, position))
        end
        for step = 1, 200 do
          local index = random:integer(1, 120)
          if step == 100 then
            instances:set_batch_transform(batch)
          elseif not model[index] then
            local one = { transform = placement(), geometry = random:integer(1, 3), tag = step }
            index = instances:add(one.transform, { geometry = one.geometry, data = { step } })
            expect.that(not model[index], "index %d was given twice", index)
            model[index] = one
          elseif random:chance(0.4) then
            instances:remove(index)
            model[index] = nil
          else
            model[index].transform = placement()
            instances:set_transform(index, model[index].transform)
          end
        end

        local indices, count, ranges = fixtures.survivors(instances, frustum)
        local meshes, exact =
          draws.by_instance(indices, count, ranges),
          lists.set((survivors(instances, { exact = true }, frustum)))
        expect.close(
          lists.flatten(lists.map(indices, function(index)
            return lists.flatten { model[index].transform, { model[index].tag } }
          end)),
          records(instances, {}, frustum),
          0
        )

        local slack = 0.01 + vector.length(view.position) * 2 ^ -18
        for index, one in pairs(model) do
          local shape, world = shapes[one.geometry], matrix.multiply(batch, one.transform)
          local gap = volume:oriented_gap(shape, world)
          if gap < 0 then
            seen = seen + 1
            expect.that(meshes[index] and exact[index], "%d was lost", index)
            expect.close({ one.geometry, 1 }, meshes[index], 0)
          elseif gap > slack then
            unseen = unseen + 1
            expect.that(not exact[index], "the exact test kept %d, %g away", index, gap)
            local far_off = volume:coarse_gap(Box.transformed(shape, world)) > slack
            expect.that(not (far_off and meshes[index]), "%d was kept, %g away", index, gap)
          end
        end
      end
      expect.at_least(200, seen, "visible instances")
      expect.at_least(200, unseen, "unseen instances")
    end)

    it("makes no garbage while instances move", function()
      local instances, buffer, moved = thicket(300, 1), cull.Buffer.new(), at(0, 0, -20)
      local cameras = { camera, fixtures.camera { direction = { 1, 0, 0 }, far = 25 } }
      for _, options in ipairs {
        {},
        { format = "index", sort = "near", exact = true },
        { filter = math.abs },
      } do
        steady.expect_no_garbage(function(frame)
          moved[13] = frame / 100
          instances:set_transform(1, moved)
          instances:cull(cameras[frame % 2 + 1], buffer, options)
        end)
      end
    end)
  end)

  describe("bounds", function()
    it("grow and shrink with every change", function()
      local instances, out = fixtures.instances({}, { margin = 0.5 }), cube()
      local function expect_depths(low, high)
        assert.equal(out, instances:bounds(out))
        expect.close({ min = { -1, -1, low }, max = { 1, 1, high } }, fixtures.box(out), 1e-3)
      end
      assert.is_true(instances:bounds():is_empty())
      instances:add(at(0, 0, 10))
      instances:add(at(0, 0, -10))
      instances:add(at(0, 0, 0))
      expect_depths(-11, 11)
      instances:set_transform(1, at(0, 0, 5))
      expect_depths(-11, 6)
      instances:set(2, { visible = false })
      expect_depths(-1, 6)
      instances:remove(1)
      expect_depths(-1, 1)
      instances:set_batch_transform(at(0, 0, 100))
      expect_depths(99, 101)
    end)
  end)

  describe("raycasts", function()
    local ORIGIN, AHEAD = { 0, 0, 0 }, { 0, 0, -2 }

    it("give indices and distances, nearest first", function()
      local instances = row()
      expect.close({ 2, 9.5 }, { instances:raycast(ORIGIN, AHEAD) }, 1e-3)
      expect.close(
        { { 2, 1, 4 }, 3, { 9.5, 19.5, 29.5 } },
        { instances:raycast_all(ORIGIN, AHEAD) },
        1e-3
      )
      assert.is_nil((instances:raycast(ORIGIN, { 1, 0, 0 })))
    end)

    it("heed hiding, filters, max_distance and the batch's transform", function()
      local instances = row()
      instances:set(2, { visible = false })
      assert.equal(4, (instances:raycast(ORIGIN, AHEAD, {
        filter = function(index)
          return index ~= 1
        end,
      })))
      assert.same({ 1 }, (instances:raycast_all(ORIGIN, AHEAD, nil, { max_distance = 25 })))
      instances:set_batch_transform(at(0, 0, -15))
      expect.close({ 3, 4.5 }, { instances:raycast(ORIGIN, AHEAD) }, 1e-3)
    end)
  end)

  for _, index in ipairs(fixtures.INDEXES) do
    describe("as an item on the " .. index .. " index", function()
      local function scene_with(instances)
        local scene = cull.Scene.new { index = index }
        scene:add("batch", instances)
        return scene
      end

      it("are followed at once, by every scene that holds them", function()
        local instances = fixtures.instances { { 0, 0, 50 } }
        local scene, other = scene_with(instances), scene_with(instances)
        expect.items({}, scene:cull(camera))
        instances:set_transform(1, at(0, 0, -10))
        expect.items({ 1 }, survivors(instances))
        expect.items({ "batch" }, scene:cull(camera))
        expect.close({ "batch", 9.5 }, { other:raycast(0, 0, 0, 0, 0, -1) }, 1e-3)
        instances:remove(1)
        assert.is_true(scene:world_bounds("batch"):is_empty())
        expect.items({}, cull.View.new(other):cull(camera))
      end)

      it("are kept alive by the scene, and let go with the item", function()
        local weak = setmetatable({}, { __mode = "v" })
        local scene = coroutine.wrap(function()
          local instances = row()
          weak.instances = instances
          return scene_with(instances)
        end)()
        collectgarbage()
        expect.items({ "batch" }, scene:cull(camera))
        assert.is_not_nil(weak.instances)
        scene:remove "batch"
        collectgarbage()
        collectgarbage()
        assert.is_nil(weak.instances)
      end)

      it("are no longer followed once the item has other bounds", function()
        local instances = row()
        local scene = scene_with(instances)
        scene:set_bounds("batch", cube(0, 0, 50))
        instances:add(at(0, 0, -5))
        expect.items({}, scene:cull(camera))
      end)

      it("cast shadows from off screen, inside the depth range", function()
        local instances = fixtures.instances { { 0, 0, -10 }, { 30, 0, -10 } }
        local sun = cull.Light.directional { direction = { -1, 0, 0 } }
        local pass = cull.ShadowRenderer.new(scene_with(instances)):cull(sun, camera)[1]
        expect.items({ 1 }, survivors(instances))
        expect.items({ "batch" }, pass.casters, pass.count)
        expect.items({ 1, 2 }, survivors(instances, {}, pass.frustum))
        assert.is_true(fixtures.pass_draws(pass, { -0.5, 0, -10 }))
        assert.is_true(fixtures.pass_draws(pass, { 30.5, 0, -10 }))
      end)
    end)
  end
end)
