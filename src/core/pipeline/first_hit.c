// A ray that wants only its first hit. The walk gives objects nearest first and the rules judge
// each as it comes, so that nothing behind the hit is looked at.
#include "core/kernels/kernels.h"
#include "core/pipeline/stage.h"

typedef struct {
    uint32_t slot;
    double distance;
} Hit;

// Ties go to the lower slot, as they do in a list of hits.
static void consider(const Run *run, uint32_t slot, Hit *first) {
    double distance = cull_proximity_of(run, slot, first->distance);
    if (distance >= 0 &&
        (distance < first->distance || (distance == first->distance && slot < first->slot))) {
        *first = (Hit){slot, fabs(distance)};
    }
}

// Items with overrides are hidden in the index.
static void consider_overrides(const Run *run, Hit *first) {
    for (size_t i = 0; i < run->scene->overrides.count; i++) {
        uint32_t slot = run->scene->overrides.at[i];
        Aabb bounds = collection_bounds(run->request->source, slot);
        if (!scene_flag(run->scene, slot, OBJECT_UNLISTED) && !aabb_is_empty(&bounds) &&
            cull_masks_rule(run, 0, slot) == REASON_VISIBLE) {
            consider(run, slot, first);
        }
    }
}

static bool walk_along(const Run *run, const Index *index, Hit *first) {
    Context *context = run->context;
    NearWalk walk = {.index = index,
                     .layers = run->request->query.layers,
                     .memory = context->memory,
                     .pending = &context->ranking,
                     .work = &context->hits.work};
    const bool has_masks = CULL_MASKS_STAGE.is_needed(run);
    uint32_t slot = NO_ID;
    if (!cull_near_walk_begin(&walk, run->request->ray.origin, &run->request->ray.direction)) {
        return false;
    }
    while (cull_near_walk_next(&walk, first->distance, &slot)) {
        if (slot == NO_ID) {
            return true;
        }
        if (!has_masks || cull_masks_rule(run, 0, slot) == REASON_VISIBLE) {
            consider(run, slot, first);
        }
    }
    return false;
}

bool cull_find_first_hit(const Run *run) {
    const Request *request = run->request;
    Context *context = run->context;
    const bool is_sight = request->kind == REQUEST_SIGHT;
    Hit first = {NO_ID, request->query.max_distance};
    context->has_details = context->has_keys = false;
    if (!walk_along(run, is_sight ? &run->scene->occluder_index : &request->source->index,
                    &first) ||
        !context_reserve(context, 0, 1) || !ARRAY_RESERVE(context->memory, &context->ranking, 1)) {
        return false;
    }
    if (run->scene && !is_sight) {
        consider_overrides(run, &first);
    }
    context->hits.lists[0].count = context->ranking.count = first.slot != NO_ID;
    context->hits.lists[0].at[0] = first.slot;
    context->ranking.at[0] = (Ranked){rank_of_number(first.distance), first.slot};
    return true;
}
