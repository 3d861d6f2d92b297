#include "core/scene/miss.h"

static Miss miss_of(const PlacedShape *shape, const Frustum *frustum) {
    Aabb bounds = cull_shape_bounds(shape);
    Miss miss = {-1, NULL, 0};
    for (int i = 0; i < frustum->plane_count && !aabb_is_empty(&bounds); i++) {
        double margin = -cull_plane_span_aabb(&frustum->planes[i], &bounds).high;
        if (margin > miss.margin) {
            miss = (Miss){i, cull_frustum_plane_name(frustum, i), margin};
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

Miss cull_measure_miss(const Collection *collection, uint32_t slot, const Frustums *camera) {
    PlacedShape shape = collection->kind->shape(collection, slot);
    Miss closest = miss_of(&shape, camera->at[0]);
    for (int i = 1; i < camera->count; i++) {
        Miss miss = miss_of(&shape, camera->at[i]);
        closest = miss.margin < closest.margin ? miss : closest;
    }
    return closest;
}
