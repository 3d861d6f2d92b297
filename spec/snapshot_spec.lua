local Random = require "spec.support.random"
local command = require "spec.support.command"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local gltf = require "cull.gltf"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local reader = require "cull.gltf.reader"
local sample = require "spec.support.gltf_sample"

local HUGE = math.huge

local function round_trip(scene, cameras)
  return assert(gltf.load(command.save(command.folder(finally) "saved.glb", scene, cameras or {})))
end

local function maybe(random, chance, value)
  if random:chance(chance) then
    return value
  end
end

local function random_transform(random, reach, layout)
  local size = random:magnitude(0.5, 3)
  local scaling = matrix.scaling(size * random:pick { -1, 1 }, random:number(0.5, 2), size)
  scaling[5] = maybe(random, 0.2, 0.4) or 0
  local m = matrix.multiply(matrix.rotation(random:direction(), random:number(0, 6)), scaling)
  for axis = 1, 3 do
    m[12 + axis] = random:number(-reach, reach)
  end
  return layout == "column" and m
    or lists.generate(16, function(i)
      return m[(i - 1) % 4 * 4 + math.ceil(i / 4)]
    end)
end

local function random_mesh(random)
  local samples = lists.generate(27, function()
    return random:pick { 0, 1, 2 }
  end)
  if random:chance(0.3) then
    return random:chance(0.5) and cull.Mesh.from_voxels(samples, { size = { 3, 3, 3 } })
      or cull.Mesh.from_heights(samples, { columns = 9 })
  end
  local corners = lists.generate(3 * random:pick { 1, 4, 50 }, function()
    return random:vector(-2, 2)
  end)
  return cull.Mesh.new(corners, nil, { side = random:pick { "front", "back", "both" } })
end

-- A shape, and an occluder that lies within it.
local function random_shape(random, meshes)
  local kind = random:pick { "box", "box", "sphere", "mesh" }
  if kind == "mesh" then
    local mesh = random:pick(meshes)
    return mesh, random:pick { true, mesh }
  elseif kind == "sphere" then
    local ball = cull.Sphere.new(random:vector(-0.1, 0.1), random:number(1, 2))
    return ball, random:pick { true, fixtures.cube(), cull.Sphere.new(0, 0, 0, 0.7) }
  end
  local box = cull.Aabb.from_center(random:vector(-0.1, 0.1), random:vector(0.7, 3))
  return box, random:pick { true, fixtures.cube() }
end

local function random_batch(random, meshes)
  local layout = random:pick { "column", "row" }
  local first, occluder = random_shape(random, meshes)
  local batch = cull.Instances.new({ first, (random_shape(random, meshes)) }, {
    convention = { layout = layout },
    extra = 2,
    margin = maybe(random, 0.5, 0.3),
    lods = maybe(random, 0.5, { 10, 25.1 }),
    max_distance = maybe(random, 0.5, 40),
  })
  for _ = 1, 12 do
    local options = { geometry = random:pick { 1, 2 }, data = { random:number(0, 9), 1 } }
    options.visible = random:chance(0.9)
    batch:add(random_transform(random, 10, layout), options)
  end
  batch:remove(random:pick { 1, 5, 12 }):remove(7)
  return batch, { occluder == true and first or occluder, false }
end

-- Every item is called by its name, so that results can be compared by name.
local function random_scene(random)
  local layout = random:pick { "column", "row" }
  local scene, batches = cull.Scene.new { convention = { layout = layout } }, {}
  local meshes, groups = { random_mesh(random), random_mesh(random) }, { false }
  for i = 1, 60 do
    local name, shape, occluder = "item " .. i, random_shape(random, meshes)
    local options = { group = random:pick(groups), visible = random:chance(0.93) }
    options.transform = maybe(random, 0.9, random_transform(random, 20, layout))
    if i % 12 == 1 then
      groups[#groups + 1] = name
      scene:add_group(name, options)
    elseif i % 12 == 2 then
      options.layers = random:pick { 1, 2 }
      scene:add_occluder(
        name,
        random:pick { meshes[1], fixtures.cube(0, 0, 0, 3), cull.Sphere.new(0, 0, 0, 3) },
        options
      )
    else
      if i % 20 == 3 then
        shape, occluder = random_batch(random, meshes)
        batches[name] = shape
      end
      options.occluder = maybe(random, 0.5, occluder)
      options[random:pick { "lods", "lod_sizes" }] = maybe(random, 0.4, { random:number(0.1, 30) })
      for key, value in pairs {
        margin = random:number(0, 1),
        layers = random:pick { 2, 3, 0x80000001 },
        cull = false,
        occludable = false,
        cast_shadows = false,
        cascade_mask = 5,
        sort_key = random:pick { -3, 2 ^ 52 + 1 },
        min_distance = random:number(0, 20),
        max_distance = random:number(20, 60),
      } do
        options[key] = value
      end
      for _, key in ipairs {
        "margin",
        "layers",
        "cull",
        "occludable",
        "cast_shadows",
        "cascade_mask",
        "sort_key",
        "min_distance",
        "max_distance",
      } do
        options[key] = maybe(random, 0.2, options[key])
      end
      scene:add(name, shape, options)
    end
  end
  scene:add("stand-in", fixtures.cube(0, 0, 0, 4)):remove "item 30"
  scene:set(groups[#groups], { proxy = "stand-in", proxy_distance = random:number(10, 50) })
  return scene, batches
end

local function random_camera(random)
  local pose =
    { position = random:vector(-40, 40), target = random:vector(-9, 9), up = random:direction() }
  local lens = random:pick {
    { fov = random:number(0.3, 2), aspect = random:number(0.5, 2), near = 0.1, far = 70 },
    { fov = 1, near = 2, far = HUGE },
    { width = 60, height = 45, near = -3, far = 70 },
  }
  return cull.Frustum[lens.fov and "perspective" or "orthographic"](lists.with(pose, lens))
end

local function described(occluder)
  if type(occluder) == "table" then
    return { tostring(occluder[1]), tostring(occluder[2]) }
  end
  return tostring(occluder)
end

-- All that a game would draw, by name.
local function drawn(scene, camera, options, name_of, batches)
  local view, result = cull.View.new(scene, options), {}
  local items, _, lods = view:cull(camera)
  for i, item in ipairs(items) do
    local entry, records = { level = lods[i] }, cull.Buffer.new()
    if batches[item] then
      batches[item]:cull(view, records, { sort = "near" })
      entry.records = records:string()
      batches[item]:cull(view, records, { sort = "near", format = "index" })
      entry.indices = records:string()
    end
    local is_mesh, count = pcall(scene.cull_mesh, scene, item, view)
    entry.parts = is_mesh and count
    result[name_of(item)] = entry
  end
  local sun = cull.Light.directional { direction = { 1, -2, 0.5 }, cascades = 2, distance = 50 }
  for number, pass in ipairs(cull.ShadowRenderer.new(scene):cull(sun, camera)) do
    for _, item in ipairs(pass.casters) do
      result[name_of(item) .. " casts into " .. number] = true
    end
  end
  return result
end

describe("a snapshot", function()
  for seed = 1, 12 do
    it("gives the same culls and options as the scene that was saved, seed " .. seed, function()
      local random = Random.new(seed)
      local scene, batches = random_scene(random)
      local cameras = lists.generate(4, function()
        return random_camera(random)
      end)
      local level, compared = round_trip(scene, cameras), 0
      local function name_of(item)
        return level.names[item]
      end
      assert.same({ #scene, {} }, { #level.scene, level.notes })
      for item, name in ipairs(level.names) do
        local saved, loaded = scene:get(name), level.scene:get(item)
        loaded.group, loaded.proxy = name_of(loaded.group), name_of(loaded.proxy)
        loaded.occluder, saved.occluder = described(loaded.occluder), described(saved.occluder)
        loaded.transform, saved.transform = nil, nil -- their layouts may differ
        assert.same(saved, loaded)
        local before, after = scene:world_bounds(name), level.scene:world_bounds(item)
        expect.close(
          { { before:min() }, { before:max() } },
          { { after:min() }, { after:max() } },
          1e-5
        )
      end
      for number, camera in ipairs(cameras) do
        for _, options in ipairs {
          { exact = true },
          { occlusion = true, layers = 1, min_screen_size = 0.02 },
        } do
          local wanted = drawn(scene, camera, options, tostring, batches)
          assert.same(
            wanted,
            drawn(level.scene, level.cameras[number], options, name_of, level.batches)
          )
          compared = compared + #lists.keys(wanted)
        end
      end
      expect.at_least(10, compared, "results")
    end)
  end

  it("keeps items that are already the integers from 1, and names any by tostring", function()
    local scene = cull.Scene.new():add(2, fixtures.cube(5, 0, 0)):add(1, fixtures.cube())
    assert.equal(5, (round_trip(scene).scene:world_bounds(2):center()))
    local door = setmetatable({}, {
      __tostring = function()
        return "d\195\182r \255"
      end,
    })
    assert.same({ "2", "1", "d\195\182r ?" }, round_trip(scene:add(door, fixtures.cube())).names)
  end)

  it("holds what is empty, endless, closed or far away, and leaves functions out", function()
    local closed, mesh =
      fixtures.instances { { 0, 0, 0 } }, cull.Mesh.new { 0, 0, 0, 1, 0, 0, 0, 1, 0 }
    local scene = cull.Scene.new():add(1, cull.Aabb.empty()):add(2, fixtures.infinite_box())
    scene:add(3, closed):add(4, mesh, { is_visible = print }):add(5, cull.Mesh.new {})
    scene:add(6, fixtures.cube(), { transform = fixtures.at(1e9 + 1 / 3, 0, 0) })
    scene:add(7, fixtures.cube(), { transform = matrix.scaling(0, 0, 0) })
    scene:add(8, cull.Instances.new(mesh))
    closed:close()
    mesh:close()
    local loaded = round_trip(scene).scene
    for item = 1, #scene do
      assert.equal(tostring(scene:world_bounds(item)), tostring(loaded:world_bounds(item)))
    end
    assert.equal(1e9 + 1 / 3, loaded:get(6).transform[13])
    assert.is_nil(loaded:get(4).is_visible)
    assert.equal(0, #round_trip(cull.Scene.new()).scene)
  end)

  it("keeps one batch under two items as one", function()
    local trees = fixtures.instances { { 0, 0, -9 } }
    local batches = round_trip(cull.Scene.new():add(1, trees):add(2, trees, { layers = 2 })).batches
    assert.is_true(batches[1] ~= nil and batches[1] == batches[2])
  end)

  it("keeps a camera made from matrices: off-axis, oblique, left-handed or orthographic", function()
    local view = cull.mat4.look_at({ 3, 4, 5 }, { 0, 1, -9 }, { 0.1, 1, 0 })
    local plain, flat =
      cull.mat4.perspective(1, 1.5, 0.5, 80), cull.mat4.orthographic(-3, 5, -1, 2, 1, 60)
    for _, projection in ipairs {
      plain,
      flat,
      lists.with(plain, { [9] = 0.3, [10] = -0.2 }),
      lists.with(plain, { [3] = 0.002, [7] = -0.001 }),
      lists.with(flat, { [3] = 0.01 }),
      cull.mat4.multiply(plain, matrix.scaling(1, 1, -1)),
    } do
      local camera = cull.Frustum.from_camera(projection, view)
      local copy = round_trip(cull.Scene.new(), { camera }).cameras[1]
      local before, after = camera:bounds(), copy:bounds()
      expect.close(
        { { before:min() }, { before:max() } },
        { { after:min() }, { after:max() } },
        1e-4
      )
      expect.close({ camera:eye() }, { copy:eye() })
      expect.close(camera:planes()[5], copy:planes()[5])
    end
  end)

  it("is plain glTF to other viewers, with what is drawn where it stands", function()
    local turn = matrix.multiply(fixtures.at(1, 2, 3), matrix.rotation({ 0.6, 0, 0.8 }, 2.8))
    local scene = cull.Scene.new():add_group(1, { transform = turn })
    scene:add(
      2,
      cull.Aabb.from_min_max(1, 1, 1, 2, 4, 8),
      { group = 1, transform = matrix.scaling(-1, 2, 1) }
    )
    scene:add(3, fixtures.instances { { 0, 0, -9 } }, { group = 1 })
    scene:add(4, fixtures.cube(), { visible = false }):add_occluder(5, fixtures.cube())
    local content = reader.read(command.save(command.folder(finally) "saved.glb", scene))
    assert.same({ 2, 2 }, { #content.objects, #content.cameras })
    for number, object in ipairs(content.objects) do
      local shown, box = object.bounds:transformed(object.transform), scene:world_bounds(number + 1)
      expect.close({ { box:min() }, { box:max() } }, { { shown:min() }, { shown:max() } }, 1e-4)
    end
  end)

  it("of version 1 still opens, as it must in every release", function()
    local level = assert(gltf.load "spec/fixtures/snapshot-1.glb")
    local names = { "yard", "wall", "crate", "ball", "ramp", "trees", "blind", "sketch", "sky" }
    assert.same(names, level.names)
    local view = cull.View.new(level.scene, { occlusion = true })
    local items, _, lods = view:cull(level.cameras[1])
    local levels = {}
    for i, item in ipairs(items) do
      levels[names[item]] = lods[i]
    end
    assert.same({ wall = 1, ball = 2, ramp = 1, trees = 1, sky = 1 }, levels)
    assert.equal(2, view:explain(3).occluder)
    assert.same({ 3, { 7.5 } }, { #level.batches[6], level.batches[6]:get(4).data })
    assert.equal(2, (level.batches[6]:cull(view, cull.Buffer.new())))
    expect.items({ 8, 9 }, view:cull(level.cameras[2]))
    assert.same(
      { 5, 9 },
      { level.scene:raycast({ 6.5, 0.25, 0 }, { 0, 0, -1 }, { shapes = true, layers = 4 }) }
    )
  end)

  describe("that is damaged is refused by its cause:", function()
    for words, edit in pairs {
      ["a snapshot of version 2, and this cull-tools reads 1"] = { '"version":1', '"version":2' },
      ["extras.cull.items is 99"] = { '"items":9', '"items":99' },
      ['extras.cull.kind is "thing"'] = { '"kind":"group"', '"kind":"thing"' },
      ["an index into the 1 batches"] = { '"batch":0', '"batch":1' },
      ["item 4 cannot be used"] = { '"lods":', '"lots":' },
      ["over the limit of 1000000"] = { '"slots":4', '"slots":4e9' },
      ["do not ascend"] = { '"slots":4', '"slots":3' },
      ["extras.cull.cameras[0] cannot be used"] = { '"near":0.1', '"near":-1' },
    } do
      it(words, function()
        local text, binary =
          command.read("spec/fixtures/snapshot-1.glb"):match "JSON(.-} *)....BIN%z(.*)"
        local level, problem = gltf.load(
          command.folder(finally)("bad.glb", sample.glb(text:gsub(edit[1], edit[2]), binary))
        )
        expect.that(
          not level and problem:find(words, 1, true),
          "%s lacks %s",
          tostring(problem),
          words
        )
      end)
    end
  end)
end)

describe("gltf.save", function()
  local scene = fixtures.scene { { 0, 0, -9 } }

  it("replaces an earlier file, and when it fails leaves that whole", function()
    local path = command.folder(finally)
    local file = path("saved.glb", "earlier")
    local door = fixtures.camera { far = HUGE }:through { { 0, 0, -8 }, { 0, 1, -8 }, { 1, 1, -8 } }
    for _, camera in ipairs { door, cull.Frustum.from_planes { { 0, 0, 1, 0 } } } do
      local is_saved, problem = gltf.save(file, scene, { fixtures.camera(), camera })
      assert.is_nil(is_saved)
      assert.matches("saved.glb: cameras%[2%] is made from planes or narrowed by a portal", problem)
    end
    assert.equal("earlier", (command.read(file)))
    assert.is_true(gltf.save(file, scene))
    assert.equal(1, #gltf.load(file).scene)
  end)

  it("leaves an earlier file whole, and no draft, when the disk fills", function()
    local path = command.folder(finally)
    local file, open, drafts = path("saved.glb", "earlier"), io.open, {}
    local full = stub(io, "open", function(name, mode)
      local handle = open(name, mode)
      drafts[#drafts + 1] = mode == "wb" and name or nil
      return mode ~= "wb" and handle
        or {
          write = function()
            return nil, "No space left on device"
          end,
          close = function()
            return handle:close()
          end,
        }
    end)
    local is_saved, problem = gltf.save(file, scene)
    full:revert()
    assert.same({ nil, file .. ": No space left on device" }, { is_saved, problem })
    assert.same({ "earlier" }, { command.read(file), command.read(drafts[#drafts]) })
  end)

  it("gives a message for a path that cannot be written, and raises for a bad argument", function()
    local path = command.folder(finally)
    assert.matches("no/saved.glb: No such file", select(2, gltf.save(path "no/saved.glb", scene)))
    assert.matches("is a folder", select(2, gltf.save(path "", scene)))
    expect.error({ "cull.gltf.save", "scene", "a Scene" }, gltf.save, path "a.glb", {})
    expect.error("an array of frustums", gltf.save, path "a.glb", scene, fixtures.camera())
    expect.error({ "cameras[1]", "a Frustum" }, gltf.save, path "a.glb", scene, { scene })
  end)
end)
