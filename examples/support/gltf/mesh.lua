-- The bounds of a glTF mesh's primitives, from their accessors' `min` and `max`.

local cull = require "cull"

-- The stored integer that stands for 1, by component type.
local NORMALIZED_ONE = { [5120] = 127, [5121] = 255, [5122] = 32767, [5123] = 65535 }

local mesh = {}

---@param accessor gltf.Field
---@param key "min"|"max"
---@return number[]
local function corner(accessor, key)
  local point = accessor:get(key):numbers(3)
  local normalized = accessor:find("normalized")
  if normalized and normalized:expect(type(normalized.value) == "boolean", "true or false") then
    local component = accessor:get("componentType")
    local one = NORMALIZED_ONE[component.value]
    component:expect(one, "a byte or short type, since the accessor is normalized")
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

---Bounds that hold every blend of the morph targets, with weights from 0 to 1.
---@param position gltf.Field
---@param targets gltf.Field
---@return cull.Aabb
local function morphed_bounds(position, targets)
  local min, max = extent(position)
  for _, target in ipairs(targets:elements()) do
    local displacement = target:find("POSITION")
    if displacement then
      local low, high = extent(displacement)
      for axis = 1, 3 do
        min[axis] = min[axis] + math.min(low[axis], 0)
        max[axis] = max[axis] + math.max(high[axis], 0)
      end
    end
  end
  return cull.Aabb.from_min_max(min, max)
end

---@param field gltf.Field a mesh
---@return cull.Aabb[] # one for each primitive that has positions: the others are never drawn
function mesh.bounds(field)
  local primitives = field:get("primitives")
  primitives:expect(primitives.value ~= nil, "an array")
  local boxes = {}
  for _, primitive in ipairs(primitives:elements()) do
    local position = primitive:get("attributes"):find("POSITION")
    if position then
      boxes[#boxes + 1] = morphed_bounds(position, primitive:get("targets"))
    end
  end
  return boxes
end

return mesh
