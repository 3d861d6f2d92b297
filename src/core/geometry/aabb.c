#include "core/geometry/aabb.h"

Vec3 cull_aabb_center(const Aabb *box, Vec3 from) {
    if (aabb_is_empty(box)) {
        return from;
    }
    Vec3 center = vec3_add(vec3_scale(box->min, 0.5), vec3_scale(box->max, 0.5));
    for (int axis = 0; axis < 3; axis++) {
        if (!isfinite(center.at[axis])) {
            center.at[axis] = clamped(from.at[axis], box->min.at[axis], box->max.at[axis]);
        }
    }
    return center;
}

Vec3 cull_aabb_half_extents(const Aabb *box) {
    return vec3_max(vec3_sub(vec3_scale(box->max, 0.5), vec3_scale(box->min, 0.5)), vec3_splat(0));
}

bool cull_aabb_stays_infinite(const Aabb *box, const Mat4 *affine) {
    int unbounded_axes = 0;
    for (int axis = 0; axis < 3; axis++) {
        bool unbounded = isinf(box->min.at[axis]) || isinf(box->max.at[axis]);
        if (unbounded && vec3_largest(mat4_column(affine, axis)) == 0) {
            return true;
        }
        unbounded_axes += isinf(box->min.at[axis]) && isinf(box->max.at[axis]);
    }
    return unbounded_axes == 3;
}

Aabb cull_aabb_transformed(const Aabb *box, const Mat4 *affine) {
    if (aabb_is_empty(box)) {
        return AABB_EMPTY;
    }
    if (!aabb_is_finite(box) && cull_aabb_stays_infinite(box, affine)) {
        return AABB_INFINITE;
    }
    Aabb moved;
    for (int row = 0; row < 3; row++) {
        double low = 0;
        double high = 0;
        for (int column = 0; column < 3; column++) {
            double factor = affine->column[column][row];
            if (factor != 0) {
                low += smaller(factor * box->min.at[column], factor * box->max.at[column]);
                high += larger(factor * box->min.at[column], factor * box->max.at[column]);
            }
        }
        // The clamps turn an overflow, or the NaN of two opposed ones, outward.
        moved.min.at[row] = smaller(larger(low + affine->column[3][row], -INFINITY), DBL_MAX);
        moved.max.at[row] = larger(smaller(high + affine->column[3][row], INFINITY), -DBL_MAX);
    }
    return moved;
}

double cull_aabb_gap(const Aabb *a, const Aabb *b) {
    if (aabb_is_empty(a) || aabb_is_empty(b)) {
        return INFINITY;
    }
    Vec3 gaps = vec3_max(vec3_sub(a->min, b->max), vec3_sub(b->min, a->max));
    return larger(gaps.x, larger(gaps.y, gaps.z));
}

double cull_aabb_raycast(const Aabb *box, const Ray *ray) {
    if (aabb_is_empty(box)) {
        return -1;
    }
    double enter = 0;
    double leave = DBL_MAX;
    for (int axis = 0; axis < 3; axis++) {
        double to_min = box->min.at[axis] - ray->origin.at[axis];
        double to_max = box->max.at[axis] - ray->origin.at[axis];
        double step = ray->direction.at[axis];
        if (step != 0) {
            enter = larger(smaller(to_min / step, to_max / step), enter);
            leave = smaller(larger(to_min / step, to_max / step), leave);
        } else if (to_min > 0 || to_max < 0) {
            return -1;
        }
    }
    // A ray through an edge or a flat box must not be lost to the divisions' rounding.
    return enter * (1 - 4 * DBL_EPSILON) <= leave ? enter : -1;
}
