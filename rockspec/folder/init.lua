-- cull, as a folder to copy into a game. This finds the library for the machine that it runs on.

local folder = (...):gsub("[./]init$", "")
local FILES = { Windows = "windows-%s.dll", OSX = "macos-%s.so", Linux = "linux-%s.so" }

-- A host that has cull.c linked in, as a web or phone build does, needs no file.
if package.preload.cull then
  return package.preload.cull "cull"
end

local function fail(problem)
  error(
    ("cull: %s. Compile the bundle's cull.c for this platform: see platforms.md"):format(problem),
    0
  )
end

if not jit then
  fail("this folder's libraries are for LuaJIT, and this is " .. _VERSION)
elseif not FILES[jit.os] then
  fail("this folder has no library for " .. jit.os)
end

local system = require(folder .. ".system")
local file = "native/" .. FILES[jit.os]:format(jit.arch)

-- Stripped bytecode does not know its path, and a `require` path may not start at the game's root.
local own_path = debug.getinfo(1, "S").source:match "^@(.-)[^/\\]*$"
local path = own_path and system.find(own_path .. file)
  or system.find(folder:gsub("%.", "/") .. "/" .. file)
if not path then
  fail(("the folder %s lacks %s"):format(folder, file))
end

local open, problem = system.load(path, "luaopen_cull")
if not open then
  fail(("%s does not load (%s)"):format(path, problem))
end
return open "cull"
