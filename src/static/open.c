// The library with its Lua files inside it. They load each other with a `require` of their own, so
// a host needs no package library.
#include "binding/support/library.h"

#include <string.h>

typedef struct {
    const char *name;
    const char *chunk_name;
    const char *source;
} LuaModule;

// Written from lua/ by CMakeLists.txt or by rockspec/bundle. It defines LUA_MODULES.
#include "lua_modules.inc"

enum { MODULE_COUNT = sizeof LUA_MODULES / sizeof *LUA_MODULES };

int luaopen_cull_core(lua_State *L);

// The two pieces of a chunk. The first takes no line, so that errors give the file's own numbers.
typedef struct {
    const char *pieces[3];
    int next;
} Chunk;

static const char *read_piece(lua_State *L, void *data, size_t *size) {
    (void)L;
    Chunk *chunk = data;
    const char *piece = chunk->pieces[chunk->next];
    chunk->next += piece != NULL;
    *size = piece ? strlen(piece) : 0;
    return piece;
}

static void push_loader(lua_State *L, const char *name) {
    if (strcmp(name, "cull.core") == 0) {
        lua_pushcfunction(L, luaopen_cull_core);
        return;
    }
    for (const LuaModule *module = LUA_MODULES; module < LUA_MODULES + MODULE_COUNT; module++) {
        if (strcmp(name, module->name) == 0) {
            Chunk chunk = {{"local _, require = ...; ", module->source, NULL}, 0};
            if (load_chunk(L, read_piece, &chunk, module->chunk_name) != 0) {
                lua_error(L);
            }
            return;
        }
    }
    luaL_error(L, "cull has no module \"%s\"", name);
}

// Compiles a module only when it is required: most games never load cull.debug. The registry keeps
// it under a key that is this copy of the library's alone.
static int require_module(lua_State *L) {
    enum { NAME = 1, KEY };
    const char *name = luaL_checkstring(L, NAME);
    lua_settop(L, NAME);
    lua_pushfstring(L, "%s %p", name, (const void *)LUA_MODULES);
    lua_pushvalue(L, KEY);
    lua_rawget(L, LUA_REGISTRYINDEX);
    if (lua_isnil(L, -1)) {
        push_loader(L, name);
        lua_pushvalue(L, NAME);
        lua_pushcfunction(L, require_module);
        lua_call(L, 2, 1);
        lua_pushvalue(L, KEY);
        lua_pushvalue(L, -2);
        lua_rawset(L, LUA_REGISTRYINDEX);
    }
    return 1;
}

static int open_module(lua_State *L, const char *name) {
    lua_pushcfunction(L, require_module);
    lua_pushstring(L, name);
    lua_call(L, 1, 1);
    return 1;
}

// Lua looks for the others in cull.so too, on `require "cull.debug"` or "cull.love".
EXPORTED int luaopen_cull(lua_State *L);
EXPORTED int luaopen_cull_debug(lua_State *L);
EXPORTED int luaopen_cull_love(lua_State *L);

int luaopen_cull(lua_State *L) {
    return open_module(L, "cull");
}

int luaopen_cull_debug(lua_State *L) {
    return open_module(L, "cull.debug");
}

int luaopen_cull_love(lua_State *L) {
    return open_module(L, "cull.love");
}

void cull_preload(lua_State *L) {
    luaL_checkstack(L, 4, "cull_preload");
    push_preload_table(L);
    lua_pushcfunction(L, luaopen_cull);
    lua_setfield(L, -2, "cull");
    lua_pushcfunction(L, luaopen_cull_debug);
    lua_setfield(L, -2, "cull.debug");
    lua_pushcfunction(L, luaopen_cull_love);
    lua_setfield(L, -2, "cull.love");
    lua_pop(L, 1);
}
