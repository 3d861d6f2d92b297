// Lists that are returned in a table. Tables are named by absolute index.
#pragma once

#include "binding/support/object.h"

// Makes the argument a table to fill: the user's, or a new one in place of nil.
void cull_read_out(Argument out);

// The same for the table of distances that goes with `out`.
void cull_read_out_distances(lua_State *L, int index, int out);

// Sets what the table still holds after `count` to nil.
void cull_end_list(lua_State *L, int table, size_t count);

// A table being filled in a long loop.
typedef struct {
    lua_State *L;
    int table;
    bool is_plain;
} Filler;

static inline Filler filler_of(lua_State *L, int table) {
    bool has_metatable = lua_getmetatable(L, table);
    if (has_metatable) {
        lua_pop(L, 1);
    }
    return (Filler){L, table, !has_metatable};
}

// Pops a value into the element after `i` others. It runs no Lua code.
static inline void fill(Filler filler, size_t i) {
    if (filler.is_plain) {
        set_plain_element(filler.L, filler.table, i + 1);
    } else {
        set_raw_element(filler.L, filler.table, i + 1);
    }
}

// Pushes a new array.
void cull_push_numbers(lua_State *L, const double *numbers, size_t count);

void cull_write_numbers(lua_State *L, int table, const double *numbers, size_t count);

// Makes an element an array of numbers, reusing the table that is there.
void cull_write_tuple(lua_State *L, int table, size_t position, const double *numbers,
                      size_t count);

// Pushes the table and the count, and returns 2.
int cull_push_list(lua_State *L, int table, size_t count);

// Each sets a field of the table on top.
void cull_set_number(lua_State *L, const char *key, double value);
void cull_set_integer(lua_State *L, const char *key, int64_t value);
void cull_set_boolean(lua_State *L, const char *key, bool value);
void cull_set_string(lua_State *L, const char *key, const char *value);
