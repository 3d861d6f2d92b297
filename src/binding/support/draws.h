// The array of draws that a cull returns. Its tables are kept when it shrinks, so a steady frame
// makes none.
#pragma once

#include "binding/support/object.h"
#include "core/pipeline/context.h"

// The first Lua values of an object that returns draws; its own come after.
enum { DRAWS_SHOWN = 1, DRAWS_SPARE, DRAWS_VALUES = DRAWS_SPARE };

// For the new object on top.
void cull_draws_open(lua_State *L);

// Pushes the count and the array of the open object at index 1, and returns 2. A draw with no level
// has no geometry either.
int cull_push_draws(lua_State *L, size_t records, const Draws *draws);
