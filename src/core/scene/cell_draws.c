// Culls cells, and merges the survivors into as few draws as the budget asks.
#include "core/scene/cells.h"

static uint32_t gap_between(const Draw *before, const Draw *after) {
    return after->first - (before->first + before->count);
}

static void extend(Draw *draw, const Draw *next) {
    draw->count = next->first + next->count - draw->first;
    draw->level = next->level < draw->level ? next->level : draw->level;
}

// A cell's nearest point decides, so no instance in it is coarser than its own distance asks.
static void add_draw(Cells *cells, const GridCell *cell, Vec3 eye) {
    double distance = vec3_distance(aabb_nearest_point(&cell->bounds, eye), eye);
    if (distance > cells->ladder.max_distance) {
        return;
    }
    Draws *draws = &cells->draws;
    Draw draw = {cell->geometry, ladder_level(&cells->ladder, distance), cell->first, cell->count};
    Draw *last = draws->count ? &draws->at[draws->count - 1] : NULL;
    if (last && last->geometry == draw.geometry && last->level == draw.level &&
        !gap_between(last, &draw)) {
        extend(last, &draw);
    } else {
        draws->at[draws->count++] = draw;
    }
}

// Bridges the gaps that hold the fewest unseen records. `joins` has room for a flag a draw.
static void meet_budget(Cells *cells, uint32_t *joins) {
    Draws *draws = &cells->draws;
    Ranking *gaps = &cells->ranking;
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
    for (size_t i = 0; i < gaps->count && i < draws->count - cells->max_draws; i++) {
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

bool cull_cells_select(Cells *cells, const Frustums *camera, Vec3 eye, uint32_t *records) {
    IdList *seen = &cells->hits.lists[0];
    Search search;
    cull_search_camera(&search, camera, UINT32_MAX);
    if (!cull_index_search(&cells->index, &search, &cells->hits, cells->memory) ||
        !cull_ranking_resize(&cells->ranking, cells->memory, seen->count) ||
        !ARRAY_RESERVE(cells->memory, &cells->draws, seen->count)) {
        return false;
    }
    cull_sort_ids(seen, &cells->ranking);
    cells->draws.count = 0;
    for (size_t i = 0; i < seen->count; i++) {
        add_draw(cells, &cells->cells.at[seen->at[i]], eye);
    }
    if (cells->max_draws && cells->draws.count > cells->max_draws) {
        meet_budget(cells, seen->at);
    }
    *records = 0;
    for (size_t i = 0; i < cells->draws.count; i++) {
        *records += cells->draws.at[i].count;
    }
    return true;
}
