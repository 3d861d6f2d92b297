-- Reads the JSON document of a .gltf or .glb file. Binary data is only located.

local binary = require "cull.gltf.binary"
local json = require "dkjson"
local limits = require "cull.gltf.limits"

local GLB_HEADER_BYTES = 20 -- the file's header and its first chunk's
local CHUNK_HEADER_BYTES = 8

local OTHER_FILES = {
  ["^version https://git"] = "a Git LFS pointer, not the file itself; run `git lfs pull`",
  ["^/annex/objects/"] = "a git-annex pointer, not the file itself; run `git annex get`",
  ["^%s*<[!hH][dDtT][oOmM][cClL]"] = "a web page, not the file itself; download the raw file",
  ["^PK\3\4"] = "a ZIP archive; unpack it",
  ["^\31\139\8"] = "compressed with gzip; unpack it",
  ["^Kaydara FBX"] = "an FBX file; export it as glTF 2.0",
  ["^BLENDER"] = "a Blender file; export it as glTF 2.0",
}

local file = {}

---@param format string
local function refuse(format, ...)
  error(format:format(...), 0)
end

---@param start string a file's first bytes
---@return string? # what the file is, if it is one that is often taken for a model
function file.mistaken_for(start)
  for pattern, what in pairs(OTHER_FILES) do
    if start:find(pattern) then
      return what
    end
  end
end

---@param method string
---@return string # why triangles cannot be read, and the remedy
function file.compressed_with(method)
  local command = "npx @gltf-transform/cli copy LEVEL unpacked.glb"
  return ("the data is compressed with %s; unpack it with `%s`"):format(method, command)
end

---@param header string
---@param size integer of the whole file
---@return integer length of the JSON chunk
local function glb_json_length(header, size)
  if #header < GLB_HEADER_BYTES then
    refuse("the GLB header is cut short")
  end
  local version, declared_size, length = binary.unpack("<I4I4I4", header, 5)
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
---@return string text, integer? binary_offset
local function read_json(handle)
  local header, problem = handle:read(GLB_HEADER_BYTES)
  if not header then
    refuse("%s", problem or "the file is empty")
  elseif file.mistaken_for(header) then
    refuse("this is %s", file.mistaken_for(header))
  end
  local start, length = 0, handle:seek("end") or refuse("this is not a regular file")
  if header:sub(1, 4) == "glTF" then
    start, length = GLB_HEADER_BYTES, glb_json_length(header, length)
  end
  if length > limits.JSON_MIB * 2 ^ 20 then
    refuse(
      "its JSON is over the limit of %d MiB; export it as .glb, or with separate buffers",
      limits.JSON_MIB
    )
  end
  handle:seek("set", start)
  local text = handle:read(length) or ""
  local has_binary = (handle:read(CHUNK_HEADER_BYTES) or ""):sub(5) == "BIN\0"
  return text, has_binary and start + length + CHUNK_HEADER_BYTES or nil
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
---@return integer? binary_offset where the data of a GLB's binary chunk starts
function file.read(path)
  local handle, problem = io.open(path, "rb")
  if not handle then
    error(tostring(problem):sub(#path + #": " + 1), 0) -- the caller names the file
  end
  local ok, text, binary_offset = pcall(read_json, handle)
  handle:close()
  if not ok then
    error(text, 0)
  end
  return decode(text), binary_offset
end

return file
