-- Small glTF documents, and temporary files that hold them.
local json = require "dkjson"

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

function sample.uint32(value)
  local bytes = {}
  for i = 1, 4 do
    bytes[i] = string.char(math.floor(value / 256 ^ (i - 1)) % 256)
  end
  return table.concat(bytes)
end

function sample.glb(text)
  local uint32, padded = sample.uint32, text .. (" "):rep(-#text % 4)
  local chunks = uint32(#padded) .. "JSON" .. padded .. uint32(4) .. "BIN\0" .. "\255{\0\1"
  return "glTF" .. uint32(2) .. uint32(12 + #chunks) .. chunks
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
