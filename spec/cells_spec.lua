local Random = require "spec.support.random"
local cull = require "cull"
local draws = require "spec.support.draws"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local steady = require "spec.support.steady"

local at, camera = fixtures.at, fixtures.camera()

-- An instance's one extra value is its index, so that its record can be told.
local function tagged(bounds, transforms, options)
  local instances = cull.Instances.new(bounds, lists.with({ extra = 1 }, options))
  for index, transform in ipairs(transforms) do
    local geometry = type(bounds) == "table" and index % #bounds + 1 or 1
    instances:add(transform, { geometry = geometry, data = { index } })
  end
  return instances
end

-- The index of each record that the cells write, and all the records' values.
local function written(cells)
  local buffer = cull.Buffer.new()
  local count, floats = cells:write(buffer), fixtures.floats(buffer)
  assert.equal(17 * count, #floats)
  return lists.generate(count, function(position)
    return math.floor(floats[17 * position])
  end),
    floats
end

local function drawn(cells, frustum, options)
  return draws.by_instance(written(cells), cells:cull(frustum or camera, options))
end

describe("Cells", function()
  it("write each record once, without the hidden and removed ones", function()
    local transforms = lists.generate(50, function(i)
      return at(i * 37 % 100 - 50, 0, i * 11 % 100 - 50)
    end)
    local instances = tagged(fixtures.cube(), transforms, { transform = at(0, 5, 0) })
    instances:remove(1)
    instances:set(2, { visible = false })
    local cells = instances:partition { cell_size = 20 }
    local indices, floats = written(cells)
    assert.equal(20, cells:cell_size())
    expect.items(lists.range(3, 50), indices)
    for position, index in ipairs(indices) do
      expect.close(transforms[index], lists.slice(floats, 17 * position - 16, 17 * position - 1), 0)
    end
  end)

  it("may be empty", function()
    for _, options in ipairs { { cell_size = 5 }, { max_draws = 5, camera = camera } } do
      local cells = tagged(fixtures.cube(), {}):partition(options)
      assert.same({}, (written(cells)))
      assert.same({ 0, {} }, { cells:cull(camera) })
    end
  end)

  it("merge neighbours into one draw", function()
    local cells = tagged(
      fixtures.cube(),
      lists.generate(60, function(i)
        return at(i - 30, 0, -50)
      end)
    ):partition { cell_size = 4 }
    assert.same(
      { 60, { { geometry = 1, lod = 1, first = 0, count = 60 } } },
      { cells:cull(camera) }
    )
    assert.same({ 0, {} }, { cells:cull(fixtures.camera { direction = { 0, 0, 1 } }) })
  end)

  it("draw an instance that reaches into view from a cell outside it", function()
    local long = matrix.multiply(at(90, 0, -10), matrix.scaling(170, 1, 1))
    local transforms = { long, at(13, 0, -10), at(0, 0, 50) }
    local cells = tagged(fixtures.cube(), transforms, { margin = 3 }):partition { cell_size = 1 }
    expect.items({ 1, 2 }, lists.keys(drawn(cells)))
  end)

  it("take levels and max_distance by the cell, from the camera or `eye`", function()
    local transforms = { at(0, 0, -10), at(0, 0, -50), at(0, 0, -90) }
    local cells =
      tagged(fixtures.cube(), transforms, { lods = { 30 }, max_distance = 70 }):partition {
        cell_size = 5,
      }
    assert.same({ { 1, 1 }, { 1, 2 } }, drawn(cells))
    assert.same({ [2] = { 1, 2 }, [3] = { 1, 1 } }, drawn(cells, camera, { eye = { 0, 0, -100 } }))
    expect.refusal("eye", cells, "cull", cull.Frustum.from_planes { { 0, 0, -1, 0 } })
  end)

  it("draw every instance that a cull of the batch keeps, with its geometry", function()
    local random, needed, left_out = Random.new(17), 0, 0
    for _ = 1, 8 do
      local transforms = lists.generate(300, function()
        return generate.transform(random, random:vector(-100, 100))
      end)
      local instances = tagged({ fixtures.cube(), cull.Sphere.new(1, 0, 0, 3) }, transforms, {
        transform = generate.transform(random, random:vector(-20, 20)),
        max_distance = random:pick { 90, math.huge },
      })
      local cells = instances:partition { cell_size = random:magnitude(0.5, 80) }
      local indices = written(cells)
      for _ = 1, 6 do
        local frustums = lists.generate(random:integer(1, 2), function()
          return fixtures.frustum(generate.camera(random, 30))
        end)
        local count, ranges = cells:cull(frustums)
        local meshes = draws.by_instance(indices, count, ranges)
        for _, index in ipairs((fixtures.survivors(instances, frustums, { exact = true }))) do
          needed = needed + 1
          expect.that(meshes[index], "%d was lost", index)
          expect.close({ index % 2 + 1, 1 }, meshes[index], 0)
        end
        left_out = left_out + #indices - count
      end
    end
    expect.at_least(500, needed, "visible instances")
    expect.at_least(5000, left_out, "instances left out")
  end)

  it("keep a forest within a budget of draws, and send under twice the trees needed", function()
    local random = Random.new(18)
    local forest = cull.Instances.new(cull.Aabb.from_min_max({ -2, 0, -2 }, { 2, 10, 2 }))
    for _ = 1, 10000 do
      forest:add(at(random:number(-500, 500), 0, random:number(-500, 500)))
    end
    local lens = { fov = math.rad(60), aspect = 16 / 9, far = 200 }
    local cells, buffer =
      forest:partition { max_draws = 50, camera = fixtures.camera(lens) }, cull.Buffer.new()
    assert.equal(10000, cells:write(buffer))
    for _ = 1, 200 do
      local heading = random:number(0, 2 * math.pi)
      local frustum = fixtures.camera(lists.with(lens, {
        position = { random:number(-300, 300), 2, random:number(-300, 300) },
        direction = { math.cos(heading), random:number(-0.2, 0.2), math.sin(heading) },
      }))
      local sent, ranges = cells:cull(frustum)
      local needed = forest:cull(frustum, buffer, { format = "index" })
      expect.that(#ranges <= 50, "%d draws", #ranges)
      expect.that(needed <= sent and sent < 2 * needed, "%d trees sent for %d", sent, needed)
    end
    local coarse = forest:partition { max_draws = 8, camera = fixtures.camera(lens) }
    assert.is_true(coarse:cell_size() > cells:cell_size())
  end)

  it("are an error to use once the instances have changed", function()
    for _, edit in ipairs {
      { "add", at(0, 0, 0) },
      { "remove", 1 },
      { "set", 1, { visible = false } },
      { "set", 1, { data = { 9 } } },
      { "set_transform", 1, at(0, 0, -6) },
      { "set_transforms", { 1 }, at(0, 0, -6) },
      { "set_batch_transform", at(0, 0, -6) },
    } do
      local instances = tagged(fixtures.cube(), { at(0, 0, -5) })
      local cells = instances:partition { cell_size = 5 }
      instances[edit[1]](instances, edit[2], edit[3])
      expect.refusal("partition", cells, "cull", camera)
      expect.refusal("partition", cells, "write", cull.Buffer.new())
    end
  end)

  it("survive a cull, a failed edit and the collector", function()
    local cells = coroutine.wrap(function()
      local instances = tagged(fixtures.cube(), { at(0, 0, -5) })
      local made = instances:partition { cell_size = 5 }
      fixtures.survivors(instances, camera)
      expect.refusal("7", instances, "remove", 7)
      return made
    end)()
    collectgarbage()
    assert.same({ { 1, 1 } }, drawn(cells))
  end)

  it("need a size, or a budget and a camera", function()
    local instances = fixtures.instances { { 0, 0, -5 } }
    for _, case in ipairs {
      { "cell_size", {} },
      { "cell_size", { cell_size = 0 } },
      { "cell_size", { cell_size = fixtures.NAN } },
      { "cell_size", { cell_size = 5, max_draws = 5, camera = camera } },
      { "camera", { max_draws = 5 } },
      { "max_draws", { max_draws = 0, camera = camera } },
    } do
      expect.refusal(case[1], instances, "partition", case[2])
    end
  end)

  it("make no garbage", function()
    local cells = fixtures
      .instances(
        lists.generate(400, function(i)
          return { i % 20 * 8 - 80, 0, i / 2.5 - 80 }
        end),
        { lods = { 40 } }
      )
      :partition { cell_size = 10 }
    local cameras = { camera, fixtures.camera { direction = { 1, 0, 0 }, far = 30 } }
    steady.expect_no_garbage(function(frame)
      cells:cull(cameras[frame % 2 + 1])
    end)
  end)
end)
