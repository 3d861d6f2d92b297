// A ray against boxes in columns, LANES at a time. Include a wide_*.h first.
#pragma once

#include "core/spatial/slab_ray.h"

// A ray, set up for boxes whose sides are a given number of floats apart.
typedef struct {
    Wide entry_origin[3], exit_origin[3], inverse[3], from;
    size_t entry_side[3], exit_side[3];
} WideRay;

WIDE void wide_ray_stride(WideRay *wide, const SlabRay *ray, size_t stride) {
    for (int axis = 0; axis < 3; axis++) {
        wide->entry_side[axis] = ray->entry_side[axis] * stride;
        wide->exit_side[axis] = ray->exit_side[axis] * stride;
    }
}

WIDE void wide_ray_prepare(WideRay *wide, const SlabRay *ray, size_t stride) {
    for (int axis = 0; axis < 3; axis++) {
        wide->entry_origin[axis] = wide_splat(ray->entry_origin[axis]);
        wide->exit_origin[axis] = wide_splat(ray->exit_origin[axis]);
        wide->inverse[axis] = wide_splat(ray->inverse[axis]);
    }
    wide_ray_stride(wide, ray, stride);
    wide->from = wide_splat(ray->from);
}

// A bit for each box that the ray does not meet before `limit`, and where it enters the others. A
// ray along a slab makes a NaN only when it is just outside, where either answer will do.
WIDE uint32_t boxes_missed(const WideRay *wide, const float *sides, float limit, float *entries) {
    Wide entry = wide->from;
    Wide exit = wide_splat(limit);
    for (int axis = 0; axis < 3; axis++) {
        Wide to_entry =
            wide_sub(wide_load(sides + wide->entry_side[axis]), wide->entry_origin[axis]);
        Wide to_exit = wide_sub(wide_load(sides + wide->exit_side[axis]), wide->exit_origin[axis]);
        entry = wide_max(wide_mul(to_entry, wide->inverse[axis]), entry);
        exit = wide_min(wide_mul(to_exit, wide->inverse[axis]), exit);
    }
    exit = wide_max(wide_mul(exit, wide_splat(1 + SLAB_SLACK)),
                    wide_mul(exit, wide_splat(1 - SLAB_SLACK)));
    wide_store(entries, entry);
    return mask_bits(wide_less(exit, entry));
}
