#include "core/geometry/plane.h"

double cull_plane_clearance(const Plane *plane, Vec3 point, double offset) {
    double distance = plane_distance(plane, point) + offset;
    double terms = vec3_dot(vec3_abs(plane->normal), vec3_abs(point)) + fabs(plane->offset);
    return fabs(distance) < 4 * DBL_EPSILON * (terms + fabs(offset)) ? 0 : distance;
}

// The corner farthest along `direction`. An axis that does not count is zero, never infinite.
static Vec3 extreme_corner(const Aabb *box, Vec3 direction) {
    Vec3 corner = vec3_splat(0);
    for (int axis = 0; axis < 3; axis++) {
        if (direction.at[axis] != 0) {
            corner.at[axis] = direction.at[axis] > 0 ? box->max.at[axis] : box->min.at[axis];
        }
    }
    return corner;
}

Span cull_plane_span_aabb(const Plane *plane, const Aabb *box) {
    return (Span){
        cull_plane_clearance(plane, extreme_corner(box, vec3_scale(plane->normal, -1)), 0),
        cull_plane_clearance(plane, extreme_corner(box, plane->normal), 0)};
}

Span cull_plane_span_sphere(const Plane *plane, const Sphere *sphere) {
    return (Span){cull_plane_clearance(plane, sphere->center, -sphere->radius),
                  cull_plane_clearance(plane, sphere->center, sphere->radius)};
}

Vec3 cull_planes_meet(const Plane *a, const Plane *b, const Plane *c) {
    Vec3 bc = vec3_cross(b->normal, c->normal);
    Vec3 sum = vec3_scale(bc, a->offset);
    sum = vec3_along(sum, vec3_cross(c->normal, a->normal), b->offset);
    sum = vec3_along(sum, vec3_cross(a->normal, b->normal), c->offset);
    return vec3_scale(sum, -1 / vec3_dot(a->normal, bc));
}

// Three planes hold a cone. Where all three of its edges run one way along an axis, its apex
// bounds that axis from the other.
static void clip_to_cone(Aabb *bounds, const Plane *a, const Plane *b, const Plane *c) {
    double volume = vec3_dot(a->normal, vec3_cross(b->normal, c->normal));
    if (fabs(volume) < 1e-6) {
        return;
    }
    Aabb edges = AABB_EMPTY;
    aabb_include(&edges, vec3_scale(vec3_cross(a->normal, b->normal), volume));
    aabb_include(&edges, vec3_scale(vec3_cross(b->normal, c->normal), volume));
    aabb_include(&edges, vec3_scale(vec3_cross(c->normal, a->normal), volume));
    Vec3 apex = cull_planes_meet(a, b, c);
    double rounding = 32 * DBL_EPSILON * vec3_manhattan(apex) / fabs(volume);
    for (int axis = 0; axis < 3; axis++) {
        if (edges.min.at[axis] >= 0) {
            bounds->min.at[axis] = larger(apex.at[axis] - rounding, bounds->min.at[axis]);
        }
        if (edges.max.at[axis] <= 0) {
            bounds->max.at[axis] = smaller(apex.at[axis] + rounding, bounds->max.at[axis]);
        }
    }
}

// Every such cone holds the whole volume, and by linear programming duality the best one is tight.
Aabb cull_planes_bounds(const Plane *planes, int count) {
    Aabb bounds = AABB_INFINITE;
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < i; j++) {
            for (int k = 0; k < j; k++) {
                clip_to_cone(&bounds, &planes[i], &planes[j], &planes[k]);
            }
        }
    }
    return aabb_is_empty(&bounds) ? AABB_EMPTY : bounds;
}
