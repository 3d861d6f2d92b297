// Keeps what a ray enters within its length, nearest first. The context's ranking is left with
// the distances.
#include "core/pipeline/stage.h"

static bool needs_ray(const Run *run) {
    return run->request->kind == REQUEST_RAY;
}

// Ties go to the lower slot, so that the nearest hit does not depend on the kind of index.
static bool apply_ray(const Run *run, int list) {
    const Request *request = run->request;
    IdList *slots = &run->context->hits.lists[list];
    Ranking *ranking = &run->context->ranking;
    if (!cull_ranking_resize(ranking, run->context->memory, slots->count)) {
        return false;
    }
    for (size_t i = 0; i < slots->count; i++) {
        ranking->at[i] = (Ranked){slots->at[i], slots->at[i]};
    }
    cull_list_by_rank(slots, ranking);
    ranking->count = 0;
    for (size_t i = 0; i < slots->count; i++) {
        Aabb bounds = collection_bounds(request->source, slots->at[i]);
        double distance = cull_aabb_raycast(&bounds, &request->ray);
        if (distance >= 0 && distance <= request->query.max_distance) {
            ranking->at[ranking->count++] = (Ranked){rank_of_number(fabs(distance)), slots->at[i]};
        }
    }
    cull_list_by_rank(slots, ranking);
    return true;
}

const Stage CULL_RAY_STAGE = {.is_needed = needs_ray, .apply = apply_ray};
