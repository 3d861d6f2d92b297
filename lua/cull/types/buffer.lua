---@meta

---@class cull.BufferConstructors
local constructors = {}

---A buffer that owns its memory and grows as needed.
---@param bytes? integer Default 0.
---@return cull.Buffer
function constructors.new(bytes) end

---A buffer that owns a copy of the string's bytes.
---@param bytes string
---@return cull.Buffer
function constructors.from_string(bytes) end

---A buffer in the host's memory. It never grows, and a wrong pointer or size can crash.
---@param pointer lightuserdata|any On LuaJIT, also an FFI pointer or array, which is kept alive.
---@param bytes integer
---@param owner? any Kept alive as long as the buffer.
---@return cull.Buffer
function constructors.wrap(pointer, bytes, owner) end

---Bytes that pass between the library and the host without becoming Lua values.
---@class cull.Buffer: userdata
local Buffer = {}

---The bytes in use: as created, or as last written.
---@return integer
function Buffer:size() end

---The first byte's address. It may change when the buffer grows.
---@return lightuserdata
function Buffer:pointer() end

---A copy of the bytes in use.
---@return string
function Buffer:string() end

---Frees the buffer's memory, or lets go of its owner. Any later use is an error.
function Buffer:close() end
