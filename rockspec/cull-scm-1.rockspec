rockspec_format = "3.0"
package = "cull"
version = "scm-1"

-- This file is for `luarocks make`, which builds the checkout and does not read the address.
-- rockspec/pack turns it into what `luarocks install` and `luarocks build` take.
source = { url = "git+file://." }

description = {
  summary = "Visibility culling for games: cameras, shadow lights and instances, on SIMD",
  detailed = [[
    Finds what a camera can see and what casts a shadow into each pass of a light, and never
    drops what can be seen. A C core behind a small API, for Lua 5.1 to 5.5 and LuaJIT.
  ]],
  license = "MIT",
}

-- LuaJIT counts as 5.1.
dependencies = { "lua >= 5.1, < 5.6" }

-- Headers only: libcglm-dev on Debian and Ubuntu.
external_dependencies = { CGLM = { header = "cglm/cglm.h" } }

build = {
  type = "cmake",
  variables = {
    CMAKE_BUILD_TYPE = "Release",
    CGLM_INCLUDE_DIR = "$(CGLM_INCDIR)",
    LUA_INCLUDE_DIR = "$(LUA_INCDIR)",
    CULL_LIBDIR = "$(LIBDIR)",
    CULL_LUADIR = "$(LUADIR)",
    CULL_DOCDIR = "$(PREFIX)",
  },
  platforms = { windows = { variables = { LUA_LIBRARY = "$(LUA_LIBDIR)/$(LUALIB)" } } },
}

-- LuaRocks runs a script with the Lua that it was asked for.
test = { type = "command", script = "rockspec/test.lua" }
