// Draws a view's occluders into a depth buffer for each frustum. What will not be drawn hides
// nothing, so an item's occluder counts only if the item passes the earlier rules.
#include "core/kernels/kernels.h"
#include "core/pipeline/occlusion.h"

// Before the walk there is no list to look in, so the rules are put to the one item.
static bool would_be_listed(const Run *run, uint32_t slot) {
    if (scene_flag(run->scene, slot, OBJECT_UNCULLED)) {
        return true;
    }
    bool is_exact = run->request->query.exact;
    if (is_exact || !scene_flag(run->scene, slot, OBJECT_OWN_OCCLUDER)) {
        unsigned found = cull_frustums_found(run, slot);
        if (!(is_exact ? cull_frustums_exact(run, slot, found) : found)) {
            return false;
        }
    }
    return cull_is_within_limits(run, slot);
}

static bool may_hide(const void *judge, OccluderId id) {
    const Run *run = judge;
    bool is_unlisted = scene_flag(run->scene, id.slot, OBJECT_UNLISTED);
    if (!is_unlisted && !request_draws_before_walk(run->request)) {
        return run->context->marks.at[id.slot];
    }
    return cull_masks_rule(run, 0, id.slot) == REASON_VISIBLE &&
           (is_unlisted || would_be_listed(run, id.slot));
}

// Each frustum gets an equal share of the triangles that are left.
static bool draw_frustum(const Run *run, int frustum) {
    const Request *request = run->request;
    const DrawOrder order = {
        .set = collection_occluders(request->source),
        .raster = cull_raster(request->source->index.simd),
        .volume = &run->search->volumes[frustum],
        .layers = request->query.layers,
        .max_triangles = (request->query.max_triangles - request->occlusion->triangles) /
                         (size_t)(request->frustums.count - frustum),
        .admits = may_hide,
        .judge = run,
    };
    return cull_occlusion_draw(request->occlusion, &run->context->draw_queue, run->context->memory,
                               &order, request->frustums.at[frustum], request->query.resolution);
}

static bool draw(const Run *run, IdList listed) {
    const Request *request = run->request;
    Context *context = run->context;
    occlusion_reset(request->occlusion);
    if (!ARRAY_RESERVE(context->memory, &context->marks, request->source->generations.count)) {
        return false;
    }
    mark_slots(context, listed, true);
    bool has_room = true;
    for (int i = 0; has_room && i < request->frustums.count; i++) {
        has_room = draw_frustum(run, i);
    }
    mark_slots(context, listed, false);
    return has_room;
}

static bool needs_early_drawing(const Run *run) {
    return request_draws_before_walk(run->request);
}

static bool draw_early(const Run *run, int list) {
    (void)list;
    return draw(run, (IdList){0});
}

static bool needs_late_drawing(const Run *run) {
    return request_draws_occluders(run->request) && !request_draws_before_walk(run->request);
}

static bool draw_late(const Run *run, int list) {
    return draw(run, run->context->hits.lists[list]);
}

const Stage CULL_EARLY_OCCLUDERS_STAGE = {.is_needed = needs_early_drawing, .apply = draw_early};
const Stage CULL_LATE_OCCLUDERS_STAGE = {.is_needed = needs_late_drawing, .apply = draw_late};
