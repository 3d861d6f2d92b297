-- Reads the JSON document of a .gltf or .glb file. Binary data is never loaded.

local json = require "dkjson"

local MAX_JSON_MIB = 128
local GLB_HEADER_BYTES = 20 -- the file's header and its first chunk's

local file = {}

---@param format string
local function refuse(format, ...)
  error(format:format(...), 0)
end

---@param bytes string
---@param offset integer from 0
---@return integer
local function uint32(bytes, offset)
  local a, b, c, d = bytes:byte(offset + 1, offset + 4)
  return a + 256 * (b + 256 * (c + 256 * d))
end

---@param header string
---@param size integer of the whole file
---@return integer length of the JSON chunk
local function glb_json_length(header, size)
  if #header < GLB_HEADER_BYTES then
    refuse("the GLB header is cut short")
  end
  local version, declared_size, length = uint32(header, 4), uint32(header, 8), uint32(header, 12)
  if version ~= 2 then
    refuse("this is GLB version %d; export it as glTF 2.0", version)
  elseif header:sub(17, 20) ~= "JSON" then
    refuse("the first GLB chunk is not JSON")
  end
  local needed = math.max(declared_size, GLB_HEADER_BYTES + length)
  if needed > size then
    refuse("the file is cut short: it has %d bytes and its header declares %d", size, needed)
  end
  return length
end

---@param handle file*
---@return string
local function read_json(handle)
  local header, problem = handle:read(GLB_HEADER_BYTES)
  if not header then
    refuse("%s", problem or "the file is empty")
  end
  local start, length = 0, handle:seek("end") or refuse("this is not a regular file")
  if header:sub(1, 4) == "glTF" then
    start, length = GLB_HEADER_BYTES, glb_json_length(header, length)
  end
  if length > MAX_JSON_MIB * 2 ^ 20 then
    refuse(
      "its JSON is over the limit of %d MiB; export it as .glb, or with separate buffers",
      MAX_JSON_MIB
    )
  end
  handle:seek("set", start)
  return handle:read(length) or ""
end

---@param text string
---@return any
local function decode(text)
  -- The decoder reports bad syntax by its results, and raises only when it runs out of room.
  local finished, document, stop, problem = pcall(json.decode, text, 1, json.null)
  if not finished then
    refuse("its JSON is nested too deeply, or too large for memory")
  elseif problem then
    refuse("this is neither GLB nor JSON in UTF-8: %s", problem)
  elseif text:find("[^%s%z]", stop) then
    refuse("more text follows the end of its JSON, at byte %d", stop)
  end
  return document
end

---@param path string
---@return any document
function file.read(path)
  local handle, problem = io.open(path, "rb")
  if not handle then
    error(tostring(problem):sub(#path + #": " + 1), 0) -- the caller names the file
  end
  local ok, text = pcall(read_json, handle)
  handle:close()
  if not ok then
    error(text, 0)
  end
  return decode(text)
end

return file
