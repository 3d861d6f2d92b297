-- The latest release, which bench/run builds from git's history, and its own benchmarks.
-- Each copy of them has a `require` of its own, so that two builds of cull share one process.
local files = require "bench.support.files"

local TREE = files.built "release/"
local LIBRARY = (jit and "luajit" or "lua5.4") .. "/cull/core.so"

---@class bench.Copy
---@field require fun(name: string): any Gives `cull`, and the release's `bench.*` bound to it.

local searchpath = rawget(package, "searchpath")

local release = {}

---@param build "released"|"today's" Of cull.
---@param stand_in? fun(name: string): any A module to use in place of the release's, or nil.
---@return bench.Copy
function release.copy(build, stand_in)
  local is_released = build == "released"
  local path = ("@lua/?.lua;@lua/?/init.lua;"):gsub("@", is_released and TREE or "")
  local library = is_released and TREE .. files.built(LIBRARY) or files.built(LIBRARY)
  local loaded, globals = {}, {}
  for name, value in pairs(_G) do
    globals[name] = value
  end

  local function open(name)
    if name == "cull.core" then
      return assert(package.loadlib(library, "luaopen_cull_core"))()
    end
    local file = searchpath(name, path .. TREE .. "?.lua")
    return file and (assert(loadfile(file, "t", globals))(name) or true) or require(name)
  end

  function globals.require(name)
    loaded[name] = loaded[name] or stand_in and stand_in(name) or open(name)
    return loaded[name]
  end

  globals.require("bench.support.files").built = function(name)
    return TREE .. files.built(name)
  end
  return { require = globals.require }
end

return release
