#include "core/pipeline/ranges.h"

static uint32_t gap_between(const Draw *before, const Draw *after) {
    return after->first - (before->first + before->count);
}

static void extend(Draw *draw, const Draw *next) {
    draw->count = next->first + next->count - draw->first;
    draw->level = next->level < draw->level ? next->level : draw->level;
}

bool cull_add_range(Context *context, Draw range) {
    Draws *draws = &context->draws;
    if (!ARRAY_RESERVE(context->memory, draws, draws->count + 1)) {
        return false;
    }
    Draw *last = &draws->at[draws->count ? draws->count - 1 : 0];
    if (draws->count && last->geometry == range.geometry && last->level == range.level &&
        !gap_between(last, &range)) {
        extend(last, &range);
    } else {
        draws->at[draws->count++] = range;
    }
    return true;
}

// Joining two levels draws the coarser one finely, which is counted as a like waste.
static uint64_t waste_of_joining(const Draw *before, const Draw *after) {
    if (before->geometry != after->geometry) {
        return UINT64_MAX;
    }
    const Draw *coarser = before->level > after->level ? before : after;
    return gap_between(before, after) + (before->level == after->level ? 0 : coarser->count);
}

bool cull_bridge_ranges(Context *context, uint32_t max_draws) {
    Draws *draws = &context->draws;
    Ranking *gaps = &context->ranking;
    if (!max_draws || draws->count <= max_draws) {
        return true;
    }
    if (!cull_ranking_resize(gaps, context->memory, draws->count - 1)) {
        return false;
    }
    for (uint32_t i = 1; i < draws->count; i++) {
        gaps->at[i - 1] = (Ranked){waste_of_joining(&draws->at[i - 1], &draws->at[i]), i};
    }
    cull_ranking_sort(gaps);
    const Ranked widest = gaps->at[draws->count - max_draws - 1];
    Draw before = draws->at[0];
    size_t last = 0;
    for (uint32_t i = 1; i < draws->count; i++) {
        const Draw after = draws->at[i];
        uint64_t waste = waste_of_joining(&before, &after);
        bool is_bridged = waste < widest.rank || (waste == widest.rank && i <= widest.id);
        if (is_bridged && before.geometry == after.geometry) {
            extend(&draws->at[last], &after);
        } else {
            draws->at[++last] = after;
        }
        before = after;
    }
    draws->count = last + 1;
    return true;
}
