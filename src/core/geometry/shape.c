#include "core/geometry/shape.h"

#include "core/geometry/separating_axis.h"

Aabb cull_shape_bounds(const PlacedShape *shape) {
    Aabb bounds = shape->local.is_sphere
                      ? cull_sphere_transformed_bounds(&shape->local.sphere, &shape->transform)
                      : cull_aabb_transformed(&shape->local.box, &shape->transform);
    return aabb_is_empty(&bounds) ? bounds : aabb_expanded(&bounds, shape->margin);
}

// How far from its origin a box's finite sides take it, along each axis of the world.
static Vec3 finite_extent(const Aabb *box, const Mat4 *transform) {
    Vec3 extent = vec3_splat(0);
    for (int axis = 0; axis < 3; axis++) {
        double low = isfinite(box->min.at[axis]) ? fabs(box->min.at[axis]) : 0;
        double high = isfinite(box->max.at[axis]) ? fabs(box->max.at[axis]) : 0;
        extent = vec3_along(extent, vec3_abs(mat4_column(transform, axis)), larger(low, high));
    }
    return extent;
}

double cull_shape_rounding(const PlacedShape *shape) {
    Aabb box = shape_box(&shape->local);
    return vec3_largest(finite_extent(&box, &shape->transform)) * FLT_EPSILON / 2;
}

Vec3 cull_shape_slack(const Shape *local, const Mat4 *transform) {
    const Aabb box = shape_box(local);
    double size = 0;
    for (int axis = 0; axis < 3; axis++) {
        double scale = vec3_largest(mat4_column(transform, axis));
        size = scale > 0 ? larger(size, scale * (box.max.at[axis] - box.min.at[axis])) : size;
    }
    Vec3 coordinates =
        vec3_add(finite_extent(&box, transform), vec3_abs(mat4_column(transform, 3)));
    return vec3_min(vec3_scale(coordinates, 2 * FLT_EPSILON), vec3_splat(MOST_SLACK * size));
}

static bool sphere_in_frustum(const PlacedShape *shape, const Frustum *frustum, double *gap) {
    Sphere sphere = cull_sphere_transformed(&shape->local.sphere, &shape->transform);
    for (int i = 0; i < frustum->plane_count; i++) {
        const Plane *plane = &frustum->planes[i];
        Sphere grown = {sphere.center,
                        sphere.radius + shape->margin * vec3_manhattan(plane->normal)};
        Span span = cull_plane_span_sphere(plane, &grown);
        if (span_containment(span) == OUTSIDE) {
            *gap = -span.high;
            return false;
        }
    }
    return true;
}

bool cull_shape_in_frustum(const PlacedShape *shape, const Frustum *frustum, double *gap) {
    double unused = 0;
    gap = gap ? gap : &unused;
    if (shape->local.is_sphere) {
        return sphere_in_frustum(shape, frustum, gap);
    }
    const Aabb *box = &shape->local.box;
    if (!aabb_is_finite(box)) {
        Aabb bounds = cull_shape_bounds(shape);
        *gap = 0;
        return cull_frustum_classify_aabb(frustum, &bounds) != OUTSIDE;
    }
    Zonotope solid = {.count = 0};
    zonotope_add_box(&solid, box, &shape->transform);
    return cull_zonotope_in_frustum(&solid, shape->margin, frustum, gap);
}
