// Where distances are measured from, and how: for limits, levels and sorting alike.
#pragma once

#include "core/store/collection.h"

typedef enum { MEASURE_CENTER, MEASURE_BOUNDS, MEASURE_DEPTH } Measure;

typedef struct {
    Measure measure;
    Vec3 eye, axis;
    ViewHeight height; // zero where there is no lens
} Viewpoint;

// The point of an object's bounds to which its distance is measured.
static inline Vec3 measured_point(const Viewpoint *from, const Collection *source, uint32_t slot) {
    Aabb bounds = collection_bounds(source, slot);
    if (aabb_is_empty(&bounds) || (from->measure != MEASURE_BOUNDS && !source->kind->is_coarse)) {
        return cull_aabb_center(&bounds, from->eye);
    }
    Vec3 nearest = aabb_nearest_point(&bounds, from->eye);
    for (int axis = 0; axis < 3 && from->measure == MEASURE_DEPTH; axis++) {
        nearest.at[axis] = clamped((from->axis.at[axis] > 0 ? bounds.min : bounds.max).at[axis],
                                   -FAR_AWAY, FAR_AWAY);
    }
    return nearest;
}

// `point` is the centre of the object's bounding sphere.
static inline double distance_of(const Viewpoint *from, const Collection *source, uint32_t slot,
                                 Vec3 point) {
    if (!USUALLY(!isnan(point.x) && from->measure != MEASURE_BOUNDS)) {
        point = measured_point(from, source, slot);
    }
    Vec3 offset = vec3_sub(point, from->eye);
    return from->measure == MEASURE_DEPTH ? vec3_dot(offset, from->axis) : vec3_length(offset);
}

static inline double screen_size_of(const Viewpoint *from, const Collection *source,
                                    uint32_t slot) {
    BoundingSphere sphere = collection_sphere(source, slot);
    double distance = larger(distance_of(from, source, slot, sphere.center), 0);
    return sphere.diameter / (from->height.base + from->height.slope * distance);
}
