// Sums of line segments: a box under any affine map, or the difference of two such boxes. It
// is the one form of a turned box, for `exact` and `shapes` alike.
#pragma once

#include "core/geometry/aabb.h"

enum { MAX_GENERATORS = 6 };

// The points step * t for t from `low` to `high`, either of which may be infinite.
typedef struct {
    Vec3 step;
    double low, high;
} Generator;

typedef struct {
    Vec3 origin;
    Generator generators[MAX_GENERATORS]; // they need not be independent
    int count;
} Zonotope;

// The box must not be empty.
static inline void zonotope_add_box(Zonotope *sum, const Aabb *box, const Mat4 *affine) {
    sum->origin = vec3_add(sum->origin, mat4_column(affine, 3));
    for (int axis = 0; axis < 3; axis++) {
        sum->generators[sum->count++] =
            (Generator){mat4_column(affine, axis), box->min.at[axis], box->max.at[axis]};
    }
}

// From its nearest point to `point`. It is exactly zero for a point inside, or within rounding.
Vec3 cull_zonotope_offset(const Zonotope *zonotope, Vec3 point);
