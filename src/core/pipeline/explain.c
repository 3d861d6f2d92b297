// Puts a run over one object into an explanation.
#include "core/pipeline/stage.h"

static Explanation miss_of(const PlacedShape *shape, const Frustum *frustum) {
    Aabb bounds = cull_shape_bounds(shape);
    Explanation miss = {REASON_FRUSTUM, .plane = -1};
    for (int i = 0; i < frustum->plane_count && !aabb_is_empty(&bounds); i++) {
        double margin = -cull_plane_span_aabb(&frustum->planes[i], &bounds).high;
        if (margin > miss.margin) {
            miss = (Explanation){REASON_FRUSTUM, NO_ID, i, cull_frustum_plane_name(frustum, i),
                                 margin};
        }
    }
    if (miss.plane < 0) {
        miss.margin = larger(cull_aabb_gap(&bounds, &frustum->bounds), 0);
    }
    if (miss.margin == 0) {
        (void)cull_shape_in_frustum(shape, frustum, &miss.margin);
    }
    return miss;
}

// The walk keeps to the hull of the light and its receivers, as well as to the pass's frustum.
static bool only_receivers_drop_it(const Request *request, const PlacedShape *shape) {
    Request whole = *request;
    Search search;
    whole.receivers = NULL;
    cull_plan_search(&whole, &search);
    unsigned found =
        cull_frustums_found(&(Run){.request = &whole, .search = &search}, request->only);
    return (found >> request->first_list & 1) &&
           (!request->query.exact ||
            cull_shape_in_frustum(shape, request->frustums.at[request->first_list], NULL));
}

Explanation cull_explain(const Request *request, const Context *context) {
    const Collection *source = request->source;
    Reason reason =
        context->hits.lists[request->first_list].count ? REASON_VISIBLE : context->reason;
    if (reason != REASON_FRUSTUM || !collection_has(source, request->only)) {
        return (Explanation){reason, context->occluder, .plane = -1};
    }
    PlacedShape shape = source->kind->shape(source, request->only);
    if (request->receivers && only_receivers_drop_it(request, &shape)) {
        return (Explanation){REASON_RECEIVERS, .plane = -1};
    }
    Explanation closest = miss_of(&shape, request->frustums.at[request->first_list]);
    for (int i = 1; request->kind == REQUEST_CAMERA && i < request->frustums.count; i++) {
        Explanation miss = miss_of(&shape, request->frustums.at[i]);
        closest = miss.margin < closest.margin ? miss : closest;
    }
    return closest;
}
