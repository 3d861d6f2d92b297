-- `gltf.load` on levels as people export them.
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local gltf = require "cull.gltf"
local lists = require "spec.support.lists"
local reference_data = require "spec.support.reference_data"
local sample = require "spec.support.gltf_sample"

local SQUARE = { { -1, -1, 0 }, { 1, -1, 0 }, { 1, 1, 0 }, { -1, 1, 0 } }
local HALVES = { 0, 1, 2, 0, 2, 3 }
local PRIMITIVE = { attributes = { POSITION = 0 }, indices = 1 }

-- A level, or the message without the file's name.
local function load(changes, arrays, edit)
  changes = lists.with({ meshes = { { primitives = { PRIMITIVE } } } }, changes)
  return sample.with_file(sample.binary(arrays or { SQUARE, HALVES }, changes, edit), function(path)
    local level, problem = gltf.load(path)
    return level or assert(problem:sub(1, #path + 2) == path .. ": " and problem:sub(#path + 3))
  end)
end

local function repeated(value, count)
  return lists.generate(count, function()
    return value
  end)
end

describe("gltf.load", function()
  it("gives a scene of integers, with their names and the cameras", function()
    local level = load {
      scenes = { { nodes = { 0, 1, 2 } } },
      nodes = {
        { mesh = 0, name = "</script><b>", translation = { 0, 0, -5 } },
        { mesh = 0, name = "=1+1", translation = { 0, 0, -20 } },
        { camera = 0 },
      },
      cameras = { { type = "perspective", perspective = { yfov = 1, znear = 0.1 } } },
    }
    assert.same({ { "</script><b>", "=1+1" }, {} }, { level.names, level.notes })
    expect.items({ 1, 2 }, level.scene:cull(level.cameras[1]))
    assert.same({ 1 }, (cull.View.new(level.scene, { occlusion = true }):cull(level.cameras[1])))
  end)

  it("keeps what the Bistro's camera is known to, and says what it lacks", function()
    local level = gltf.load(reference_data.path("scenes/bistro.gltf", pending))
    assert.equal(2237, #level.scene:cull(level.cameras[1], nil, { exact = true }))
    assert.matches("^2909 objects without triangles: .* is missing", level.notes[1])
  end)

  it("gives nil and a message for a bad file, and raises for a bad argument", function()
    assert.same({ nil, "no/such.glb: No such file or directory" }, { gltf.load "no/such.glb" })
    assert.matches(
      "^meshes%[0%].primitives%[0%] cannot be used",
      load(nil, { SQUARE, { 0, 1, 9 } })
    )
    expect.error({ "cull.gltf.load", "path", "a string" }, gltf.load, {})
  end)

  describe("takes a mark as an occluder", function()
    local PLACES = { "node", "mesh", "material", "parent", "grandparent" }
    local function occludes(marks, alpha_mode)
      local function extras(place)
        return { occluder = marks[place], other = 1 }
      end
      local level = load {
        nodes = {
          { children = { 1 }, extras = extras "grandparent" },
          { children = { 2 }, extras = extras "parent" },
          { mesh = 0, extras = extras "node" },
        },
        meshes = {
          { primitives = { lists.with(PRIMITIVE, { material = 0 }) }, extras = extras "mesh" },
        },
        materials = { { alphaMode = alpha_mode, extras = extras "material" } },
      }
      return level.scene:get(1).occluder == true
    end

    it("from a node, its ancestors, a mesh or a material, however it is spelt", function()
      for _, place in ipairs(PLACES) do
        for yes, no in pairs { [true] = false, [1] = 0, ["true"] = "false", ["True"] = "0" } do
          assert.is_true(occludes({ [place] = yes }, "BLEND"), place)
          assert.is_false(occludes({ [place] = no }, "OPAQUE"), place)
        end
      end
    end)

    it("from the nearest that has one", function()
      for nearer = 1, #PLACES do
        for further = nearer + 1, #PLACES do
          assert.is_true(occludes { [PLACES[nearer]] = true, [PLACES[further]] = false })
          assert.is_false(occludes { [PLACES[nearer]] = false, [PLACES[further]] = true })
        end
      end
    end)
  end)

  it("neither draws nor hides with a node that is hidden, or whose parent is", function()
    for hidden, kept in pairs { [0] = 1, [1] = 2, [2] = 2 } do
      local nodes = { { children = { 1 } }, { mesh = 0, translation = { 0, 0, -5 } } }
      nodes[3] = { mesh = 0, translation = { 0, 0, -20 } }
      for i = 1, 2 do
        nodes[i].extensions = { KHR_node_visibility = { visible = i ~= hidden } }
      end
      local required = { "KHR_node_visibility" }
      local level =
        load { nodes = nodes, scenes = { { nodes = { 0, 2 } } }, extensionsRequired = required }
      assert.same(
        { kept },
        (cull.View.new(level.scene, { occlusion = true }):cull(fixtures.camera()))
      )
    end
  end)

  it("leaves out a bad camera, with a note", function()
    for words, bad in pairs {
      ["cannot be used: .*near"] = { type = "perspective", perspective = { yfov = 1, znear = 0 } },
      ['type is "fisheye"'] = { type = "fisheye" },
    } do
      local level = load {
        scenes = { { nodes = { 0, 1 } } },
        nodes = { { mesh = 0, camera = 0 }, { camera = 1 } },
        cameras = { bad, { type = "perspective", perspective = { yfov = 1, znear = 1 } } },
      }
      assert.same({ 1, 1, 1 }, { #level.scene, #level.cameras, #level.notes })
      assert.matches("^1 camera left out: cameras%[0%]." .. words, level.notes[1])
    end
  end)

  it("places instances by a sparse accessor, with or without values under it", function()
    local extensions = { EXT_mesh_gpu_instancing = { attributes = { TRANSLATION = 2 } } }
    local arrays = { SQUARE, HALVES, repeated({ 0, 3, 0 }, 3), { 1 }, { { 7, 0, 0 } } }
    for under, y in pairs { [true] = 3, [false] = 0 } do
      local level = load(
        { nodes = { { mesh = 0, extensions = extensions } } },
        arrays,
        function(document)
          local accessor = document.accessors[3]
          accessor.bufferView = under and accessor.bufferView or nil
          accessor.sparse = {
            count = 1,
            indices = { bufferView = 3, byteOffset = 4, componentType = 5123 },
            values = { bufferView = 4, byteOffset = 4 },
          }
        end
      )
      local places = lists.generate(#level.scene, function(item)
        return { level.scene:world_bounds(item):center() }
      end)
      expect.close({ { 0, y, 0 }, { 7, 0, 0 }, { 0, y, 0 } }, places, 1e-5)
    end
  end)

  it("takes only a primitive's own vertices from a list that many share", function()
    local points = lists.generate(300, function(i)
      return SQUARE[(i - 1) % 4 + 1]
    end)
    points[1] = { 50, 50, 50 }
    local level = load(nil, { points, { 200, 201, 202, 200, 202, 203 } })
    assert.same(
      { 1, 5 },
      { level.scene:raycast({ -0.5, 0.5, 5 }, { 0, 0, -1 }, { shapes = true }) }
    )
    assert.matches(
      "has the index 300, but there are 300 vertices",
      load(nil, { points, { 0, 1, 300 } })
    )
  end)

  it("refuses a later glTF by name", function()
    assert.matches(
      '^asset.minVersion is "2.1"',
      load { asset = { version = "2.1", minVersion = "2.1" } }
    )
    assert.equal(1, #load({ asset = { version = "2.1", minVersion = "2.0" } }).scene)
  end)

  it("names the command that unpacks a compressed level", function()
    local draco =
      lists.with(PRIMITIVE, { extensions = { KHR_draco_mesh_compression = { bufferView = 0 } } })
    local by_draco = load { meshes = { { primitives = { draco } } } }
    local by_meshopt = load(nil, nil, function(document)
      document.bufferViews[1].extensions = { EXT_meshopt_compression = { buffer = 0 } }
    end)
    assert.matches("Draco; unpack it with `npx @gltf%-transform/cli copy", by_draco.notes[1])
    assert.matches("meshopt; unpack it with `npx @gltf%-transform/cli copy", by_meshopt.notes[1])
  end)

  describe("does four times the work for four times the", function()
    local JOINTED = { attributes = { POSITION = 0, JOINTS_0 = 2, WEIGHTS_0 = 3 }, indices = 1 }
    for what, file_of in pairs {
      ["morph weights and primitives"] = function(n)
        local meshes = { { weights = repeated(0, n), primitives = repeated(PRIMITIVE, n) } }
        return sample.binary({ SQUARE, HALVES }, { meshes = meshes })
      end,
      ["skinned nodes, vertices and bind matrices"] = function(n)
        local joints, weights = repeated({ 0, 0, 0, 0 }, 4 * n), repeated({ 1, 0, 0, 0 }, 4 * n)
        return sample.binary(
          { SQUARE, HALVES, joints, weights, repeated(fixtures.at(0, 0, 0), n) },
          {
            scenes = { { nodes = lists.range(0, n - 1) } },
            nodes = repeated({ mesh = 0, skin = 0 }, n),
            skins = { { joints = { 0 }, inverseBindMatrices = 4 } },
            meshes = { { primitives = { JOINTED } } },
          }
        )
      end,
      ["primitives and vertices that they share"] = function(n)
        local points = lists.with(repeated(SQUARE[3], 10 * n), { component = 5122, gap = 2 })
        return sample.binary(
          { points, HALVES },
          { meshes = { { primitives = repeated(PRIMITIVE, n) } } }
        )
      end,
    } do
      it(what, function()
        if rawget(_G, "jit") then
          return pending "compiled code runs no hook"
        end
        local function instructions(n)
          local thousands = 0
          sample.with_file(file_of(n), function(path)
            debug.sethook(function()
              thousands = thousands + 1
            end, "", 1000)
            local level = gltf.load(path)
            debug.sethook()
            assert.equal(n, #level.scene)
          end)
          return thousands
        end
        assert.is_true(instructions(200) < 4.2 * instructions(50))
      end)
    end
  end)

  describe("refuses a small file that asks for", function()
    it("too many triangles", function()
      local meshes = { { primitives = repeated(PRIMITIVE, 1001) } }
      local problem = load({ meshes = meshes }, { SQUARE, repeated(0, 90000) })
      assert.equal("its scene has 30030000 triangles, over the limit of 30000000", problem)
    end)

    it("too many triangles in one primitive", function()
      local members, binary = sample.data { SQUARE, { 0, component = 5121 } }
      local size = 3 * 2 ^ 24 + 3
      members.accessors[2].count, members.bufferViews[2].byteLength = size, size + 4
      members.meshes = { { primitives = { PRIMITIVE } } }
      local problem = sample.with_file(binary, function(path)
        members.buffers = { { byteLength = 2 ^ 26, uri = path:match "[^/]*$" } }
        return sample.with_file(sample.document(members), function(document)
          return select(2, gltf.load(document))
        end)
      end, 2 ^ 26)
      assert.matches("has 16777217 triangles, over the limit of 16777216; split it", problem)
    end)

    it("too many uses of joints", function()
      local problem = load {
        nodes = { { mesh = 0, skin = 0 } },
        meshes = { { primitives = repeated(PRIMITIVE, 1000) } },
        skins = { { joints = repeated(0, 4001) } },
      }
      assert.matches("4001000 uses of joints and morph targets, over the limit", problem)
    end)
  end)
end)
