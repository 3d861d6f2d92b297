// Turns the result of a run over instances, or over cells, into the context's draws.
#pragma once

#include "core/pipeline/context.h"
#include "core/store/cells.h"

static inline uint32_t level_at(const Context *context, size_t i) {
    return context->has_details ? context->details[0].at[i].level : 1;
}

// Also sorts the list by geometry and level, which otherwise keeps its order.
bool cull_draw_instances(const Instances *instances, Context *context);

// The list must be in the order of its slots. `records` is how many the draws hold.
bool cull_draw_cells(const Cells *cells, Context *context, uint32_t *records);
