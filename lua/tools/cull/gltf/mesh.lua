-- The primitives of a glTF mesh: their bounds, from their accessors' `min` and `max`, their
-- triangles, and whether those hide what is behind them.

local Accessor = require "cull.gltf.accessor"
local Triangles = require "cull.gltf.triangles"
local cull = require "cull"
local marks = require "cull.gltf.marks"

---@class gltf.Primitive
---@field field gltf.Field
---@field bounds cull.Aabb under the mesh's own morph weights
---@field opaque boolean
---@field mark boolean? of its mesh, or else of its material
---@field targets integer morph targets
---@field triangles gltf.Triangles? none if morph targets move them
---@field cause string? why its triangles could not be read

local mesh = {}

---@param accessor gltf.Field
---@param key "min"|"max"
---@return number[]
local function corner(accessor, key)
  local point, one = accessor:get(key):numbers(3), Accessor.one_of(accessor)
  if one then
    for axis = 1, 3 do
      point[axis] = math.max(point[axis] / one, -1)
    end
  end
  return point
end

---@param position gltf.Field an index of an accessor
---@return number[] min, number[] max
local function extent(position)
  local accessor = position:follow("accessors")
  local min, max = corner(accessor, "min"), corner(accessor, "max")
  if min[1] > max[1] or min[2] > max[2] or min[3] > max[3] then
    accessor:refuse("has a min above its max")
  end
  return min, max
end

---Bounds that hold every blend of the morph targets, with each weight from 0 to 1 and on to its
---default.
---@param primitive gltf.Field
---@param weights gltf.Field
---@return cull.Aabb
function mesh.bounds(primitive, weights)
  local min, max = extent(primitive:get("attributes"):get("POSITION"))
  for i, target in ipairs(primitive:get("targets"):elements()) do
    local displacement = target:find("POSITION")
    if displacement then
      local default = weights:element(i - 1)
      local weight = default and default:number() or 0
      local least, most = math.min(weight, 0), math.max(weight, 1)
      local low, high = extent(displacement)
      for axis = 1, 3 do
        min[axis] = min[axis] + math.min(most * low[axis], least * high[axis], 0)
        max[axis] = max[axis] + math.max(most * high[axis], least * low[axis], 0)
      end
    end
  end
  return primitive:build(cull.Aabb.from_min_max, min, max)
end

---@param primitive gltf.Field
---@return boolean
local function is_morphed(primitive)
  for _, target in ipairs(primitive:get("targets"):elements()) do
    if target:find("POSITION") then
      return true
    end
  end
  return false
end

---@param primitive gltf.Field
---@return boolean opaque, "front"|"both" side, boolean? mark
local function surface(primitive)
  local reference = primitive:find("material")
  if not reference then
    return true, "front"
  end
  local material = reference:follow("materials")
  local mode, glass = material:find("alphaMode"), material:extension("materials_transmission")
  local opaque = (not mode or mode:string() == "OPAQUE")
    and (not glass or (glass:get("transmissionFactor").value or 0) == 0)
  return opaque, material:get("doubleSided"):flag() and "both" or "front", marks.read(material)
end

---@param field gltf.Field a mesh
---@param read gltf.Read
---@return gltf.Primitive[] # those that have positions: the others are never drawn
function mesh.primitives(field, read)
  local list, primitives = field:get("primitives"), {}
  list:expect(list.value ~= nil, "an array")
  for _, primitive in ipairs(list:elements()) do
    if primitive:get("attributes"):find("POSITION") then
      local opaque, side, mark = surface(primitive)
      local entry = {
        field = primitive,
        bounds = mesh.bounds(primitive, field:get("weights")),
        opaque = opaque,
        mark = marks.nearest(marks.read(field), mark),
        targets = primitive:get("targets"):length(),
      }
      if not is_morphed(primitive) then
        entry.triangles, entry.cause = Triangles.read(primitive, side, read)
      end
      primitives[#primitives + 1] = entry
    end
  end
  return primitives
end

return mesh
