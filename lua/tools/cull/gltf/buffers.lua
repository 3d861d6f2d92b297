-- The binary data of a glTF file: a GLB's own chunk, files beside it, and data URIs. Only the bytes
-- that are asked for are read. Data that is not to be had is no error: the caller gets the cause.

local file = require "cull.gltf.file"
local limits = require "cull.gltf.limits"

---@alias gltf.Source fun(offset: integer, length: integer): string

---@class gltf.Buffers
---@field private path string
---@field private binary_offset integer?
---@field private sources table<table, gltf.Source|string> by buffer; a string says why it has none
---@field private bytes_located integer
local Buffers = {}
Buffers.__index = Buffers

---@param path string of the document
---@param binary_offset integer? of a GLB's binary chunk
---@return gltf.Buffers
function Buffers.new(path, binary_offset)
  local buffers = { path = path, binary_offset = binary_offset, sources = {}, bytes_located = 0 }
  return setmetatable(buffers, Buffers)
end

---@param path string
---@param name string for messages
---@param start integer
---@param size integer
---@return gltf.Source|string
local function file_source(path, name, start, size)
  local handle = io.open(path, "rb")
  if not handle then
    return name .. " is missing or cannot be opened"
  end
  local available = handle:seek("end") or 0
  local first_bytes = handle:seek("set") and handle:read(20)
  handle:close()
  local stand_in = file.mistaken_for(first_bytes or "")
  if stand_in and available ~= size or not first_bytes or available < start + size then
    return name .. " is " .. (stand_in or "cut short")
  end
  return function(offset, length)
    local reader = assert(io.open(path, "rb"))
    reader:seek("set", start + offset)
    local data = reader:read(length) or ""
    reader:close()
    return data
  end
end

---@param uri string
---@param name string
---@param size integer
---@return gltf.Source|string
local function embedded_source(uri, name, size)
  local data = require("mime").unb64(uri:match("^data:[^,]*;base64,(.*)") or "", "==") or ""
  if #data < size then
    return name .. " is cut short, or not in base64"
  end
  return function(offset, length)
    return data:sub(offset + 1, offset + length)
  end
end

---@param uri string
---@return string
local function unescaped(uri)
  return (
    uri
      :gsub("%%(%x%x)", function(hex)
        return string.char(tonumber(hex, 16))
      end)
      :gsub("\\", "/")
  )
end

---@private
---@param buffer gltf.Field
---@return gltf.Source|string
function Buffers:open(buffer)
  local size, uri_field = buffer:get("byteLength"):size(), buffer:find("uri")
  if not uri_field then
    local is_chunk = self.binary_offset and buffer:path() == "buffers[0]"
    return is_chunk and file_source(self.path, "the binary chunk", self.binary_offset, size)
      or buffer:path() .. " has no data"
  end
  local uri = uri_field:string()
  if uri:find("^data:") then
    return embedded_source(uri, buffer:path(), size)
  end
  local relative = unescaped(uri)
  local name = relative:sub(1, 200):gsub("%c", "?")
  if relative:find("^%a[%w+.-]*:") or relative:find("^/") then
    return name .. " is not a relative path"
  end
  return file_source((self.path:match("^.*[/\\]") or "") .. relative, name, 0, size)
end

---@param user gltf.Field an accessor, or a part of a sparse one: it has `bufferView`, `byteOffset`
---@param length integer
---@return (fun(): string)? read, string? cause
function Buffers:locate(user, length)
  local view = user:get("bufferView"):follow("bufferViews")
  if view:extension("meshopt_compression") then
    return nil, file.compressed_with("meshopt")
  end
  local buffer = view:get("buffer"):follow("buffers")
  local source = self.sources[buffer.value] or self:open(buffer)
  self.sources[buffer.value] = source
  if type(source) == "string" then
    return nil, source
  end
  local offset, view_offset = user:get("byteOffset"):size(0), view:get("byteOffset"):size(0)
  local view_length = view:get("byteLength"):size()
  if view_offset + view_length > buffer:get("byteLength"):size() then
    view:refuse("reaches past the end of " .. buffer:path())
  elseif offset + length > view_length then
    user:refuse("reaches past the end of " .. view:path())
  end
  self.bytes_located = self.bytes_located + length
  if self.bytes_located > limits.BINARY_GIB * 2 ^ 30 then
    return nil, ("the geometry is over the limit of %d GiB"):format(limits.BINARY_GIB)
  end
  return function()
    return source(view_offset + offset, length)
  end
end

return Buffers
