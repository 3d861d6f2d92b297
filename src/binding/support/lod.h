// The options that give an item or a batch its levels of detail.
#pragma once

#include "binding/support/options.h"
#include "core/lod/lod.h"

extern const OptionType CULL_AS_LOD_DISTANCES, CULL_AS_LOD_SIZES;

// The rows for a Lod in a set's struct.
// NOLINTBEGIN(bugprone-macro-parentheses): `lod` names a member
#define LOD_OPTIONS(ROW, lod, calls)                                                               \
    ROW("lods", lod, LOD_NONE, calls, AS(CULL_AS_LOD_DISTANCES), INSTEAD_OF("lod_sizes"))          \
    ROW("lod_sizes", lod, LOD_NONE, calls, AS(CULL_AS_LOD_SIZES), INSTEAD_OF("lods"))              \
    ROW("min_distance", lod.min_distance, 0, calls, AS_NUMBER(LENGTH_RANGE), OR_NONE)              \
    ROW("max_distance", lod.max_distance, INFINITY, calls, AS_NUMBER(LENGTH_RANGE), OR_NONE)
// NOLINTEND(bugprone-macro-parentheses)
