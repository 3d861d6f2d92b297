// Merges the cells that survive into as few draws as the budget asks.
#include "core/pipeline/draws.h"
#include "core/pipeline/ranges.h"

bool cull_draw_cells(const Cells *cells, Context *context, uint32_t *records) {
    const IdList slots = context->hits.lists[0];
    bool has_room = true;
    context->draws.count = 0;
    for (size_t i = 0; has_room && i < slots.count; i++) {
        const Cell *cell = &cells->cells.at[slots.at[i]];
        has_room = cull_add_range(
            context, (Draw){cell->geometry, level_at(context, i), cell->first, cell->count});
    }
    has_room = has_room && cull_bridge_ranges(context, cells->max_draws);
    *records = draws_total(&context->draws);
    return has_room;
}
