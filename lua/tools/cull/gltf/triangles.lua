-- The triangles of a glTF primitive.

local cull = require "cull"
local file = require "cull.gltf.file"
local limits = require "cull.gltf.limits"

local LIST, STRIP, FAN = 4, 5, 6

-- By mode, the corners of triangle `i` among the indices. Both count from 0.
local CORNERS = {
  [LIST] = function(i)
    return 3 * i, 3 * i + 1, 3 * i + 2
  end,
  [STRIP] = function(i)
    return i, i + 1 + i % 2, i + 2 - i % 2
  end,
  [FAN] = function(i)
    return i + 1, i + 2, 0
  end,
}

---@class gltf.Triangles
---@field count integer
---@field side "front"|"both" from which they are drawn
---@field private primitive gltf.Field
---@field private mode integer
---@field private positions gltf.Accessor
---@field private elements gltf.Accessor? the indices as stored
---@field private built cull.Mesh?
local Triangles = {}
Triangles.__index = Triangles

---@param primitive gltf.Field one with positions
---@param side "front"|"both"
---@param read gltf.Read
---@return gltf.Triangles? # nil without a cause for points and lines
---@return string? cause
function Triangles.read(primitive, side, read)
  local mode, reference = primitive:get("mode"):size(LIST), primitive:find("indices")
  if not CORNERS[mode] then
    return nil
  elseif primitive:extension("draco_mesh_compression") then
    return nil, file.compressed_with("Draco")
  end
  local positions, cause = read(primitive:get("attributes"):get("POSITION"), "VEC3")
  local elements
  if positions and reference then
    elements, cause = read(reference, "SCALAR")
  end
  if not positions or cause then
    return nil, cause
  elseif not (positions.source and (elements or positions).source) then
    return nil, "the file holds only sparse data for them"
  end
  local corners = (elements or positions).count
  local triangles = setmetatable({
    count = mode == LIST and math.floor(corners / 3) or corners - 2,
    side = side,
    primitive = primitive,
    mode = mode,
    positions = positions,
    elements = elements,
  }, Triangles)
  if triangles.count > limits.MESH_TRIANGLES then
    local complaint = "has %.0f triangles, over the limit of %d; split it"
    primitive:refuse(complaint:format(triangles.count, limits.MESH_TRIANGLES))
  end
  return triangles.count > 0 and triangles or nil
end

---Takes their bytes from the file, which is then no longer needed.
function Triangles:fetch()
  for _, accessor in ipairs { self.positions, self.elements } do
    accessor:fetch()
  end
end

---@return number[] # x, y and z of each vertex, in local space
function Triangles:vertices()
  return self.positions:numbers()
end

---@return integer[] # three for each triangle, from 1
function Triangles:indices()
  local indices, corners = {}, CORNERS[self.mode]
  local stored = self.elements and self.elements:numbers()
  for i = 0, self.count - 1 do
    local a, b, c = corners(i)
    if stored then
      a, b, c = stored[a + 1], stored[b + 1], stored[c + 1]
    end
    indices[3 * i + 1], indices[3 * i + 2], indices[3 * i + 3] = a + 1, b + 1, c + 1
  end
  return indices
end

---Some exporters give all primitives one list of vertices, which each must not pay for whole.
---@private
---@return number[] vertices, integer[] indices
function Triangles:own_vertices()
  local vertices, indices, renumbered = {}, self:indices(), {}
  for corner, index in ipairs(indices) do
    if index > self.positions.count then
      local complaint = "has the index %d, but there are %d vertices"
      self.primitive:refuse(complaint:format(index - 1, self.positions.count))
    elseif not renumbered[index] then
      self.positions:copy(index - 1, vertices, #vertices)
      renumbered[index] = math.floor(#vertices / 3)
    end
    indices[corner] = renumbered[index]
  end
  return vertices, indices
end

---What `Mesh.new` takes. The usual layouts go as they are stored, and never become Lua numbers.
---@return cull.Buffer|number[] vertices, cull.Buffer|integer[] indices, table options
function Triangles:arguments()
  local positions, elements, options = self.positions, self.elements, { side = self.side }
  local vertices, indices
  if positions.count > 3 * self.count + 2 then
    vertices, indices = self:own_vertices()
    return vertices, indices, options
  elseif positions.component.format == "<f" and not positions.sparse then
    -- The last vertex is stored without the rest of its stride.
    vertices = cull.Buffer.from_string(positions:bytes() .. ("\0"):rep(positions.stride - 12))
    options.stride = positions.stride
  end
  if elements and self.mode == LIST and not elements.sparse then
    local size = elements.component.size
    if size > 1 and elements.stride == size then
      indices = cull.Buffer.from_string(elements:bytes():sub(1, 3 * self.count * size))
      options.index_size = size
    end
  end
  return vertices or self:vertices(), indices or self:indices(), options
end

---Built on the first call. Its vertices may be numbered otherwise than `vertices()` has them.
---@return cull.Mesh
function Triangles:mesh()
  self.built = self.built or self.primitive:build(cull.Mesh.new, self:arguments())
  return self.built
end

return Triangles
