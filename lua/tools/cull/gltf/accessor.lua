-- The values of a glTF accessor. They stay in the file until they are asked for.

local binary = require "cull.gltf.binary"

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
---@field source (fun(): string)? without one, every number is 0
---@field private data string?
---@field count integer of elements
---@field width integer numbers in an element
---@field stride integer
---@field component gltf.Component
---@field one integer? if normalized
---@field sparse {places: table<integer, integer>, values: gltf.Accessor}? of other elements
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
  local source, cause = buffers:locate(field, length)
  layout.source = source
  return source and setmetatable(layout, Accessor), cause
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
  base.sparse = { places = {}, values = values }
  for place, index in ipairs(indices:numbers()) do
    if index >= base.count then
      places:refuse(("holds %d, but there are %d elements"):format(index, base.count))
    end
    base.sparse.places[index] = place - 1
  end
  return base
end

---@param field gltf.Field an accessor
---@param kind "SCALAR"|"VEC3"|"VEC4"|"MAT4" only indices are scalars
---@param buffers gltf.Buffers
---@return gltf.Accessor?, string? cause
local function read_accessor(field, kind, buffers)
  local is_stored, sparse = field:find("bufferView"), field:find("sparse")
  if not (is_stored or sparse) then
    return nil, "the file holds no data for them"
  end
  field:get("type"):expect(field.value.type == kind, '"' .. kind .. '"')
  local layout = {
    count = field:get("count"):size(),
    width = WIDTHS[kind],
    component = component_of(field, kind == "SCALAR"),
    one = Accessor.one_of(field),
  }
  local accessor, cause = setmetatable(layout, Accessor), nil ---@type gltf.Accessor?, string?
  if is_stored then
    accessor, cause = load(field, buffers, layout)
  end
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

---@return string
function Accessor:bytes()
  self.data = self.data or self.source()
  return self.data
end

function Accessor:fetch()
  if self.source then
    self:bytes()
  end
  if self.sparse then
    self.sparse.values:fetch()
  end
end

---@param index integer from 0
---@param out number[]
---@param at integer how many numbers of `out` to skip
---@return number[] out
function Accessor:copy(index, out, at)
  local place = self.sparse and self.sparse.places[index]
  if place then
    return self.sparse.values:copy(place, out, at)
  end
  local data, component, one = self.source and self:bytes(), self.component, self.one
  for i = 1, self.width do
    local offset = data and index * self.stride + (i - 1) * component.size
    local value = data and binary.unpack(component.format, data, offset + 1) or 0
    out[at + i] = one and math.max(value / one, -1) or value
  end
  return out
end

---@param index integer from 0
---@return number[]
function Accessor:element(index)
  return self:copy(index, {}, 0)
end

---@return number[] # of all the elements, flat
function Accessor:numbers()
  local numbers = {}
  for index = 0, self.count - 1 do
    self:copy(index, numbers, index * self.width)
  end
  return numbers
end

return Accessor
