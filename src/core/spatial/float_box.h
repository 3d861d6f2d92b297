// Boxes as the kernels see them.
//
// A plane test in float32 rounds the normal, three products and two sums, which errs by under
// 4 * 2^-24 of the sum of the products' sizes. Moving each side out by a larger share of its own
// coordinate covers that for every plane at once, so the kernels need no tolerance of their own.
#pragma once

#include "core/geometry/aabb.h"

#include <cglm/vec3.h>

#define PADDING (8 * 0x1p-24)

// Stands for infinity, which would make a NaN of a normal's zero. Three can be added safely.
#define FAR_AWAY 1e37

enum { SIDES = 6, MAX_SIDES = 3 }; // min x, y, z, then from MAX_SIDES on max x, y, z

typedef union {
    struct {
        vec3 min, max;
    };
    float side[SIDES];
} FloatBox;

// Merges to nothing.
#define FLOAT_BOX_EMPTY                                                                            \
    ((FloatBox){.side = {(float)FAR_AWAY, (float)FAR_AWAY, (float)FAR_AWAY, (float)-FAR_AWAY,      \
                         (float)-FAR_AWAY, (float)-FAR_AWAY}})

static inline float padded_down(double value) {
    return (float)(value - fabs(value) * PADDING);
}

static inline float padded_up(double value) {
    return (float)(value + fabs(value) * PADDING);
}

// A row's sides are rounded first and padded in float32, as box_lanes.h does it in vectors. Those
// two roundings take 2 * 2^-24 of the padding.
static inline float padded_side(double value, float direction) {
    float side = (float)value;
    return side + fabsf(side) * (direction * (float)PADDING);
}

// For a box with a side past MAX_COORDINATE.
FloatBox cull_float_box_beyond_range(const Aabb *box);

// An empty box has no place, and comes out as the origin.
static inline FloatBox float_box_padded(const Aabb *box) {
    if (!(larger(vec3_largest(box->min), vec3_largest(box->max)) <= MAX_COORDINATE)) {
        return cull_float_box_beyond_range(box);
    }
    FloatBox padded;
    for (int axis = 0; axis < 3; axis++) {
        padded.min[axis] = padded_side(box->min.at[axis], -1);
        padded.max[axis] = padded_side(box->max.at[axis], 1);
    }
    return padded;
}

static inline void float_box_include(FloatBox *box, FloatBox other) {
    glm_vec3_minv(box->min, other.min, box->min);
    glm_vec3_maxv(box->max, other.max, box->max);
}

static inline bool float_box_holds(const FloatBox *outer, const FloatBox *inner) {
    bool holds = true;
    for (int axis = 0; axis < 3; axis++) {
        holds &= outer->min[axis] <= inner->min[axis];
        holds &= outer->max[axis] >= inner->max[axis];
    }
    return holds;
}

static inline bool float_box_equal(const FloatBox *a, const FloatBox *b) {
    return float_box_holds(a, b) && float_box_holds(b, a);
}

// The inverse of float_box_padded, with the padding left on.
Aabb cull_float_box_widened(const FloatBox *box);
