#include "core/spatial/search.h"

// Covers products too small for float32, which a share of the coordinate does not.
#define UNDERFLOW_MARGIN 1e-30

void cull_search_begin(Search *search, SearchMode mode, uint32_t layers) {
    search->mode = mode;
    search->layers = layers;
    search->wants_keys = false;
    search->volume_count = 0;
}

Volume *cull_search_add_box(Search *search, const Aabb *box) {
    Volume *volume = &search->volumes[search->volume_count++];
    volume->tests = 0;
    volume->plane_count = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = box->min.at[axis];
        double high = box->max.at[axis];
        volume->tests |= (uint32_t)(low > -MAX_COORDINATE) << axis;
        volume->tests |= (uint32_t)(high < MAX_COORDINATE) << (MAX_SIDES + axis);
        volume->bounds.min[axis] = padded_down(clamped(low, -MAX_COORDINATE, MAX_COORDINATE));
        volume->bounds.max[axis] = padded_up(clamped(high, -MAX_COORDINATE, MAX_COORDINATE));
    }
    if (aabb_is_empty(box)) {
        volume->bounds.min[0] = FLT_MAX; // above even an infinite box
        volume->tests |= 1;
    }
    return volume;
}

void cull_volume_cut(Volume *volume, const Plane *planes, int count) {
    for (int i = 0; i < count && volume->plane_count < MAX_VOLUME_PLANES; i++) {
        volume->tests |= 1U << (SIDES + volume->plane_count);
        FloatPlane *plane = &volume->planes[volume->plane_count++];
        for (int axis = 0; axis < 3; axis++) {
            plane->normal[axis] = (float)planes[i].normal.at[axis];
            plane->side[axis] = (uint8_t)(plane->normal[axis] < 0 ? axis : MAX_SIDES + axis);
        }
        double least = clamped(-planes[i].offset, -4 * FAR_AWAY, 4 * MAX_COORDINATE);
        plane->least = padded_down(least - UNDERFLOW_MARGIN);
    }
}

Volume *cull_search_add_frustum(Search *search, const Frustum *frustum) {
    Volume *volume = cull_search_add_box(search, &frustum->bounds);
    cull_volume_cut(volume, frustum->planes, frustum->plane_count);
    return volume;
}

// A segment meets a box unless a world axis, or one crossed with the segment, parts them. So a
// ray is a volume too: its own box, and three slabs of no thickness.
Volume *cull_search_add_ray(Search *search, const Ray *ray, double length) {
    Aabb bounds = {ray->origin, ray->origin};
    aabb_include(&bounds, vec3_along(ray->origin, ray->direction, smaller(length, DBL_MAX)));
    Volume *volume = cull_search_add_box(search, &bounds);
    for (int axis = 0; axis < 3; axis++) {
        Vec3 unit = vec3_splat(0);
        unit.at[axis] = 1;
        Vec3 across = vec3_unit(vec3_cross(ray->direction, unit));
        const Plane slab[2] = {plane_through(ray->origin, across),
                               plane_through(ray->origin, vec3_scale(across, -1))};
        cull_volume_cut(volume, slab, 2);
    }
    return volume;
}

Volume *cull_search_add_cube(Search *search, Vec3 center, double near_depth, double far_depth,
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
    hits->work = (Work){0};
}
