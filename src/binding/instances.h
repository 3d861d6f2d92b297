#pragma once

#include "binding/support/convention.h"
#include "binding/support/source.h"

typedef struct {
    LuaSource source;
    Instances instances;
    Convention convention;
} LuaInstances;

extern const Type CULL_INSTANCES;

// instances_cull.c

extern const SourceType CULL_INSTANCES_SOURCE;
extern const luaL_Reg CULL_INSTANCES_QUERIES[];

// The slot of an index from 1. `instances` is an absolute index.
uint32_t cull_read_instance(int instances, Argument index);

// cells.c

extern const Type CULL_CELLS;

int cull_instances_method_partition(lua_State *L);

// draws.c

// The Lua values of an object that returns draws; its own come after.
enum { DRAWS_SHOWN = 1, DRAWS_SPARE, DRAWS_VALUES = DRAWS_SPARE };

// For the new object on top.
void cull_draws_open(lua_State *L);

// Pushes the count and the array of the open object at index 1, and returns 2.
int cull_push_draws(lua_State *L, size_t records, const Draws *draws);
