// Gathers a batch's survivors into one draw for each geometry and level.
#include "core/pipeline/draws.h"

bool cull_draw_instances(const Instances *instances, Context *context) {
    IdList *slots = &context->hits.lists[0];
    Ranking *ranking = &context->ranking;
    context->draws.count = 0;
    if (instances->geometries.count == 1 && !context->has_details) {
        Draw all = {.level = 1, .count = (uint32_t)slots->count};
        return all.count == 0 || ARRAY_PUSH(context->memory, &context->draws, all);
    }
    if (!cull_ranking_resize(ranking, context->memory, slots->count)) {
        return false;
    }
    for (size_t i = 0; i < slots->count; i++) {
        uint64_t geometry = instances->traits.at[slots->at[i]].geometry;
        ranking->at[i] = (Ranked){geometry * MAX_LEVELS + level_at(context, i) - 1, slots->at[i]};
    }
    cull_list_by_rank(slots, ranking);
    for (uint32_t first = 0, end = 0; first < ranking->count; first = end) {
        uint32_t rank = (uint32_t)ranking->at[first].rank;
        end = (uint32_t)ranking_run_end(ranking, first);
        Draw draw = {rank / MAX_LEVELS, rank % MAX_LEVELS + 1, first, end - first};
        if (!ARRAY_PUSH(context->memory, &context->draws, draw)) {
            return false;
        }
    }
    return true;
}
