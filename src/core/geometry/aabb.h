// Axis-aligned boxes. A side may be infinite, outward only, and nothing here yields a NaN.
#pragma once

#include "core/geometry/matrix.h"

typedef struct {
    Vec3 min, max;
} Aabb;

typedef struct {
    Vec3 origin;
    Vec3 direction; // of unit length
} Ray;

#define AABB_EMPTY ((Aabb){vec3_splat(INFINITY), vec3_splat(-INFINITY)})
#define AABB_INFINITE ((Aabb){vec3_splat(-INFINITY), vec3_splat(INFINITY)})

static inline bool aabb_is_empty(const Aabb *box) {
    return box->min.x > box->max.x || box->min.y > box->max.y || box->min.z > box->max.z;
}

// Neither empty nor infinite.
static inline bool aabb_is_finite(const Aabb *box) {
    return isfinite(vec3_manhattan(vec3_sub(box->max, box->min)));
}

static inline Aabb aabb_around(Vec3 center, Vec3 half_extents) {
    return (Aabb){vec3_sub(center, half_extents), vec3_add(center, half_extents)};
}

static inline Aabb aabb_merged(const Aabb *a, const Aabb *b) {
    return (Aabb){vec3_min(a->min, b->min), vec3_max(a->max, b->max)};
}

static inline void aabb_include(Aabb *box, Vec3 point) {
    *box = (Aabb){vec3_min(box->min, point), vec3_max(box->max, point)};
}

// The margin must be finite if the box is empty.
static inline Aabb aabb_expanded(const Aabb *box, double margin) {
    return (Aabb){vec3_sub(box->min, vec3_splat(margin)), vec3_add(box->max, vec3_splat(margin))};
}

static inline Vec3 aabb_nearest_point(const Aabb *box, Vec3 point) {
    return vec3_min(vec3_max(point, box->min), box->max);
}

// An infinite axis has no middle, so there this is the box's point nearest to `from`.
Vec3 cull_aabb_center(const Aabb *box, Vec3 from);

Vec3 cull_aabb_half_extents(const Aabb *box);

// The box round the transformed box (Arvo, "Transforming Axis-Aligned Bounding Boxes").
Aabb cull_aabb_transformed(const Aabb *box, const Mat4 *affine);

// Whether it fills all space once transformed. Zero times infinity has no size, so a box does if a
// zero scale flattens an infinite axis.
bool cull_aabb_stays_infinite(const Aabb *box, const Mat4 *affine);

// How far apart two boxes are along the axis that parts them most; 0 or less if they meet.
double cull_aabb_gap(const Aabb *a, const Aabb *b);

// The distance at which the ray enters the box, in lengths of its direction: 0 from inside,
// negative for a miss.
double cull_aabb_raycast(const Aabb *box, const Ray *ray);
