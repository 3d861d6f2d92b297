// Lists that are returned in a table. Tables are named by absolute index.
#pragma once

#include "binding/support/object.h"

// Makes the argument a table to fill: the user's, or a new one in place of nil.
void cull_read_out(Argument out);

// Sets what the table still holds after `count` to nil.
void cull_end_list(lua_State *L, int table, size_t count);

// Fills a list with `ids`, each plus `base`.
void cull_write_ids(lua_State *L, int table, const uint32_t *ids, size_t count, uint32_t base);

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
void cull_set_numbers(lua_State *L, const char *key, const double *numbers, size_t count);
