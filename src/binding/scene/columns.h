// Lists that run beside a list of items: their levels, distances, sizes or fades.
#pragma once

#include "binding/scene/scene.h"

// Neither runs Lua code.

// A Buffer gets uint32 from 0.
void cull_write_levels(lua_State *L, const Detail *details, size_t count, ItemsOut out);

// Each is `stride` bytes after the last. A Buffer gets float32.
void cull_write_floats(lua_State *L, const void *first, size_t stride, size_t count, ItemsOut out);
