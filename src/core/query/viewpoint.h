// Where distances are measured from, and how: for limits, levels and sorting alike.
#pragma once

#include "core/store/collection.h"

// With none, distance limits go by the nearest point of the bounds, and all else by their centre.
typedef enum { MEASURE_CENTER, MEASURE_BOUNDS, MEASURE_DEPTH, MEASURE_NONE } Measure;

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

static inline bool measures_squares(const Viewpoint *from) {
    return from->measure != MEASURE_DEPTH;
}

// A depth, or the square of a distance. `point` is the centre of the object's bounding sphere.
static inline double measure_of(const Viewpoint *from, const Collection *source, uint32_t slot,
                                Vec3 point) {
    if (!USUALLY(!isnan(point.x) && from->measure != MEASURE_BOUNDS)) {
        point = measured_point(from, source, slot);
    }
    Vec3 offset = vec3_sub(point, from->eye);
    return measures_squares(from) ? vec3_dot(offset, offset) : vec3_dot(offset, from->axis);
}

// The measures of the nearest and the farthest point of an object's bounds.
static inline Span measures_of_bounds(const Viewpoint *from, const Collection *source,
                                      uint32_t slot) {
    const Aabb bounds = collection_bounds(source, slot);
    const Vec3 low = vec3_max(vec3_sub(bounds.min, from->eye), vec3_splat(-FAR_AWAY));
    const Vec3 high = vec3_min(vec3_sub(bounds.max, from->eye), vec3_splat(FAR_AWAY));
    if (!measures_squares(from)) {
        return cull_plane_span_aabb(&(Plane){from->axis, 0}, &(Aabb){low, high});
    }
    const Vec3 nearest = aabb_nearest_point(&(Aabb){low, high}, vec3_splat(0));
    const Vec3 farthest = vec3_max(vec3_abs(low), vec3_abs(high));
    return (Span){vec3_dot(nearest, nearest), vec3_dot(farthest, farthest)};
}

static inline double distance_of(const Viewpoint *from, const Collection *source, uint32_t slot,
                                 Vec3 point) {
    double measure = measure_of(from, source, slot, point);
    return measures_squares(from) ? sqrt(measure) : measure;
}

static inline double screen_size_of(const Viewpoint *from, const Collection *source,
                                    uint32_t slot) {
    BoundingSphere sphere = collection_sphere(source, slot);
    double distance = larger(distance_of(from, source, slot, sphere.center), 0);
    return sphere.diameter / (from->height.base + from->height.slope * distance);
}
