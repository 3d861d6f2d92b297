#include "binding/support/list.h"

#include "binding/support/options.h"

void cull_read_out(Argument out) {
    lua_State *L = out.L;
    if (!is_given(out)) {
        lua_newtable(L);
        lua_replace(L, out.index);
        return;
    }
    if (!lua_istable(L, out.index)) {
        cull_refuse(out, "pass a table to fill, or nil");
    }
    cull_refuse_options_in(out);
}

void cull_read_out_distances(lua_State *L, int index, int out) {
    cull_read_out(argument(L, index, "out_distances"));
    if (lua_rawequal(L, out, index)) {
        cull_fail(L, "out and out_distances are the same table; pass one for each");
    }
}

void cull_end_list(lua_State *L, int table, size_t count) {
    while (raw_element(L, table, ++count) != LUA_TNIL) {
        lua_pushnil(L);
        set_raw_element(L, table, count);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

void cull_write_numbers(lua_State *L, int table, const double *numbers, size_t count) {
    Filler filler = filler_of(L, table);
    for (size_t i = 0; i < count; i++) {
        lua_pushnumber(L, numbers[i]);
        fill(filler, i);
    }
}

void cull_push_numbers(lua_State *L, const double *numbers, size_t count) {
    lua_createtable(L, (int)count, 0);
    cull_write_numbers(L, lua_gettop(L), numbers, count);
}

void cull_write_tuple(lua_State *L, int table, size_t position, const double *numbers,
                      size_t count) {
    if (raw_element(L, table, position) != LUA_TTABLE) {
        lua_pop(L, 1);
        lua_createtable(L, (int)count, 0);
    }
    cull_write_numbers(L, lua_gettop(L), numbers, count);
    cull_end_list(L, lua_gettop(L), count);
    set_raw_element(L, table, position);
}

int cull_push_list(lua_State *L, int table, size_t count) {
    lua_pushvalue(L, table);
    push_integer(L, (int64_t)count);
    return 2;
}

void cull_set_number(lua_State *L, const char *key, double value) {
    lua_pushnumber(L, value);
    lua_setfield(L, -2, key);
}

void cull_set_integer(lua_State *L, const char *key, int64_t value) {
    push_integer(L, value);
    lua_setfield(L, -2, key);
}

void cull_set_boolean(lua_State *L, const char *key, bool value) {
    lua_pushboolean(L, value);
    lua_setfield(L, -2, key);
}

void cull_set_string(lua_State *L, const char *key, const char *value) {
    lua_pushstring(L, value);
    lua_setfield(L, -2, key);
}
