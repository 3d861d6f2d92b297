// Lua 5.4's C API, as far as the binding uses it, on LuaJIT and on Lua 5.1 to 5.5.
#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

#if LUA_VERSION_NUM < 504
#define lua_newuserdatauv(L, size, values) lua_newuserdata(L, size)
#endif

// Only what Lua 5.1 has, so that one build serves it and every LuaJIT.
#if LUA_VERSION_NUM == 501

#define lua_rawlen lua_objlen
#define lua_getuservalue lua_getfenv // always a table
#define lua_setuservalue lua_setfenv

// 1 or 0; or -1 from Lua 5.1, which cannot tell.
static inline int ask_if_collector_runs(lua_State *L) {
    enum { LUAJIT_GCISRUNNING = 9 };
    return lua_gc(L, LUAJIT_GCISRUNNING, 0);
}

// Pushes `#table`.
static inline void push_length(lua_State *L, int table) {
    if (!luaL_callmeta(L, table, "__len")) {
        lua_pushnumber(L, (lua_Number)lua_objlen(L, table));
    }
}

static inline int load_chunk(lua_State *L, lua_Reader reader, void *data, const char *name) {
    return lua_load(L, reader, data, name);
}

// LuaJIT keeps it in the registry, even before `package` is open. Lua 5.1 has it only there.
static inline void push_preload_table(lua_State *L) {
    lua_getglobal(L, "package");
    bool is_open = lua_istable(L, -1);
    lua_pop(L, 1);
    luaL_findtable(L, is_open ? LUA_GLOBALSINDEX : LUA_REGISTRYINDEX,
                   is_open ? "package.preload" : "_PRELOAD", 0);
}

#else

static inline int ask_if_collector_runs(lua_State *L) {
    return lua_gc(L, LUA_GCISRUNNING, 0) == 1;
}

static inline void push_length(lua_State *L, int table) {
    lua_len(L, table);
}

static inline int load_chunk(lua_State *L, lua_Reader reader, void *data, const char *name) {
    return lua_load(L, reader, data, name, "t");
}

static inline void push_preload_table(lua_State *L) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, "_PRELOAD");
}

#endif

// Before Lua 5.3, every number is a double.
#if LUA_VERSION_NUM < 503

static inline int raw_element(lua_State *L, int table, size_t position) {
    lua_rawgeti(L, table, (int)position);
    return lua_type(L, -1);
}

static inline int raw_field(lua_State *L, int table) {
    lua_rawget(L, table);
    return lua_type(L, -1);
}

static inline void set_raw_element(lua_State *L, int table, size_t position) {
    lua_rawseti(L, table, (int)position);
}

static inline void set_plain_element(lua_State *L, int table, size_t position) {
    lua_rawseti(L, table, (int)position);
}

static inline void push_integer(lua_State *L, int64_t value) {
    lua_pushnumber(L, (lua_Number)value);
}

static inline bool to_integer(lua_State *L, int index, int64_t *value) {
    lua_Number number = lua_tonumber(L, index);
    *value = number >= -0x1p63 && number < 0x1p63 ? (int64_t)number : 0;
    return lua_type(L, index) == LUA_TNUMBER && (lua_Number)*value == number;
}

#else

#define CAN_YIELD_ACROSS_C

static inline int raw_element(lua_State *L, int table, size_t position) {
    return lua_rawgeti(L, table, (lua_Integer)position);
}

static inline int raw_field(lua_State *L, int table) {
    return lua_rawget(L, table);
}

static inline void set_raw_element(lua_State *L, int table, size_t position) {
    lua_rawseti(L, table, (lua_Integer)position);
}

// For a table with no metatable. Unlike the raw call, this one overwrites an element in line.
static inline void set_plain_element(lua_State *L, int table, size_t position) {
    lua_seti(L, table, (lua_Integer)position);
}

static inline void push_integer(lua_State *L, int64_t value) {
    lua_pushinteger(L, value);
}

static inline bool to_integer(lua_State *L, int index, int64_t *value) {
    int is_integer = 0;
    *value = lua_tointegerx(L, index, &is_integer);
    return is_integer && lua_type(L, index) == LUA_TNUMBER;
}

#endif
