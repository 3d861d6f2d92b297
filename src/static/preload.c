#include "cull.h"

#include <lauxlib.h>
#include <lua.h>

typedef struct {
    const char *name;
    const char *chunk_name;
    const unsigned char *source;
    size_t size;
} LuaModule;

// Written by CMakeLists.txt from lua/. It defines LUA_MODULES.
#include "lua_modules.inc"

int luaopen_cull_core(lua_State *L);

// Compiles a module only when it is required: most games never load cull.debug.
static int open_lua_module(lua_State *L) {
    const LuaModule *module = lua_touserdata(L, lua_upvalueindex(1));
    if (luaL_loadbuffer(L, (const char *)module->source, module->size, module->chunk_name) != 0) {
        return lua_error(L);
    }
    lua_pushstring(L, module->name);
    lua_call(L, 1, 1);
    return 1;
}

static void push_preload_table(lua_State *L) {
#if LUA_VERSION_NUM == 501
    luaL_findtable(L, LUA_REGISTRYINDEX, "_PRELOAD", 0);
#else
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
#endif
}

void cull_preload(lua_State *L) {
    luaL_checkstack(L, 4, "cull_preload");
    push_preload_table(L);
    lua_pushcfunction(L, luaopen_cull_core);
    lua_setfield(L, -2, "cull.core");
    for (size_t i = 0; i < sizeof LUA_MODULES / sizeof *LUA_MODULES; i++) {
        lua_pushlightuserdata(L, (void *)&LUA_MODULES[i]);
        lua_pushcclosure(L, open_lua_module, 1);
        lua_setfield(L, -2, LUA_MODULES[i].name);
    }
    lua_pop(L, 1);
}
