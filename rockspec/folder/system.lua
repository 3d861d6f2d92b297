-- Finds and loads a native library, which may be inside a game's archive.
local system = { load = package.loadlib }

local host = rawget(_G, "love") or rawget(_G, "lovr")
local game = host and host.filesystem
local rename = os.rename

-- Lua's own calls take a path in the ANSI code page, which cannot spell every player's name.
if game and jit.os == "Windows" then
  local ffi = require "ffi"
  local UTF8, REPLACE = 65001, 1
  ffi.cdef [[
    int cull_widen(int, int, const char *, int, wchar_t *, int) asm("MultiByteToWideChar");
    int cull_rename(const wchar_t *, const wchar_t *, int) asm("MoveFileExW");
    void *cull_load(const wchar_t *) asm("LoadLibraryW");
  ]]

  local function wide(path)
    local text = ffi.new("wchar_t[?]", #path + 1)
    ffi.C.cull_widen(UTF8, 0, (path:gsub("/", "\\")), -1, text, #path + 1)
    return text
  end

  rename = function(from, to)
    return ffi.C.cull_rename(wide(from), wide(to), REPLACE) ~= 0
  end

  -- Once it is loaded, Windows knows a library by its last name.
  system.load = function(path, entry)
    local is_loaded = ffi.C.cull_load(wide(path)) ~= nil
    return package.loadlib(is_loaded and path:match "[^/\\]*$" or path, entry)
  end
end

local function on_disk(path)
  local file = io.open(path, "rb")
  return file and file:close() and path or nil
end

local function checksum(bytes)
  local sum = 0
  for position = 1, #bytes do
    sum = (sum * 33 + bytes:byte(position)) % 2147483647
  end
  return sum
end

-- No system loads a library from an archive, so it gets a copy in the game's save folder. The copy
-- is whole before it takes its name, since another thread or process may be loading it.
local function unpacked(path)
  local bytes = assert(game.read(path))
  local name = ("cull-%08x-%s"):format(checksum(bytes), path:match "[^/]*$")
  if game.read(name) ~= bytes then
    local draft = ("%s.%p"):format(name, bytes)
    if not game.write(draft, bytes) then
      error("cull: cannot write to the save folder; give the game an identity first", 0)
    end
    if
      not rename(game.getSaveDirectory() .. "/" .. draft, game.getSaveDirectory() .. "/" .. name)
    then
      game.remove(draft)
    end
  end
  return game.getSaveDirectory() .. "/" .. name
end

---@param path string In the game's own files, or on the disk.
---@return string? path One that `system.load` takes.
function system.find(path)
  local root = game and game.getRealDirectory(path)
  if root then
    return on_disk(root .. "/" .. path) or unpacked(path)
  end
  return on_disk(path)
end

return system
