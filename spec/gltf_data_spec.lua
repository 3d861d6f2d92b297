-- What the glTF reader takes from a file's binary data.
local expect = require "spec.support.expect"
local gltf = require "cull.gltf.reader"
local lists = require "spec.support.lists"
local reference_data = require "spec.support.reference_data"
local sample = require "spec.support.gltf_sample"

local BYTE, UBYTE, SHORT, USHORT, UINT = 5120, 5121, 5122, 5123, 5125
local SQUARE = { { 0, 0, 0 }, { 2, 0, 0 }, { 2, 2, 0 }, { 0, 2, 0 } }
local FLAT_SQUARE = { 0, 0, 0, 2, 0, 0, 2, 2, 0, 0, 2, 0 }
local HALVES = { 0, 1, 2, 0, 2, 3 }

local function read(file)
  return sample.with_file(file, gltf.read)
end

local function meshes(members)
  return { { primitives = { lists.with({ attributes = { POSITION = 0 } }, members) } } }
end

local function square(changes, edit)
  local members = lists.with({ meshes = meshes { indices = 1 } }, changes)
  return sample.binary({ SQUARE, HALVES }, members, edit)
end

local function world_box(object)
  local box = object.bounds:transformed(object.transform)
  return { { box:min() }, { box:max() } }
end

-- The mesh is built from the stored bytes, and the arrays are decoded apart from it.
local function expect_square(content)
  local triangles = content.objects[1].triangles
  assert.same({}, content.notes)
  assert.same(FLAT_SQUARE, triangles:vertices())
  assert.same({ 1, 2, 3, 1, 3, 4 }, triangles:indices())
  assert.same({ 2, 2 }, { triangles.count, #triangles:mesh() })
  assert.same({ 5, 1 }, { triangles:mesh():raycast({ 1.5, 0.5, 5 }, { 0, 0, -1 }) })
  assert.same({ 5, 2 }, { triangles:mesh():raycast({ 0.5, 1.5, 5 }, { 0, 0, -1 }) })
end

local function refuses(words, file)
  it("is refused, saying: " .. words, function()
    expect.error(words, function()
      read(file).objects[1].triangles:mesh()
    end)
  end)
end

describe("a glTF primitive", function()
  for _, component in ipairs { UBYTE, USHORT, UINT } do
    it("has triangles with indices of type " .. component, function()
      local indices = lists.with(HALVES, { component = component })
      expect_square(read(sample.binary({ SQUARE, indices }, { meshes = meshes { indices = 1 } })))
    end)
  end

  for name, layout in pairs {
    ["interleaved with other attributes"] = { gap = 20 },
    ["in bytes"] = { component = BYTE, gap = 1 },
    ["in shorts"] = { component = USHORT, gap = 2 },
  } do
    it("has triangles with positions " .. name, function()
      local arrays = { lists.with(SQUARE, layout), HALVES }
      expect_square(read(sample.binary(arrays, { meshes = meshes { indices = 1 } })))
    end)
  end

  it("has normalized positions scaled", function()
    local points = { { -32768, 0, 0 }, { 32767, 0, 0 }, { 0, -16384, 0 } }
    local file = sample.binary { lists.with(points, { component = SHORT, normalized = true }) }
    expect.close(
      { -1, 0, 0, 1, 0, 0, 0, -0.5, 0 },
      read(file).objects[1].triangles:vertices(),
      1e-4
    )
  end)

  it("has sparse positions put in their places", function()
    local base = { SQUARE[1], SQUARE[2], { 0, 0, 0 }, SQUARE[4] }
    local arrays, changes =
      { base, HALVES, { 2 }, { SQUARE[3] } }, { meshes = meshes { indices = 1 } }
    expect_square(read(sample.binary(arrays, changes, function(document)
      document.accessors[1].sparse = {
        count = 1,
        indices = { bufferView = 2, byteOffset = 4, componentType = USHORT },
        values = { bufferView = 3, byteOffset = 4 },
      }
    end)))
  end)

  for name, case in pairs {
    ["a list without indices, less a loose vertex"] = { {}, { 1, 2, 3 } },
    ["a list, less loose indices"] = { { indices = 1 }, { 4, 3, 2 } },
    ["a strip"] = { { mode = 5 }, { 1, 2, 3, 2, 4, 3 } },
    ["a strip with indices"] = { { mode = 5, indices = 1 }, { 4, 3, 2, 3, 1, 2 } },
    ["a fan"] = { { mode = 6 }, { 2, 3, 1, 3, 4, 1 } },
    ["a fan with indices"] = { { mode = 6, indices = 1 }, { 3, 2, 4, 2, 1, 4 } },
  } do
    it("keeps the winding of " .. name, function()
      local file = sample.binary({ SQUARE, { 3, 2, 1, 0 } }, { meshes = meshes(case[1]) })
      local triangles = read(file).objects[1].triangles
      assert.same(case[2], triangles:indices())
      assert.equal(#case[2] / 3, #triangles:mesh())
    end)
  end

  it("shares its mesh between nodes", function()
    local changes = { scenes = { { nodes = { 0, 1 } } }, nodes = { { mesh = 0 }, { mesh = 0 } } }
    local objects = read(square(changes)).objects
    assert.equal(objects[1].triangles:mesh(), objects[2].triangles:mesh())
  end)

  local function edited(collection, index, members)
    return square(nil, function(document)
      document[collection][index] = lists.with(document[collection][index], members)
    end)
  end
  refuses(
    "accessors[0] reaches past the end of bufferViews[0]",
    edited("accessors", 1, { count = 5 })
  )
  refuses("accessors[1] reaches past the end", edited("accessors", 2, { count = 2 ^ 40 }))
  refuses("accessors[0].count is -1", edited("accessors", 1, { count = -1 }))
  refuses('accessors[0].type is "VEC2"', edited("accessors", 1, { type = "VEC2" }))
  refuses("must be an unsigned integer type", edited("accessors", 2, { componentType = 5126 }))
  refuses("bufferViews[0].byteStride is 8", edited("bufferViews", 1, { byteStride = 8 }))
  refuses("past the end of buffers[0]", edited("bufferViews", 2, { byteOffset = 999 }))
  refuses("meshes[0].primitives[0] cannot be used", edited("accessors", 1, { count = 3 }))
  refuses(
    'extras.occluder is "no"',
    square { nodes = { { mesh = 0, extras = { occluder = "no" } } } }
  )
end)

describe("a glTF occluder", function()
  local function object_with(material, extras, primitive)
    return read(square {
      nodes = { { mesh = 0, extras = extras } },
      materials = { lists.with({ name = "paint" }, material) },
      meshes = meshes(lists.with({ indices = 1, material = 0 }, primitive)),
    }).objects[1]
  end

  it("is any opaque mesh, from the sides that are drawn", function()
    assert.is_true(read(square()).objects[1].occluder)
    local front, both = object_with { alphaMode = "OPAQUE" }, object_with { doubleSided = true }
    assert.same({ true, "front" }, { front.occluder, front.triangles.side })
    assert.same({ true, "both" }, { both.occluder, select(3, both.triangles:arguments()).side })
  end)

  it("is nothing that can be seen through", function()
    local glass = { KHR_materials_transmission = { transmissionFactor = 0.5 } }
    for _, material in ipairs {
      { alphaMode = "MASK" },
      { alphaMode = "BLEND" },
      { extensions = glass },
    } do
      assert.is_false(object_with(material).occluder)
    end
  end)

  it("is never lines or a morphed mesh", function()
    for _, primitive in ipairs { { mode = 1 }, { targets = { { POSITION = 0 } } } } do
      local object = object_with(nil, { occluder = true }, primitive)
      assert.is_false(object.occluder)
      assert.is_nil(object.triangles)
    end
  end)

  it("is as the node's extras say", function()
    for choice, meant in pairs { [true] = true, [false] = false, [1] = true, [0] = false } do
      local material = { alphaMode = meant and "MASK" or "OPAQUE" }
      assert.equal(meant, object_with(material, { occluder = choice }).occluder)
    end
    assert.is_true(object_with(nil, "a remark").occluder)
  end)

  it("is one of the 115 that the castle marks", function()
    local objects = gltf.read(reference_data.path("levels/castle.glb", pending)).objects
    local occluders, theirs, all = 0, 0, 0
    for _, object in ipairs(objects) do
      occluders = occluders + (object.occluder and 1 or 0)
      theirs = theirs + (object.occluder and object.triangles.count or 0)
      all = all + #object.triangles:mesh()
    end
    assert.same({ 2114, 115, 48700, 1070891 }, { #objects, occluders, theirs, all })
  end)
end)

describe("a glTF buffer", function()
  local members, binary = sample.data { SQUARE, HALVES }
  local function document(uri)
    local buffers = { { byteLength = #binary, uri = uri } }
    return sample.document(
      lists.with(members, { meshes = meshes { indices = 1 }, buffers = buffers })
    )
  end

  local function read_beside(data)
    return sample.with_file(data, function(path)
      local escaped = path:match("[^/]*$"):gsub("^.", function(letter)
        return ("%%%02X"):format(letter:byte())
      end)
      return read(document(escaped))
    end)
  end

  local function expect_boxes_alone(words, content)
    assert.same({ { 0, 0, 0 }, { 2, 2, 0 } }, world_box(content.objects[1]))
    assert.is_false(content.objects[1].occluder)
    assert.equal(1, #content.notes)
    assert.matches("^1 object without triangles: .*" .. words, content.notes[1])
  end

  it("is read from a file beside the document, by its escaped name", function()
    expect_square(read_beside(binary))
  end)

  it("is read from base64, with or without padding", function()
    if not pcall(require, "mime") then
      return pending "needs LuaSocket for this interpreter"
    end
    local encoded = require("mime").b64(binary .. "?")
    assert.matches("=$", encoded)
    for _, text in ipairs { encoded, (encoded:gsub("=", "")) } do
      expect_square(read(document("data:application/octet-stream;base64," .. text)))
    end
    expect_boxes_alone("cut short", read(document("data:;base64," .. encoded:sub(1, 20))))
  end)

  it("that is not to be had leaves the boxes, and a note of the cause", function()
    expect_boxes_alone("no such.bin is missing", read(document "no%20such.bin"))
    expect_boxes_alone("is cut short", read_beside(binary:sub(1, -2)))
    expect_boxes_alone("Git LFS", read_beside("version https://git-lfs.github.com/spec/v1\n"))
    expect_boxes_alone("Git LFS", read_beside("version https://git-lfs" .. binary))
    expect_boxes_alone("not a relative path", read(document "C:\\models\\a.bin"))
    expect_boxes_alone("has no data", read(document(nil)))
    expect_boxes_alone("binary chunk is cut short", read(sample.glb(document(nil))))
  end)

  it("that is compressed does the same", function()
    local draco = { KHR_draco_mesh_compression = { bufferView = 0 } }
    expect_boxes_alone("Draco", read(square { meshes = meshes { extensions = draco } }))
    local packed = square(nil, function(changed)
      changed.bufferViews[2].extensions = { EXT_meshopt_compression = { buffer = 0 } }
    end)
    expect_boxes_alone("meshopt", read(packed))
  end)
end)

describe("a skinned glTF mesh", function()
  local CENTIMETRES = { { -50, 0, 0 }, { 50, 0, 0 }, { 0, 200, 10 } }
  local IDENTITY = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 }
  local LOWERED = lists.with(IDENTITY, { [14] = -100 })

  -- Joint 0 has no weight. Joint 1 scales to metres, and joint 2 is bound a metre above it.
  local function figure(edit)
    local joints = { { 1, 0, 0, 0 }, { 1, 0, 0, 0 }, { 1, 2, 0, 0 }, component = UBYTE }
    local weights = { { 1, 0, 0, 0 }, { 1, 0, 0, 0 }, { 0.5, 0.5, 0, 0 } }
    return sample.binary({ CENTIMETRES, joints, weights, { IDENTITY, IDENTITY, LOWERED } }, {
      scenes = { { nodes = { 0, 1 } } },
      nodes = {
        { mesh = 0, skin = 0, translation = { 100, 0, 0 } },
        { children = { 2 }, translation = { 0, 0, 7 } },
        { children = { 3 }, scale = { 0.01, 0.01, 0.01 } },
        { translation = { 0, 100, 0 } },
      },
      skins = { { joints = { 1, 2, 3 }, inverseBindMatrices = 3 } },
      meshes = meshes { attributes = { POSITION = 0, JOINTS_0 = 1, WEIGHTS_0 = 2 } },
    }, edit)
  end

  it("is bounded where its joints put it, and hides nothing", function()
    local object = read(figure()).objects[1]
    expect.close({ { -0.5, 0, 7 }, { 0.5, 2, 7.1 } }, world_box(object), 1e-6)
    assert.is_false(object.occluder)
  end)

  it("follows a joint that has left the bind pose", function()
    local content = read(figure(function(document)
      document.nodes[4].translation = { 300, 100, 0 }
    end))
    expect.close({ { -0.5, 0, 7 }, { 3.5, 2, 7.1 } }, world_box(content.objects[1]), 1e-6)
  end)

  it("follows its node in a primitive without joints", function()
    local content = read(figure(function(document)
      table.insert(document.meshes[1].primitives, { attributes = { POSITION = 0 } })
    end))
    assert.same({ { 50, 0, 0 }, { 150, 200, 10 } }, world_box(content.objects[2]))
  end)

  it("stays in the bind pose, with a note, without its buffer", function()
    local content = read(figure(function(document)
      document.buffers[1].uri = "lost.bin"
    end))
    assert.same({ { -50, 0, 0 }, { 50, 200, 10 } }, world_box(content.objects[1]))
    assert.matches("^1 object bounded in the bind pose: lost.bin is missing", content.notes[1])
  end)

  refuses(
    "uses joint 2, but its skin has 2",
    figure(function(document)
      document.skins[1].joints = { 1, 2 }
    end)
  )
  refuses(
    "has 2 matrices for 3 joints",
    figure(function(document)
      document.accessors[4].count = 2
    end)
  )
end)

describe("an instanced glTF mesh", function()
  local function copies(edit)
    local turns = { { 0, 0, 0, 127 }, { 0, 90, 0, 90 }, component = BYTE, normalized = true }
    local attributes = { TRANSLATION = 1, ROTATION = 2, SCALE = 3 }
    local extensions = { EXT_mesh_gpu_instancing = { attributes = attributes } }
    local places, scales = { { 0, 0, 0 }, { 5, 0, 0 } }, { { 1, 1, 1 }, { 3, 1, 1 } }
    return sample.binary({ SQUARE, places, turns, scales }, {
      extensionsRequired = { "EXT_mesh_gpu_instancing" },
      nodes = { { mesh = 0, scale = { 10, 10, 10 }, extensions = extensions } },
    }, edit)
  end

  it("is an object for each copy, placed within its node", function()
    local objects = read(copies()).objects
    assert.equal(2, #objects)
    assert.equal("node 0", objects[2].name)
    expect.close({ { 0, 0, 0 }, { 20, 20, 0 } }, world_box(objects[1]), 1e-4)
    expect.close({ { 50, 0, -60 }, { 50, 20, 0 } }, world_box(objects[2]), 1e-4)
  end)

  refuses(
    "has instances that cannot be placed: lost.bin is missing",
    copies(function(document)
      document.buffers[1].uri = "lost.bin"
    end)
  )
  refuses(
    "has accessors of different lengths",
    copies(function(document)
      document.accessors[2].count = 1
    end)
  )
  refuses(
    "over the limit of 1000000",
    copies(function(document)
      for i = 2, 4 do
        document.accessors[i].count = 2 ^ 40
      end
    end)
  )
end)
