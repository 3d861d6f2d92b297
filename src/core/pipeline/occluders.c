// Draws a view's occluders into a depth buffer for each frustum. What will not be drawn hides
// nothing, so an item's occluder counts only if the item passes the earlier rules.
#include "core/kernels/kernels.h"
#include "core/pipeline/stage.h"

// An item that hides by its own bounds has been found in the frustum already.
static bool would_be_listed(const void *judge, OccluderId id) {
    const Run *run = judge;
    const uint32_t flags = run->scene->objects.at[id.slot].flags;
    if (!(flags & (OBJECT_UNLISTED | OBJECT_OWN_OCCLUDER))) {
        return cull_judge(run, 0, id.slot) == REASON_VISIBLE;
    }
    return cull_judge_masks(run, 0, id.slot) == REASON_VISIBLE &&
           (flags & (OBJECT_UNLISTED | OBJECT_UNCULLED) ||
            cull_judge_by(run, CULL_EARLY_STAGES, 0, id.slot) == REASON_VISIBLE);
}

static bool is_listed(const void *judge, OccluderId id) {
    const Run *run = judge;
    return scene_flag(run->scene, id.slot, OBJECT_UNLISTED) ? would_be_listed(judge, id)
                                                            : run->context->marks.at[id.slot];
}

// Each frustum gets an equal share of the triangles that are left.
static bool draw_frustum(const Run *run, int frustum, bool has_list) {
    const Request *request = run->request;
    const DrawOrder order = {
        .set = collection_occluders(request->source),
        .raster = cull_raster(request->source->index.simd),
        .volume = &run->search->volumes[frustum],
        .layers = request->query.layers,
        .max_triangles = (request->query.max_triangles - request->occlusion->triangles) /
                         (size_t)(request->frustums.count - frustum),
        .admits = has_list ? is_listed : would_be_listed,
        .judge = run,
    };
    return cull_occlusion_draw(request->occlusion, &run->context->draw_queue, run->context->memory,
                               &order, request->frustums.at[frustum], request->query.resolution);
}

bool cull_draw_occluders(const Run *run, const IdList *list) {
    const IdList listed = list ? *list : (IdList){0};
    const Request *request = run->request;
    Context *context = run->context;
    occlusion_reset(request->occlusion);
    if (!ARRAY_RESERVE(context->memory, &context->marks, request->source->generations.count)) {
        return false;
    }
    mark_slots(context, listed, true);
    bool has_room = true;
    for (int i = 0; has_room && i < request->frustums.count; i++) {
        has_room = draw_frustum(run, i, list);
    }
    mark_slots(context, listed, false);
    return has_room;
}
