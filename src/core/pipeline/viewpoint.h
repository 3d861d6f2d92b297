// Where distances are measured from, and how: for limits, levels and sorting alike.
#pragma once

#include "core/store/collection.h"

typedef enum { MEASURE_CENTER, MEASURE_DEPTH } Measure;

typedef struct {
    Measure measure;
    Vec3 eye, axis;
    ViewHeight height; // zero where there is no lens
} Viewpoint;

// `point` is the centre of the object's bounding sphere.
static inline double distance_of(const Viewpoint *from, const Collection *source, uint32_t slot,
                                 Vec3 point) {
    if (!USUALLY(!isnan(point.x))) {
        Aabb bounds = collection_bounds(source, slot);
        point = source->kind->is_coarse ? aabb_nearest_point(&bounds, from->eye)
                                        : cull_aabb_center(&bounds, from->eye);
    }
    Vec3 offset = vec3_sub(point, from->eye);
    return from->measure == MEASURE_DEPTH ? vec3_dot(offset, from->axis) : vec3_length(offset);
}
