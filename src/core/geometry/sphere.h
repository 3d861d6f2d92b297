// Bounding spheres. The centre is finite; the radius may be infinite.
#pragma once

#include "core/geometry/aabb.h"

typedef struct {
    Vec3 center;
    double radius;
} Sphere;

// A computed radius, stepped past its own rounding so that the points that set it are inside.
static inline double radius_rounded_up(double radius) {
    return radius * (1 + 4 * DBL_EPSILON);
}

static inline Aabb sphere_bounds(const Sphere *sphere) {
    return aabb_around(sphere->center, vec3_splat(sphere->radius));
}

Sphere cull_sphere_around(const Aabb *box);
Sphere cull_sphere_merged(const Sphere *a, const Sphere *b);

// Holds the transformed sphere under any affine map, and is tight where there is no shear.
Sphere cull_sphere_transformed(const Sphere *sphere, const Mat4 *affine);

// The tight box round the ellipsoid that the sphere becomes.
Aabb cull_sphere_transformed_bounds(const Sphere *sphere, const Mat4 *affine);

bool cull_sphere_meets_aabb(const Sphere *sphere, const Aabb *box);
bool cull_spheres_meet(const Sphere *a, const Sphere *b);
