// What a sphere becomes under any affine map: it may be flat, a segment or a point.
#pragma once

#include "core/geometry/sphere.h"

typedef struct {
    Vec3 center;
    Vec3 axes[3];  // orthonormal
    Vec3 radii;    // along each
    bool is_round; // within float32 rounding; the radii are then equal
} Ellipsoid;

Ellipsoid cull_ellipsoid_of(const Sphere *sphere, const Mat4 *affine);

// From its nearest point to `point`; zero inside.
Vec3 cull_ellipsoid_offset(const Ellipsoid *ellipsoid, Vec3 point);

// Whether the box, which must not be empty, comes within `margin` of it.
bool cull_ellipsoid_meets_aabb(const Ellipsoid *ellipsoid, double margin, const Aabb *box);
