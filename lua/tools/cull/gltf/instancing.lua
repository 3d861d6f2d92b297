-- The copies that EXT_mesh_gpu_instancing makes of a node's mesh.

local mat4 = require("cull").mat4

local KINDS = { TRANSLATION = "VEC3", ROTATION = "VEC4", SCALE = "VEC3" }
local ORIGIN = { 0, 0, 0 }

local instancing = {}

---@param node gltf.Field
---@return gltf.Field? attributes
local function attributes_of(node)
  local extension = node:extension("mesh_gpu_instancing")
  return extension and extension:get("attributes")
end

---@param node gltf.Field
---@return integer? # nil for a node that is not instanced
function instancing.count(node)
  local attributes, count = attributes_of(node), nil
  if not attributes then
    return nil
  end
  for name in pairs(KINDS) do
    local reference = attributes:find(name)
    local length = reference and reference:follow("accessors"):get("count"):size()
    if length and count and length ~= count then
      attributes:refuse("has accessors of different lengths")
    end
    count = count or length
  end
  return count
end

---@param node gltf.Field
---@param world number[] the node's matrix
---@param read gltf.Read
---@return number[][] # a world matrix for each copy
function instancing.transforms(node, world, read)
  local attributes, columns, transforms = assert(attributes_of(node)), {}, {}
  for name, kind in pairs(KINDS) do
    local reference = attributes:find(name)
    if reference then
      local accessor, cause = read(reference, kind)
      if not accessor then
        node:refuse("has instances that cannot be placed: " .. cause)
      end
      columns[name] = accessor
    end
  end
  local function value(name, i)
    return columns[name] and columns[name]:element(i - 1)
  end
  for i = 1, instancing.count(node) do
    local position = value("TRANSLATION", i) or ORIGIN
    local own = attributes:build(mat4.trs, position, value("ROTATION", i), value("SCALE", i))
    transforms[i] = attributes:build(mat4.multiply, world, own)
  end
  return transforms
end

return instancing
