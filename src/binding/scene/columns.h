// Lists that run beside a list of items: their distances, sizes or levels.
#pragma once

#include "binding/scene/scene.h"

typedef enum { COLUMN_DISTANCE, COLUMN_SCREEN_SIZE, COLUMN_LEVEL } Column;

// A Buffer gets float32, or uint32 levels from 0. It runs no Lua code.
void cull_write_column(lua_State *L, const Detail *details, size_t count, Column column,
                       ItemsOut out);
