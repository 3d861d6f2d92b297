local cull = require "cull"
local expect = require "spec.support.expect"
local gltf = require "cull.gltf.reader"
local json = require "dkjson"
local reference_data = require "spec.support.reference_data"
local sample = require "spec.support.gltf_sample"

local QUARTER_TURN_ABOUT_Y = { 0, math.sqrt(0.5), 0, math.sqrt(0.5) }

local function read(changes)
  return sample.with_file(sample.document(changes), gltf.read)
end

local function camera_of(changes)
  return sample.with_file(sample.document(changes), require("cull.gltf").load).cameras[1]
end

local function world_box(object)
  local box = object.bounds:transformed(object.transform)
  return { { box:min() }, { box:max() } }
end

local function expect_box(min, max, changes)
  local objects = read(changes).objects
  assert.equal(1, #objects)
  expect.close({ min, max }, world_box(objects[1]), 1e-5)
end

local function repeated(value, count)
  local list = {}
  for i = 1, count do
    list[i] = value
  end
  return list
end

local function chain(length)
  local nodes = {}
  for i = 1, length - 1 do
    nodes[i] = { children = { i }, translation = { 1, 0, 0 } }
  end
  nodes[length] = { mesh = 0 }
  return nodes
end

local function with_camera(camera, node)
  node = node or {}
  node.camera = 0
  return { scenes = { { nodes = { 0, 1 } } }, nodes = { { mesh = 0 }, node }, cameras = { camera } }
end

describe("the glTF reader", function()
  describe("places objects", function()
    it("by scale, then rotation, then translation", function()
      local node = {
        mesh = 0,
        translation = { 10, 0, 0 },
        rotation = QUARTER_TURN_ABOUT_Y,
        scale = { 2, 3, 4 },
      }
      expect_box({ 6, -3, -2 }, { 14, 3, 2 }, { nodes = { node } })
    end)

    it("by a column-major matrix, under their parents", function()
      local parent = { children = { 1 }, rotation = QUARTER_TURN_ABOUT_Y }
      local child = { mesh = 0, matrix = { -2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1 } }
      expect_box({ 6, 5, -7 }, { 8, 7, -3 }, { nodes = { parent, child } })
    end)

    it("1,000 levels deep", function()
      expect_box({ 998, -1, -1 }, { 1000, 1, 1 }, { nodes = chain(1000) })
    end)

    it("of the default scene, or else of the first", function()
      local changes = {
        scenes = { { nodes = { 0 } }, { nodes = { 1 } } },
        nodes = { { mesh = 0 }, { mesh = 0, scale = { 2, 2, 2 } } },
      }
      expect_box({ -1, -1, -1 }, { 1, 1, 1 }, changes)
      changes.scene = 1
      expect_box({ -2, -2, -2 }, { 2, 2, 2 }, changes)
    end)
  end)

  describe("bounds", function()
    it("each primitive that has positions, under the name of its node or mesh", function()
      local drawn, undrawn = { attributes = { POSITION = 0 } }, { attributes = { NORMAL = 0 } }
      local names = {}
      local content = read {
        scenes = { { nodes = { 0, 1, 2 } } },
        nodes = { { mesh = 0, name = "door" }, { mesh = 1 }, { mesh = 1, name = "" } },
        meshes = {
          { primitives = { drawn, undrawn, drawn } },
          { name = "é", primitives = { drawn } },
        },
      }
      for i, object in ipairs(content.objects) do
        names[i] = object.name
      end
      assert.same({ "door", "door", "é", "é" }, names)
    end)

    for _, case in ipairs {
      { type = 5120, normalized = true, stored = { -128, 127 }, meant = { -1, 1 } },
      { type = 5121, normalized = true, stored = { 51, 255 }, meant = { 0.2, 1 } },
      { type = 5122, normalized = true, stored = { -32768, 32767 }, meant = { -1, 1 } },
      { type = 5123, normalized = true, stored = { 13107, 65535 }, meant = { 0.2, 1 } },
      { type = 5122, normalized = false, stored = { -300, 500 }, meant = { -300, 500 } },
    } do
      it(
        ("quantized positions of type %d, normalized %s"):format(
          case.type,
          tostring(case.normalized)
        ),
        function()
          local accessor = {
            componentType = case.type,
            normalized = case.normalized,
            min = repeated(case.stored[1], 3),
            max = repeated(case.stored[2], 3),
          }
          local changes =
            { accessors = { accessor }, extensionsRequired = { "KHR_mesh_quantization" } }
          expect_box(repeated(case.meant[1], 3), repeated(case.meant[2], 3), changes)
        end
      )
    end

    it("every blend of morph targets", function()
      local primitive = { attributes = { POSITION = 0 }, targets = repeated({ POSITION = 1 }, 2) }
      expect_box({ -1, -7, 0 }, { 5, 1, 1 }, {
        meshes = { { primitives = { primitive } } },
        accessors = {
          { min = { -1, -1, 0 }, max = { 1, 1, 1 } },
          { min = { 1, -3, 0 }, max = { 2, -1, 0 } },
        },
      })
    end)

    it("morph weights below 0 and above 1, the node's before the mesh's", function()
      local primitive = { attributes = { POSITION = 0 }, targets = { { POSITION = 1 } } }
      local changes = {
        meshes = { { primitives = { primitive }, weights = { -1 } } },
        accessors = {
          { min = { -1, -1, -1 }, max = { 1, 1, 1 } },
          { min = { 2, 0, -4 }, max = { 3, 0, -4 } },
        },
      }
      expect_box({ -4, -1, -5 }, { 4, 1, 5 }, changes)
      changes.nodes = { { mesh = 0, weights = { 2 } } }
      expect_box({ -1, -1, -9 }, { 7, 1, 1 }, changes)
    end)
  end)

  describe("gives", function()
    it("no camera where the scene has none", function()
      assert.same({}, read().cameras)
    end)

    it("a camera that looks down its node's -Z, whatever the scale", function()
      local lens = { yfov = math.pi / 2, aspectRatio = 2, znear = 1, zfar = 10 }
      local node =
        { translation = { 0, 5, 0 }, rotation = QUARTER_TURN_ABOUT_Y, scale = { 3, 3, 3 } }
      local frustum = camera_of(with_camera({ type = "perspective", perspective = lens }, node))
      local box = frustum:bounds()
      expect.close({ { -10, -5, -20 }, { -1, 15, 20 } }, { { box:min() }, { box:max() } }, 1e-4)
    end)

    it("an endless 16:9 camera without zfar and aspectRatio", function()
      local camera = { type = "perspective", perspective = { yfov = math.pi / 2, znear = 1 } }
      local frustum = camera_of(with_camera(camera))
      assert.is_true(frustum:contains_point(1.77e12, 0, -1e12))
      assert.is_false(frustum:contains_point(1.78e12, 0, -1e12))
    end)

    it("an orthographic camera", function()
      local lens = { xmag = 3, ymag = 2, znear = 0, zfar = 10 }
      local box = camera_of(with_camera { type = "orthographic", orthographic = lens }):bounds()
      expect.close({ { -3, -2, -10 }, { 3, 2, 0 } }, { { box:min() }, { box:max() } }, 1e-4)
    end)
  end)

  describe("reads", function()
    local text = sample.document { nodes = { { mesh = 0, translation = { 2, 0, 0 } } } }
    local function expect_moved_cube(bytes, size)
      local object = sample.with_file(bytes, gltf.read, size).objects[1]
      expect.close({ { 1, -1, -1 }, { 3, 1, 1 } }, world_box(object), 1e-5)
    end

    it("text with a byte-order mark and Windows line ends", function()
      expect_moved_cube("\239\187\191" .. text:gsub(",", ",\r\n") .. "\r\n")
    end)

    it("a GLB, however much binary data follows its JSON", function()
      expect_moved_cube(sample.glb(text))
      expect_moved_cube(sample.glb(text), 2 ^ 30)
    end)

    it("the Bistro as the reference has it", function()
      local objects = gltf.read(reference_data.path("scenes/bistro.gltf", pending)).objects
      local reference = reference_data.load("scenes/bistro.lua", pending).objects
      assert.equal(#reference, #objects)
      for i, wanted in ipairs(reference) do
        local bounds = cull.Aabb.from_min_max(wanted.min, wanted.max)
        local box = world_box { bounds = bounds, transform = wanted.matrix }
        expect.close(box, world_box(objects[i]), 1e-3)
      end
    end)
  end)

  describe("refuses", function()
    local function refuses(what, words, bytes, size)
      it(what, function()
        sample.with_file(bytes, function(path)
          expect.error({ path .. ": " .. words }, gltf.read, path)
        end, size)
      end)
    end

    it("a missing file and a folder", function()
      expect.error("no/such.gltf: No such file", gltf.read, "no/such.gltf")
      expect.error("spec: Is a directory", gltf.read, "spec")
    end)

    local text, glb = sample.document(), sample.glb(sample.document())
    local huge = 2 ^ 27 + 4
    local huge_glb = glb:sub(1, 12) .. sample.uint32(huge) .. glb:sub(17)
    refuses("an empty file", "the file is empty", "")
    refuses("another format", "this is neither GLB nor JSON", "v 0.0 1.0 0.0\nf 1 2 3\n")
    for words, bytes in pairs {
      ["a Git LFS pointer"] = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n",
      ["a git-annex pointer"] = "/annex/objects/SHA256E-s9--0.glb\n",
      ["a web page"] = "\n\n<!DOCTYPE html>\n<html></html>",
      ["a ZIP archive"] = "PK\3\4\20\0",
      ["compressed with gzip"] = "\31\139\8\0",
      ["an FBX file"] = "Kaydara FBX Binary  \0",
      ["a Blender file"] = "BLENDER-v306",
    } do
      refuses(words, "this is " .. words, bytes)
    end
    refuses("JSON cut short", "this is neither GLB nor JSON", text:sub(1, -2))
    refuses("two documents", "more text follows", text .. text)
    refuses("runaway JSON", "its JSON is nested too deeply", ("["):rep(1000000))
    refuses("oversized JSON", "its JSON is over the limit of 128 MiB", text, huge)
    refuses("oversized JSON in a GLB", "its JSON is over the limit", huge_glb, huge + 20)
    refuses("JSON that is no object", "the document is an array of 1", "[1]")
    refuses("half a GLB header", "the GLB header is cut short", glb:sub(1, 10))
    refuses("a GLB cut short", "the file is cut short", glb:sub(1, -2))
    refuses("a chunk longer than its GLB", "the file is cut short", huge_glb)
    refuses("GLB version 1", "this is GLB version 1", "glTF\1" .. glb:sub(6))
    refuses("a GLB without JSON", "the first GLB chunk", (glb:gsub("JSON", "DATA")))
    refuses("infinity", "accessors[0].max[0] is inf", (text:gsub("%[1,1,1", "[1e999,1,1")))

    local function node(members)
      members.mesh = members.mesh or 0
      return { nodes = { members } }
    end
    local row_major = { 1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 }
    local vast = { 1e20, 1, 1 }
    for words, changes in pairs {
      ["asset is missing"] = { asset = false },
      ['asset.version is "1.0"'] = { asset = { version = "1.0" } },
      ['extensionsRequired[0] is "ACME_warp"'] = { extensionsRequired = { "ACME_warp" } },
      ["the document has no scene"] = { scenes = false },
      ["scene is 1, but must be an index into the 1 scenes"] = { scene = 1 },
      ["its scene has no mesh"] = { nodes = { { name = "empty" } } },
      ["nodes[0] is null"] = { nodes = { json.null } },
      ["nodes[0] is its own ancestor"] = { nodes = { { children = { 1 } }, { children = { 0 } } } },
      ["nodes[1] is in the scene twice"] = { nodes = { { children = { 1, 1 } }, { mesh = 0 } } },
      ["nodes[1000] is nested past the limit of 1000"] = { nodes = chain(1001) },
      ["nodes[0].mesh is 0.5"] = node { mesh = 0.5 },
      ['nodes[0].mesh is "0"'] = node { mesh = "0" },
      ["nodes[0].children is 1"] = node { children = 1 },
      ["nodes[0].scale is an array of 2"] = node { scale = { 1, 1 } },
      ["nodes[0].scale[1] is null"] = node { scale = { 1, json.null, 1 } },
      ["nodes[0] cannot be used"] = node { rotation = { 0, 0, 0, 0 } },
      ["nodes[0] cannot be used: mat4.trs: position"] = node { translation = { 1e31, 0, 0 } },
      ["nodes[1] is moved or scaled past the limit"] = {
        nodes = { { children = { 1 }, scale = vast }, { mesh = 0, scale = vast } },
      },
      ["nodes[0] has both a matrix and"] = node { matrix = row_major, scale = { 1, 1, 1 } },
      ["nodes[0].matrix must be column-major"] = node { matrix = row_major },
      ["meshes[0].primitives is missing"] = { meshes = { { name = "bare" } } },
      ["accessors[0].min is missing"] = { accessors = { { max = { 1, 1, 1 } } } },
      ["nodes[0] has a mesh that reaches past the limit"] = {
        accessors = { { min = { 0, -1e308, 0 }, max = { 1, 1, 1 } } },
      },
      ["accessors[0] has a min above"] = {
        accessors = { { min = { 0, 2, 0 }, max = { 1, 1, 1 } } },
      },
    } do
      refuses("a document, saying: " .. words, words, sample.document(changes))
    end

    local roots = {}
    for i = 1, 1001 do
      roots[i] = i - 1
    end
    local crowd = sample.document {
      scenes = { { nodes = roots } },
      nodes = repeated({ mesh = 0 }, #roots),
      meshes = { { primitives = repeated({ attributes = { POSITION = 0 } }, 1000) } },
    }
    refuses("too many objects", "its scene has 1001000 primitives, over the limit", crowd)
  end)
end)
