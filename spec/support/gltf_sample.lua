-- Small glTF documents, and temporary files that hold them.
local json = require "dkjson"
local packing = require "spec.support.packing"

local sample = {}

-- One node with a cube of half extent 1. `changes` replaces top-level members.
function sample.document(changes)
  local document = {
    asset = { version = "2.0" },
    scenes = { { nodes = { 0 } } },
    nodes = { { mesh = 0 } },
    meshes = { { primitives = { { attributes = { POSITION = 0 } } } } },
    accessors = { { componentType = 5126, min = { -1, -1, -1 }, max = { 1, 1, 1 } } },
  }
  for key, value in pairs(changes or {}) do
    document[key] = value or nil
  end
  return json.encode(document)
end

local function integer(value, size)
  local bytes = {}
  for i = 1, size do
    bytes[i] = string.char(math.floor(value / 256 ^ (i - 1)) % 256)
  end
  return table.concat(bytes)
end

function sample.uint32(value)
  return integer(value, 4)
end

function sample.glb(text, binary)
  local uint32, padded = sample.uint32, text .. (" "):rep(-#text % 4)
  binary = binary or "\255{\0\1"
  local chunks = uint32(#padded) .. "JSON" .. padded .. uint32(#binary) .. "BIN\0" .. binary
  return "glTF" .. uint32(2) .. uint32(12 + #chunks) .. chunks
end

local SIZES = { [5120] = 1, [5121] = 1, [5122] = 2, [5123] = 2, [5125] = 4, [5126] = 4 }
local TYPES = { "SCALAR", nil, "VEC3", "VEC4", [16] = "MAT4" }

local function pack(elements, component)
  local parts, size = {}, SIZES[component]
  for _, element in ipairs(elements) do
    for _, value in ipairs(type(element) == "table" and element or { element }) do
      parts[#parts + 1] = component == 5126 and packing.pack_floats { value }
        or integer(value, size)
    end
    parts[#parts + 1] = ("\255"):rep(elements.gap or 0)
  end
  return table.concat(parts):sub(1, -1 - (elements.gap or 0))
end

local function extreme(pick, points)
  local result = {}
  for _, point in ipairs(points) do
    for axis = 1, 3 do
      result[axis] = pick(result[axis] or point[axis], point[axis])
    end
  end
  return result
end

-- The members of a document that hold these arrays as its accessors, and its buffer's bytes. An
-- array has numbers or vectors, and may name its `component`, `normalized`, and a `gap` in bytes
-- between its elements.
function sample.data(arrays)
  local members, binary = { accessors = {}, bufferViews = {} }, "skip"
  for i, elements in ipairs(arrays) do
    local width = type(elements[1]) == "table" and #elements[1] or 1
    local component = elements.component or (width == 1 and 5123 or 5126)
    local bytes = "skip" .. pack(elements, component)
    members.bufferViews[i] = {
      buffer = 0,
      byteOffset = #binary,
      byteLength = #bytes,
      byteStride = elements.gap and width * SIZES[component] + elements.gap,
    }
    members.accessors[i] = {
      bufferView = i - 1,
      byteOffset = 4,
      componentType = component,
      normalized = elements.normalized,
      count = #elements,
      type = TYPES[width],
      min = width == 3 and extreme(math.min, elements) or nil,
      max = width == 3 and extreme(math.max, elements) or nil,
    }
    binary = binary .. bytes .. ("\0"):rep(-#bytes % 4)
  end
  members.buffers = { { byteLength = #binary } }
  return members, binary
end

-- A GLB with those arrays. `changes` replaces top-level members, and `edit` may change any.
function sample.binary(arrays, changes, edit)
  local members, binary = sample.data(arrays)
  for key, value in pairs(changes or {}) do
    members[key] = value
  end
  if edit then
    edit(members)
  end
  return sample.glb(sample.document(members), binary)
end

-- What use(path) returns. With `size`, a hole extends the file to that many bytes.
function sample.with_file(bytes, use, size)
  local path = os.tmpname()
  local file = assert(io.open(path, "wb"))
  assert(file:write(bytes))
  if size then
    assert(file:seek("set", size - 1) and file:write("\0"))
  end
  file:close()
  local ok, result = pcall(use, path)
  os.remove(path)
  if not ok then
    error(result, 0)
  end
  return result
end

return sample
