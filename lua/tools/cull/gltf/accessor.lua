-- The values of a glTF accessor. They stay bytes until numbers are asked for.

local binary = require "cull.gltf.binary"

local unpack = table.unpack or unpack ---@diagnostic disable-line: deprecated

local WIDTHS = { SCALAR = 1, VEC3 = 3, VEC4 = 4, MAT4 = 16 }

---@class gltf.Component
---@field size integer
---@field format string for `string.unpack`
---@field one integer? the stored integer that stands for 1 when normalized
---@field is_index boolean?

---@type table<integer, gltf.Component>
local COMPONENTS = {
  [5120] = { size = 1, format = "<i1", one = 127 },
  [5121] = { size = 1, format = "<I1", one = 255, is_index = true },
  [5122] = { size = 2, format = "<i2", one = 32767 },
  [5123] = { size = 2, format = "<I2", one = 65535, is_index = true },
  [5125] = { size = 4, format = "<I4", is_index = true },
  [5126] = { size = 4, format = "<f" },
}

---@class gltf.Accessor
---@field data string
---@field count integer of elements
---@field width integer numbers in an element
---@field stride integer
---@field component gltf.Component
---@field one integer? if normalized
---@field sparse {indices: number[], values: gltf.Accessor}? elements that replace those in `data`
local Accessor = {}
Accessor.__index = Accessor

---@param field gltf.Field an accessor
---@return integer? # the stored integer that stands for 1, if it is normalized
function Accessor.one_of(field)
  if not field:get("normalized"):flag() then
    return nil
  end
  local component = field:get("componentType")
  local one = (COMPONENTS[component.value] or {}).one
  component:expect(one, "a byte or short type, since the accessor is normalized")
  return one
end

---@param field gltf.Field what has a `componentType`
---@param is_index boolean
---@return gltf.Component
local function component_of(field, is_index)
  local code = field:get("componentType")
  local component = COMPONENTS[code.value]
  code:expect(component, "a component type")
  code:expect(component.is_index or not is_index, "an unsigned integer type")
  return component
end

---@param field gltf.Field what has a `bufferView`
---@param buffers gltf.Buffers
---@param layout table `count`, `width`, `component` and `one`
---@return gltf.Accessor?, string? cause
local function load(field, buffers, layout)
  local size = layout.width * layout.component.size
  local stride = field:get("bufferView"):follow("bufferViews"):get("byteStride")
  layout.stride = stride:size(0) > 0 and stride:size() or size
  stride:expect(layout.stride >= size and layout.stride <= 252, ("from %d to 252"):format(size))
  local length = layout.count > 0 and (layout.count - 1) * layout.stride + size or 0
  local data, cause = buffers:read(field, length)
  layout.data = data
  return data and setmetatable(layout, Accessor), cause
end

---@param base gltf.Accessor
---@param sparse gltf.Field
---@param buffers gltf.Buffers
---@return gltf.Accessor?, string? cause
local function with_sparse(base, sparse, buffers)
  local count, places = sparse:get("count"):size(), sparse:get("indices")
  local indices, no_indices =
    load(places, buffers, { count = count, width = 1, component = component_of(places, true) })
  local layout = { count = count, width = base.width, component = base.component, one = base.one }
  local values, no_values = load(sparse:get("values"), buffers, layout)
  if not (indices and values) then
    return nil, no_indices or no_values
  end
  base.sparse = { indices = indices:numbers(), values = values }
  for _, index in ipairs(base.sparse.indices) do
    if index >= base.count then
      places:refuse(("holds %d, but there are %d elements"):format(index, base.count))
    end
  end
  return base
end

---@param field gltf.Field an accessor
---@param kind "SCALAR"|"VEC3"|"VEC4"|"MAT4" only indices are scalars
---@param buffers gltf.Buffers
---@return gltf.Accessor?, string? cause
local function read_accessor(field, kind, buffers)
  if not field:find("bufferView") then
    return nil, "the file holds no data for them"
  end
  field:get("type"):expect(field.value.type == kind, '"' .. kind .. '"')
  local accessor, cause = load(field, buffers, {
    count = field:get("count"):size(),
    width = WIDTHS[kind],
    component = component_of(field, kind == "SCALAR"),
    one = Accessor.one_of(field),
  })
  local sparse = field:find("sparse")
  if accessor and sparse then
    return with_sparse(accessor, sparse, buffers)
  end
  return accessor, cause
end

---@alias gltf.Read fun(reference: gltf.Field, kind: string): gltf.Accessor?, string?

---@param buffers gltf.Buffers
---@return gltf.Read # follows an index to its accessor, and reads each only once
function Accessor.reader(buffers)
  local known = {}
  return function(reference, kind)
    local field = reference:follow("accessors")
    local key = kind .. field:path()
    known[key] = known[key] or { read_accessor(field, kind, buffers) }
    return known[key][1], known[key][2]
  end
end

---@param index integer from 0
---@param out number[]
---@param at integer how many numbers of `out` to skip
---@private
function Accessor:copy(index, out, at)
  local data, format, size, one = self.data, self.component.format, self.component.size, self.one
  for i = 1, self.width do
    local value = binary.unpack(format, data, 1 + index * self.stride + (i - 1) * size)
    out[at + i] = one and math.max(value / one, -1) or value
  end
end

---@return number[] # of all the elements, flat
function Accessor:numbers()
  local numbers, width, sparse = {}, self.width, self.sparse
  for index = 0, self.count - 1 do
    self:copy(index, numbers, index * width)
  end
  if sparse then
    for i, index in ipairs(sparse.indices) do
      sparse.values:copy(i - 1, numbers, index * width)
    end
  end
  return numbers
end

---@return number[][]
function Accessor:elements()
  local elements, numbers, width = {}, self:numbers(), self.width
  for i = 1, self.count do
    elements[i] = { unpack(numbers, (i - 1) * width + 1, i * width) }
  end
  return elements
end

return Accessor
