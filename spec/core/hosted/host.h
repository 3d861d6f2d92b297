// A Lua 5.4 state on a test's own heap. LUA_PATH and LUA_CPATH lead it to the module.
#pragma once

#include "support/check.h"
#include "support/heap.h"

#include <lauxlib.h>
#include <lualib.h>

static inline lua_State *host_open(Heap *heap) {
    lua_State *L = lua_newstate(heap_allocator, heap);
    CHECK(L);
    luaL_openlibs(L);
    return L;
}

// Leaves the script's results on the stack.
static inline void host_run(lua_State *L, const char *script) {
    if (luaL_dofile(L, script)) {
        check_failed(script, 0, lua_tostring(L, -1));
    }
}
