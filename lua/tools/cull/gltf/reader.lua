-- Reads what culling needs from a glTF 2.0 file: a box, a matrix and triangles for each primitive,
-- and a camera. Boxes and matrices are in the JSON, so a file can be used without its buffers.

local Accessor = require "cull.gltf.accessor"
local Buffers = require "cull.gltf.buffers"
local Field = require "cull.gltf.field"
local camera = require "cull.gltf.camera"
local file = require "cull.gltf.file"
local nodes = require "cull.gltf.nodes"
local objects = require "cull.gltf.objects"

-- Patterns of the extensions that leave accessor bounds and node transforms their meaning.
local HARMLESS_EXTENSIONS = {
  "^KHR_mesh_quantization$",
  "^KHR_draco_mesh_compression$",
  "^%u+_meshopt_compression$",
  "^%u+_mesh_gpu_instancing$",
  "^%u+_lights_",
  "^%u+_materials_",
  "^%u+_texture_",
}

---@class gltf.Content
---@field objects gltf.Object[]
---@field camera gltf.Camera?
---@field notes string[] what could not be read, and why

local gltf = {}

---@param name string
---@return boolean
local function is_harmless(name)
  for _, pattern in ipairs(HARMLESS_EXTENSIONS) do
    if name:find(pattern) then
      return true
    end
  end
  return false
end

---@param document gltf.Field
local function check_compatible(document)
  local version = document:get("asset"):get("version")
  version:expect(version:string():find("^2%.%d+$"), '"2.0"')
  for _, extension in ipairs(document:get("extensionsRequired"):elements()) do
    extension:expect(is_harmless(extension:string()), "an extension that this reader knows")
  end
end

---@param document gltf.Field
---@return gltf.Field
local function default_scene(document)
  local chosen = document:find("scene")
  local scene = chosen and chosen:follow("scenes") or document:get("scenes"):elements()[1]
  if not scene then
    document:refuse("has no scene")
  end
  return scene
end

---@param placements gltf.Placement[]
---@return gltf.Camera?
local function first_camera(placements)
  for _, placement in ipairs(placements) do
    local reference = placement.node:find("camera")
    if reference then
      return camera.read(reference:follow("cameras"), placement.world)
    end
  end
end

---@param path string
---@return gltf.Content
local function read(path)
  local json, binary_offset = file.read(path)
  local document = Field.document(json)
  check_compatible(document)
  local placements = nodes.place(default_scene(document))
  local list, notes = objects.read(placements, Accessor.reader(Buffers.new(path, binary_offset)))
  return { objects = list, camera = first_camera(placements), notes = notes }
end

---@param path string
---@return gltf.Content
local function read_with_meshes(path)
  local content = read(path)
  for _, object in ipairs(content.objects) do
    object.mesh = object.triangles and object.triangles:mesh()
  end
  return content
end

---@param reader fun(path: string): gltf.Content
---@return fun(path: string): gltf.Content # raises `path: cause` for a file that it cannot use
local function naming_the_file(reader)
  return function(path)
    local ok, result = pcall(reader, path)
    if not ok then
      error(("%s: %s"):format(path, result), 0)
    end
    return result
  end
end

-- Both take a .gltf or .glb file, told apart by content.
gltf.read = naming_the_file(read)
gltf.read_with_meshes = naming_the_file(read_with_meshes)

return gltf
