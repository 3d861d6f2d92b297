// Puts a run over one object into an explanation.
#include "core/pipeline/pipeline.h"

static Explanation miss_of(const PlacedShape *shape, const Frustum *frustum) {
    Aabb bounds = cull_shape_bounds(shape);
    Explanation miss = {REASON_FRUSTUM, .plane = -1};
    for (int i = 0; i < frustum->plane_count && !aabb_is_empty(&bounds); i++) {
        double margin = -cull_plane_span_aabb(&frustum->planes[i], &bounds).high;
        if (margin > miss.margin) {
            miss = (Explanation){REASON_FRUSTUM, i, cull_frustum_plane_name(frustum, i), margin};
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

Explanation cull_explain(const Request *request, const Context *context) {
    const Collection *source = request->source;
    Reason reason = context->hits.lists[0].count ? REASON_VISIBLE : context->reason;
    if (reason != REASON_FRUSTUM || !collection_has(source, request->only)) {
        return (Explanation){reason, .plane = -1};
    }
    PlacedShape shape = source->kind->shape(source, request->only);
    Explanation closest = miss_of(&shape, request->frustums.at[0]);
    for (int i = 1; i < request->frustums.count; i++) {
        Explanation miss = miss_of(&shape, request->frustums.at[i]);
        closest = miss.margin < closest.margin ? miss : closest;
    }
    return closest;
}
