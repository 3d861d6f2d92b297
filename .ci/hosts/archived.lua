-- Loads the bundle on Windows as from a game's archive, for a player whose name is not ASCII.
-- LÖVE for Windows is not at hand, so its file system is a stand-in. Run it in the save folder.
local function read(path)
  local file = io.open(path, "rb")
  return file and file:read "*a", file and file:close()
end

local saves, root = "../Игрок 一", "../"

rawset(_G, "love", {
  filesystem = {
    getRealDirectory = function()
      return "game.love"
    end,
    getSaveDirectory = function()
      return saves
    end,
    read = function(path)
      return (read(path) or read(root .. path))
    end,
    write = function(path, bytes)
      local file = assert(io.open(path, "wb"))
      return file:write(bytes) and file:close()
    end,
    remove = os.remove,
  },
})

package.path = root .. "?.lua;" .. root .. "?/init.lua"
print(require("libs.cull").simd())
