// Lua 5.4's C API, as far as the binding uses it, on LuaJIT too.
#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

#if LUA_VERSION_NUM == 501

#define lua_rawlen lua_objlen
#define lua_newuserdatauv(L, size, values) lua_newuserdata(L, size)
#define lua_getuservalue lua_getfenv // always a table
#define lua_setuservalue lua_setfenv

static inline int raw_element(lua_State *L, int table, size_t position) {
    lua_rawgeti(L, table, (int)position);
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

// Pushes `#table`.
static inline void push_length(lua_State *L, int table) {
    if (!luaL_callmeta(L, table, "__len")) {
        lua_pushnumber(L, (lua_Number)lua_objlen(L, table));
    }
}

#else

#define CAN_YIELD_ACROSS_C

static inline int raw_element(lua_State *L, int table, size_t position) {
    return lua_rawgeti(L, table, (lua_Integer)position);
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

static inline void push_length(lua_State *L, int table) {
    lua_len(L, table);
}

#endif
