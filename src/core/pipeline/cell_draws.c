// Merges the cells that survive into as few draws as the budget asks.
#include "core/pipeline/draws.h"

static uint32_t gap_between(const Draw *before, const Draw *after) {
    return after->first - (before->first + before->count);
}

static void extend(Draw *draw, const Draw *next) {
    draw->count = next->first + next->count - draw->first;
    draw->level = next->level < draw->level ? next->level : draw->level;
}

static void add_draw(Draws *draws, Draw draw) {
    Draw *last = draws->count ? &draws->at[draws->count - 1] : NULL;
    if (last && last->geometry == draw.geometry && last->level == draw.level &&
        !gap_between(last, &draw)) {
        extend(last, &draw);
    } else {
        draws->at[draws->count++] = draw;
    }
}

// Bridges the gaps that hold the fewest unseen records. `joins` has room for a flag a draw.
static void meet_budget(Draws *draws, uint32_t max_draws, Ranking *gaps, uint32_t *joins) {
    gaps->count = 0;
    for (uint32_t i = 1; i < draws->count; i++) {
        const Draw *before = &draws->at[i - 1];
        const Draw *after = &draws->at[i];
        joins[i] = false;
        if (before->geometry == after->geometry) {
            // Joining two levels draws the coarser one finely, which is counted as a like waste.
            const Draw *coarser = before->level > after->level ? before : after;
            uint32_t refined = before->level == after->level ? 0 : coarser->count;
            gaps->at[gaps->count++] = (Ranked){gap_between(before, after) + refined, i};
        }
    }
    cull_ranking_sort(gaps);
    for (size_t i = 0; i < gaps->count && i < draws->count - max_draws; i++) {
        joins[gaps->at[i].id] = true;
    }
    size_t last = 0;
    for (size_t i = 1; i < draws->count; i++) {
        if (joins[i]) {
            extend(&draws->at[last], &draws->at[i]);
        } else {
            draws->at[++last] = draws->at[i];
        }
    }
    draws->count = last + 1;
}

bool cull_draw_cells(const Cells *cells, Context *context, uint32_t *records) {
    const IdList slots = context->hits.lists[0];
    Draws *draws = &context->draws;
    if (!cull_ranking_resize(&context->ranking, context->memory, slots.count) ||
        !ARRAY_RESERVE(context->memory, draws, slots.count)) {
        return false;
    }
    draws->count = 0;
    for (size_t i = 0; i < slots.count; i++) {
        const Cell *cell = &cells->cells.at[slots.at[i]];
        add_draw(draws, (Draw){cell->geometry, level_at(context, i), cell->first, cell->count});
    }
    if (cells->max_draws && draws->count > cells->max_draws) {
        meet_budget(draws, cells->max_draws, &context->ranking, slots.at);
    }
    *records = 0;
    for (size_t i = 0; i < draws->count; i++) {
        *records += draws->at[i].count;
    }
    return true;
}
