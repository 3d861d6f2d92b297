-- Reads what culling needs from a glTF 2.0 file: a box and a matrix for each primitive, and a
-- camera. All of that is in the JSON, so buffers and images need not be there.

local Field = require "examples.support.gltf.field"
local camera = require "examples.support.gltf.camera"
local cull = require "cull"
local file = require "examples.support.gltf.file"
local mesh = require "examples.support.gltf.mesh"
local nodes = require "examples.support.gltf.nodes"

local MAX_OBJECTS = 1000000
local MAX_REACH = 1e24 -- leaves room for a flight and lamps within what the library accepts
local IDENTITY = cull.mat4.trs({ 0, 0, 0 })

-- Patterns of the extensions that leave accessor bounds and node transforms their meaning.
local HARMLESS_EXTENSIONS = {
  "^KHR_mesh_quantization$",
  "^KHR_draco_mesh_compression$",
  "^%u+_meshopt_compression$",
  "^%u+_lights_",
  "^%u+_materials_",
  "^%u+_texture_",
}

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

---@param node gltf.Field
local function check_not_instanced(node)
  local extensions = node:find("extensions")
  if extensions and extensions:find("EXT_mesh_gpu_instancing") then
    node:refuse("keeps its instances in binary data; export without EXT_mesh_gpu_instancing")
  end
end

---Counts before any object is made, since a small file can repeat a large mesh without end.
---@param placements gltf.Placement[]
---@return {placement: gltf.Placement, mesh: gltf.Field, boxes: cull.Aabb[]}[]
local function drawn_meshes(placements)
  local drawn, boxes_of, count = {}, {}, 0
  for _, placement in ipairs(placements) do
    local reference = placement.node:find("mesh")
    if reference then
      check_not_instanced(placement.node)
      local field = reference:follow("meshes")
      local boxes = boxes_of[field.value] or mesh.bounds(field)
      boxes_of[field.value], count = boxes, count + #boxes
      drawn[#drawn + 1] = { placement = placement, mesh = field, boxes = boxes }
    end
  end
  if count == 0 then
    error("its scene has no mesh with positions, so there is nothing to cull", 0)
  elseif count > MAX_OBJECTS then
    error(("its scene has %d primitives, over the limit of %d"):format(count, MAX_OBJECTS), 0)
  end
  return drawn
end

---@param node gltf.Field
---@param world_box cull.Aabb
local function check_in_reach(node, world_box)
  if math.max(-math.min(world_box:min()), world_box:max()) > MAX_REACH then
    node:refuse(("has a mesh that reaches past the limit of %g"):format(MAX_REACH))
  end
end

---@param field gltf.Field a node or a mesh
---@return string?
local function name_of(field)
  local name = field:find("name")
  return name and name:string() ~= "" and name:string():sub(1, 200) or nil
end

---@param placements gltf.Placement[]
---@return examples.Object[]
local function read_objects(placements)
  local objects, world_box = {}, cull.Aabb.empty()
  for _, drawn in ipairs(drawn_meshes(placements)) do
    local node, index = drawn.placement.node, drawn.placement.index
    local label = name_of(node) or name_of(drawn.mesh) or "mesh"
    -- Names repeat in glTF, and a scene's items must not.
    local format = #drawn.boxes == 1 and "%s (node %d)" or "%s (node %d, part %d)"
    -- Joints place a skinned mesh, not its node.
    local transform = node:find("skin") and IDENTITY or drawn.placement.world
    for part, bounds in ipairs(drawn.boxes) do
      check_in_reach(node, bounds:transformed(transform, world_box))
      objects[#objects + 1] =
        { name = format:format(label, index, part), bounds = bounds, transform = transform }
    end
  end
  return objects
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
---@return {objects: examples.Object[], camera: gltf.Camera?}
local function read(path)
  local document = Field.document(file.read(path))
  check_compatible(document)
  local placements = nodes.place(default_scene(document))
  return { objects = read_objects(placements), camera = first_camera(placements) }
end

---Raises `path: cause` for a file that it cannot use.
---@param path string a .gltf or .glb file, told apart by content
---@return {objects: examples.Object[], camera: gltf.Camera?}
function gltf.read(path)
  local ok, result = pcall(read, path)
  if not ok then
    error(("%s: %s"):format(path, result), 0)
  end
  return result
end

return gltf
