// Ascending ranges of a buffer, merged into few draws: the records of cells, or a mesh's indices.
#pragma once

#include "core/pipeline/context.h"

// Joins it to the last draw if it carries that on. False when out of memory.
bool cull_add_range(Context *context, Draw range);

// Bridges the gaps that hold the least, until there are at most `max_draws` or one for each
// geometry. 0 is no limit. False when out of memory.
bool cull_bridge_ranges(Context *context, uint32_t max_draws);

static inline uint32_t draws_total(const Draws *draws) {
    uint32_t total = 0;
    for (size_t i = 0; i < draws->count; i++) {
        total += draws->at[i].count;
    }
    return total;
}
