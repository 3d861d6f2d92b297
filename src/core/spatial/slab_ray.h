// A ray as the slab test takes it: in float32, and rounded so that it errs toward a hit (Ize,
// "Robust BVH Ray Traversal").
#pragma once

#include "core/spatial/float_box.h"

#include <stdint.h>

// Covers the roundings of a slab test, as a share of its distance.
#define SLAB_SLACK 0x1p-20F

typedef struct {
    vec3 entry_origin, exit_origin;
    vec3 inverse;
    uint32_t entry_side[3], exit_side[3]; // as a FloatBox numbers them
    float from;
} SlabRay;

// Rounds a distance up, past any that a slab test could give for it.
static inline float slab_limit(double distance) {
    return (float)smaller(distance + fabs(distance) * SLAB_SLACK, FLT_MAX);
}

// The direction's largest component is about 1. The ray starts at `from` times the direction.
static inline void slab_ray_aim(SlabRay *ray, Vec3 origin, Vec3 direction, double from) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        double start = origin.at[axis];
        double padding = copysign(fabs(start) * FLT_EPSILON + FLT_MIN, direction.at[axis]);
        uint32_t backward = (padding < 0) * (uint32_t)MAX_SIDES;
        ray->entry_origin[axis] = (float)(start + padding);
        ray->exit_origin[axis] = (float)(start - padding);
        ray->inverse[axis] = 1 / (float)direction.at[axis];
        ray->entry_side[axis] = axis + backward;
        ray->exit_side[axis] = axis + MAX_SIDES - backward;
    }
    ray->from = -slab_limit(-from);
}

// Makes it meet every box that it passes within `radius` of.
static inline void slab_ray_thicken(SlabRay *ray, double radius) {
    for (int axis = 0; axis < 3; axis++) {
        float padding = copysignf((float)(2 * radius), ray->inverse[axis]);
        ray->entry_origin[axis] += padding;
        ray->exit_origin[axis] -= padding;
    }
}
