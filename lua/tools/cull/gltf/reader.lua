-- Reads what culling needs from a glTF 2.0 file: a box, a matrix and triangles for each primitive,
-- and the cameras. Boxes and matrices are in the JSON, so a file can be used without its buffers.

local Accessor = require "cull.gltf.accessor"
local Buffers = require "cull.gltf.buffers"
local Field = require "cull.gltf.field"
local file = require "cull.gltf.file"
local nodes = require "cull.gltf.nodes"
local objects = require "cull.gltf.objects"
local read_camera = require "cull.gltf.camera"
local snapshot = require "cull.gltf.snapshot"

-- Patterns of the extensions that are read, or that leave bounds and transforms their meaning.
local KNOWN_EXTENSIONS = {
  "^KHR_mesh_quantization$",
  "^KHR_draco_mesh_compression$",
  "^KHR_node_visibility$",
  "^%u+_meshopt_compression$",
  "^%u+_mesh_gpu_instancing$",
  "^%u+_lights_",
  "^%u+_materials_",
  "^%u+_texture_",
}

---@class gltf.Content
---@field objects gltf.Object[]
---@field cameras tools.Camera[]
---@field notes string[] what could not be read, and why

local reader = {}

---@param name string
---@return boolean
local function is_known(name)
  for _, pattern in ipairs(KNOWN_EXTENSIONS) do
    if name:find(pattern) then
      return true
    end
  end
  return false
end

---@param document gltf.Field
local function check_compatible(document)
  local asset = document:get("asset")
  local version, least = asset:get("version"), asset:get("minVersion")
  version:expect(version:string():find("^2%.%d+$"), '"2.0"')
  least:expect(least.value == nil or least.value == "2.0", '"2.0"; export it as glTF 2.0')
  for _, extension in ipairs(document:get("extensionsRequired"):elements()) do
    extension:expect(is_known(extension:string()), "an extension that this reader knows")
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

---A level is worth culling without its cameras, so a bad one is only noted.
---@param placements gltf.Placement[]
---@param notes string[]
---@return tools.Camera[]
local function read_cameras(placements, notes)
  local cameras, problems = {}, {}
  for _, placement in ipairs(placements) do
    local reference = placement.node:find("camera")
    if reference then
      local is_read, result = pcall(read_camera, reference, placement.world)
      table.insert(is_read and cameras or problems, result)
    end
  end
  if problems[1] then
    local noun = #problems == 1 and "camera" or "cameras"
    notes[#notes + 1] = ("%d %s left out: %s"):format(#problems, noun, problems[1])
  end
  return cameras
end

---@param document gltf.Field
---@param buffers gltf.Buffers
---@return gltf.Content
local function read_content(document, buffers)
  local placements = nodes.place(default_scene(document))
  local list, notes = objects.read(placements, Accessor.reader(buffers))
  return { objects = list, cameras = read_cameras(placements, notes), notes = notes }
end

---@param document gltf.Field
---@param buffers gltf.Buffers
---@return tools.Blueprint
local function read_blueprint(document, buffers)
  if snapshot.is_one(document) then
    return snapshot.read(document, buffers)
  end
  local content, entries = read_content(document, buffers), {}
  for item, object in ipairs(content.objects) do
    entries[item] = {
      name = object.name,
      kind = "item",
      shape = object.triangles and object.triangles:mesh() or object.bounds,
      options = {
        transform = object.transform,
        occluder = object.occluder,
        visible = object.visible,
      },
    }
  end
  return { entries = entries, cameras = content.cameras, notes = content.notes }
end

---@param path string of a .gltf or .glb file, told apart by content
---@param read function
---@return any # raises `path: cause` for a file that cannot be used
local function open(path, read)
  local is_read, result = pcall(function()
    local json, binary_offset = file.read(path)
    local document = Field.document(json)
    check_compatible(document)
    return read(document, Buffers.new(path, binary_offset))
  end)
  if not is_read then
    error(("%s: %s"):format(path, result), 0)
  end
  return result
end

---The objects as the file has them, with their own vertices and indices.
---@param path string
---@return gltf.Content
function reader.read(path)
  return open(path, read_content)
end

---@param path string of a level or a snapshot
---@return tools.Blueprint
function reader.blueprint(path)
  return open(path, read_blueprint)
end

return reader
