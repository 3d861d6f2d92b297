#include "core/geometry/sphere.h"

Sphere cull_sphere_around(const Aabb *box) {
    Vec3 center = cull_aabb_center(box, vec3_splat(0));
    if (aabb_is_empty(box)) {
        return (Sphere){center, 0};
    }
    Vec3 to_corner = vec3_max(vec3_sub(box->max, center), vec3_sub(center, box->min));
    return (Sphere){center, radius_rounded_up(vec3_length(to_corner))};
}

Sphere cull_sphere_merged(const Sphere *a, const Sphere *b) {
    double apart = vec3_distance(a->center, b->center);
    if (apart + b->radius <= a->radius) {
        return *a;
    }
    if (apart + a->radius <= b->radius) {
        return *b;
    }
    double radius = (apart + a->radius + b->radius) / 2;
    if (isinf(radius)) {
        return (Sphere){a->center, INFINITY};
    }
    Vec3 center =
        vec3_along(a->center, vec3_sub(b->center, a->center), (radius - a->radius) / apart);
    radius = larger(vec3_distance(center, a->center) + a->radius,
                    vec3_distance(center, b->center) + b->radius);
    return (Sphere){center, radius_rounded_up(radius)};
}

// Gershgorin's bound on the largest eigenvalue of the vectors' Gram matrix: the square of the
// greatest stretch, exactly so when the vectors are at right angles.
static double stretch_squared(Vec3 a, Vec3 b, Vec3 c) {
    double ab = fabs(vec3_dot(a, b));
    double bc = fabs(vec3_dot(b, c));
    double ca = fabs(vec3_dot(c, a));
    return larger(vec3_dot(a, a) + ab + ca,
                  larger(vec3_dot(b, b) + ab + bc, vec3_dot(c, c) + bc + ca));
}

// An infinite radius, or a centre carried out of range, leaves only "everywhere".
static bool is_everywhere(const Sphere *sphere, Vec3 moved_center) {
    return isinf(sphere->radius) || !isfinite(vec3_manhattan(moved_center));
}

Sphere cull_sphere_transformed(const Sphere *sphere, const Mat4 *affine) {
    Vec3 center = mat4_point(affine, sphere->center);
    if (is_everywhere(sphere, center)) {
        return (Sphere){isfinite(vec3_manhattan(center)) ? center : vec3_splat(0), INFINITY};
    }
    double by_columns =
        stretch_squared(mat4_column(affine, 0), mat4_column(affine, 1), mat4_column(affine, 2));
    double by_rows = stretch_squared(mat4_row(affine, 0), mat4_row(affine, 1), mat4_row(affine, 2));
    return (Sphere){center, sphere->radius * sqrt(smaller(by_columns, by_rows))};
}

Aabb cull_sphere_transformed_bounds(const Sphere *sphere, const Mat4 *affine) {
    Vec3 center = mat4_point(affine, sphere->center);
    if (is_everywhere(sphere, center)) {
        return AABB_INFINITE;
    }
    Vec3 stretch = xyz(vec3_length(mat4_row(affine, 0)), vec3_length(mat4_row(affine, 1)),
                       vec3_length(mat4_row(affine, 2)));
    return aabb_around(center, vec3_scale(stretch, sphere->radius));
}

bool cull_sphere_meets_aabb(const Sphere *sphere, const Aabb *box) {
    return !aabb_is_empty(box) &&
           vec3_distance(aabb_nearest_point(box, sphere->center), sphere->center) <= sphere->radius;
}

bool cull_spheres_meet(const Sphere *a, const Sphere *b) {
    return vec3_distance(a->center, b->center) <= a->radius + b->radius;
}
