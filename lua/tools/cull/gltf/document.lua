-- A GLB that is being written: its JSON, and the binary chunk.

local binary = require "cull.gltf.binary"
local cull = require "cull"
local json = require "dkjson"
local limits = require "cull.gltf.limits"

local FLOAT, UINT = 5126, 5125

---dkjson writes 14 digits, and a double needs up to 17.
local Exact = {}

function Exact.__tojson(self)
  return (("%.17g"):format(self[1]):gsub(",", ".")) -- whatever the game's locale
end

---@class gltf.Document
---@field json table
---@field private chunks string[]
---@field private size integer of the chunks
local Document = {}
Document.__index = Document

---@return gltf.Document
function Document.new()
  local asset = { version = "2.0", generator = "cull-tools " .. cull._VERSION }
  return setmetatable({ json = { asset = asset }, chunks = {}, size = 0 }, Document)
end

---@param number number
---@return any # that is written with no loss
function Document.exact(number)
  if math.abs(number) == math.huge then
    return number > 0 and "inf" or "-inf"
  end
  return tonumber(tostring(number)) == number and number or setmetatable({ number }, Exact)
end

---@param collection string
---@param value table
---@return integer # its index, from 0
function Document:add(collection, value)
  local list = self.json[collection] or {}
  self.json[collection], list[#list + 1] = list, value
  return #list - 1
end

---@param bytes string of values that are four bytes each
---@return integer
function Document:add_view(bytes)
  local view = { buffer = 0, byteOffset = self.size, byteLength = #bytes }
  self.chunks[#self.chunks + 1], self.size = bytes, self.size + #bytes
  return self:add("bufferViews", view)
end

---@param bytes string of float32
---@param width 3|4
---@return integer accessor
function Document:add_vectors(bytes, width)
  local count = math.floor(#bytes / (4 * width))
  local view = self:add_view(bytes)
  local accessor =
    { bufferView = view, componentType = FLOAT, type = "VEC" .. width, count = count }
  return self:add("accessors", accessor)
end

---@param vertices cull.Buffer of float32
---@param indices cull.Buffer of uint32
---@param is_double_sided boolean
---@return integer mesh
function Document:add_mesh(vertices, indices, is_double_sided)
  local box, positions = cull.Aabb.from_points(vertices), self:add_vectors(vertices:string(), 3)
  local accessor = self.json.accessors[positions + 1]
  accessor.min, accessor.max = { box:min() }, { box:max() }
  for axis = 1, 3 do
    accessor.min[axis] = Document.exact(accessor.min[axis])
    accessor.max[axis] = Document.exact(accessor.max[axis])
  end
  local elements = self:add("accessors", {
    bufferView = self:add_view(indices:string()),
    componentType = UINT,
    type = "SCALAR",
    count = math.floor(indices:size() / 4),
  })
  local matte = { metallicFactor = 0 }
  self.json.materials = {
    { pbrMetallicRoughness = matte },
    { pbrMetallicRoughness = matte, doubleSided = true },
  }
  local primitive = { attributes = { POSITION = positions }, indices = elements }
  primitive.material = is_double_sided and 1 or 0
  return self:add("meshes", { primitives = { primitive } })
end

---@return string[] # the file, in pieces; raises if a reader would refuse its size
function Document:pieces()
  self.json.buffers = self.size > 0 and { { byteLength = self.size } } or nil
  local text = json.encode(self.json)
  if #text > limits.JSON_MIB * 2 ^ 20 or self.size > limits.BINARY_GIB * 2 ^ 30 then
    local complaint = "it would be over the limit of %d MiB of JSON or %d GiB of geometry"
    error(complaint:format(limits.JSON_MIB, limits.BINARY_GIB), 0)
  end
  local padding = (" "):rep(-#text % 4)
  local chunk_header = self.size > 0 and binary.pack("<I4c4", self.size, "BIN\0") or ""
  local length = #text + #padding
  local total = 20 + length + #chunk_header + self.size
  local header = binary.pack("<c4I4I4I4c4", "glTF", 2, total, length, "JSON")
  local pieces = { header, text, padding, chunk_header }
  for _, chunk in ipairs(self.chunks) do
    pieces[#pieces + 1] = chunk
  end
  return pieces
end

return Document
