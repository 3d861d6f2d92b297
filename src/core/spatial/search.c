#include "core/spatial/search.h"

// Covers products too small for float32, which a share of the coordinate does not.
#define UNDERFLOW_MARGIN 1e-30

void cull_search_begin(Search *search, SearchMode mode, uint32_t layers) {
    search->mode = mode;
    search->layers = layers;
    search->wants_keys = false;
    search->volume_count = 0;
}

void cull_search_along(Search *search, Vec3 direction) {
    search->mode = SEARCH_CASCADES;
    for (int axis = 0; axis < 3; axis++) {
        // Never zero, so that a box that is infinite on any axis is vast along the normal.
        search->depth_axis[axis] =
            fabs(direction.at[axis]) < 1e-15 ? 1e-15F : (float)direction.at[axis];
    }
}

Volume *cull_search_add_box(Search *search, const Aabb *box) {
    static const Volume sides = {{{1, 0, 0, -1, 0, 0}, {0, 1, 0, 0, -1, 0}, {0, 0, 1, 0, 0, -1}},
                                 .next_test = SIDES};
    ASSERT(search->volume_count < MAX_VOLUMES);
    Volume *volume = &search->volumes[search->volume_count++];
    *volume = sides;
    for (int side = 0; side < SIDES; side++) {
        double least = side < MAX_SIDES ? box->min.at[side] : -box->max.at[side - MAX_SIDES];
        volume->tests |= (uint32_t)(least > -MAX_COORDINATE) << side;
        volume->least[side] = padded_down(clamped(least, -MAX_COORDINATE, MAX_COORDINATE));
    }
    if (aabb_is_empty(box)) {
        volume->least[0] = FLT_MAX; // above even an infinite box
        volume->tests |= 1;
    }
    return volume;
}

void cull_volume_cut(Volume *volume, const Plane *planes, int count) {
    for (int i = 0; i < count && volume->next_test < SIDES + MAX_VOLUME_PLANES; i++) {
        int test = volume->next_test++;
        volume->tests |= 1U << test;
        for (int axis = 0; axis < 3; axis++) {
            volume->normal[axis][test] = (float)planes[i].normal.at[axis];
        }
        double least = clamped(-planes[i].offset, -4 * FAR_AWAY, 4 * MAX_COORDINATE);
        volume->least[test] = padded_down(least - UNDERFLOW_MARGIN);
    }
}

Volume *cull_search_add_cube_map(Search *search, Vec3 center, double near_depth, double far_depth,
                                 double slope) {
    Aabb point = aabb_around(center, vec3_splat(UNDERFLOW_MARGIN));
    search->faces = (CubeFaces){float_box_padded(&point), padded_down(near_depth),
                                padded_up(far_depth), padded_down(smaller(1 / slope, 1e30))};
    // The range sphere would not do: the faces' corners stick out of it.
    Aabb cube = aabb_around(center, vec3_splat(far_depth * larger(1, slope)));
    return cull_search_add_box(search, &cube);
}

void cull_hits_free(Hits *hits, Memory *memory) {
    for (int i = 0; i < MAX_VOLUMES; i++) {
        ARRAY_FREE(memory, &hits->lists[i]);
    }
    ARRAY_FREE(memory, &hits->visits);
    hits->work = (Work){0};
}
