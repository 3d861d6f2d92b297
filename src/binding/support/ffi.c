#include "binding/support/ffi.h"

#include <string.h>

// Pushes `ffi[name](type, value)`, or without the type if that is NULL.
static void call_ffi(lua_State *L, const char *name, const char *type, int value) {
    lua_getfield(L, LUA_REGISTRYINDEX, "_LOADED");
    lua_getfield(L, -1, "ffi");
    lua_getfield(L, -1, name);
    if (type) {
        lua_pushstring(L, type);
    }
    lua_pushvalue(L, value);
    lua_call(L, type ? 2 : 1, 1);
}

static const char *text_of(lua_State *L, int index) {
    return luaL_callmeta(L, index, "__tostring") && lua_isstring(L, -1) ? lua_tostring(L, -1) : "";
}

bool cull_to_ffi_memory(lua_State *L, int index, FfiMemory *memory) {
    if (lua_type(L, index) != LUAJIT_CDATA) {
        return false;
    }
    int top = lua_gettop(L);
    call_ffi(L, "typeof", NULL, index);
    // As in "ctype<float [?]>", "ctype<float (*)[3]>" and, for a function, "ctype<void (*)()>".
    const char *type = text_of(L, lua_gettop(L));
    bool is_array = strstr(type, "]>") && !strstr(type, "*)") && !strstr(type, "*&)");
    bool is_pointer = strchr(type, '*') && !strstr(type, "()>");
    bool is_memory =
        (is_array || is_pointer) && strcmp(type, text_of(L, index)) != 0; // not a ctype
    if (is_memory) {
        call_ffi(L, "sizeof", NULL, index);
        memory->size = is_array && lua_isnumber(L, -1) ? (size_t)lua_tonumber(L, -1) : SIZE_MAX;
        call_ffi(L, "cast", "void *", index);
        is_memory = lua_type(L, -1) == LUAJIT_CDATA;
    }
    if (is_memory) {
        memcpy(&memory->bytes, lua_topointer(L, -1), sizeof memory->bytes); // where its value lies
    }
    lua_settop(L, top);
    return is_memory;
}
