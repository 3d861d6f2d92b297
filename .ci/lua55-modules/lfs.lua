-- The part of LuaFileSystem that busted uses to find specs, through the shell.
local quoted = require("pl.utils").quote_arg

local lfs = {}

local function output_of(command)
  local pipe = assert(io.popen(command .. " 2>/dev/null"))
  local output = pipe:read("*a")
  pipe:close()
  return output
end

local function mode_reader(stat)
  local modes = { d = "directory", l = "link", ["-"] = "file" }
  return function(path, attribute)
    assert(attribute == "mode", "only a file's mode can be read")
    return modes[output_of(stat .. " --format=%A " .. quoted(path)):sub(1, 1)]
  end
end

lfs.attributes = mode_reader("stat --dereference")
lfs.symlinkattributes = mode_reader("stat")

function lfs.dir(path)
  return output_of("ls -a " .. quoted(path)):gmatch("[^\n]+")
end

function lfs.currentdir()
  return output_of("pwd"):match("[^\n]*")
end

function lfs.chdir(path)
  assert(path == ".", "the working directory cannot be changed")
  return true
end

return lfs
