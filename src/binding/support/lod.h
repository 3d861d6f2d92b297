// The options that give an item or a batch its levels of detail.
#pragma once

#include "binding/support/read.h"
#include "core/lod/lod.h"

// They stand together, in this order, among a call's keys.
#define LOD_KEY_NAMES "lods", "max_distance", "min_distance", "lod_sizes"

// Overlays those that were given. `first` is the key of `lods`.
void cull_read_lod(const Options *options, int first, Lod *lod);

// Sets those that it has in the table on top.
void cull_set_lod_fields(lua_State *L, const Lod *lod);
