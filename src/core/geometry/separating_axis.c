#include "core/geometry/separating_axis.h"

typedef struct {
    const OrientedBox *box;
    Vec3 corners[8]; // the frustum's, from the box's centre
    double rounding;
} Pair;

static double radius_along(const OrientedBox *box, Vec3 axis) {
    Vec3 projected = xyz(vec3_dot(box->axes[0], axis), vec3_dot(box->axes[1], axis),
                         vec3_dot(box->axes[2], axis));
    return vec3_dot(vec3_abs(projected), box->half_extents) + box->margin * vec3_manhattan(axis);
}

static bool parted_along(const Pair *pair, Vec3 axis, double *gap) {
    Span frustum = {INFINITY, -INFINITY};
    for (int i = 0; i < 8; i++) {
        double along = vec3_dot(pair->corners[i], axis);
        frustum = (Span){smaller(frustum.low, along), larger(frustum.high, along)};
    }
    double apart = larger(frustum.low, -frustum.high) - radius_along(pair->box, axis);
    if (!(apart > pair->rounding * vec3_manhattan(axis))) {
        return false;
    }
    *gap = apart / vec3_length(axis);
    return true;
}

// The box's faces, then each of its edges crossed with each of the frustum's twelve.
static bool parted(const Pair *pair, double *gap) {
    const Vec3 *corners = pair->corners;
    for (int i = 0; i < 3; i++) {
        Vec3 edge = pair->box->axes[i];
        if (parted_along(pair, vec3_cross(edge, pair->box->axes[(i + 1) % 3]), gap)) {
            return true;
        }
        for (int from = 0; from < 4; from++) {
            int to = (from + 1) % 4;
            Vec3 side = vec3_sub(corners[from + 4], corners[from]);
            Vec3 near_rim = vec3_sub(corners[to], corners[from]);
            Vec3 far_rim = vec3_sub(corners[to + 4], corners[from + 4]);
            if (parted_along(pair, vec3_cross(edge, side), gap) ||
                parted_along(pair, vec3_cross(edge, near_rim), gap) ||
                parted_along(pair, vec3_cross(edge, far_rim), gap)) {
                return true;
            }
        }
    }
    return false;
}

bool cull_oriented_box_in_frustum(const OrientedBox *box, const Frustum *frustum, double *gap) {
    bool center_inside = true;
    for (int i = 0; i < frustum->plane_count; i++) {
        const Plane *plane = &frustum->planes[i];
        Span span =
            cull_plane_span_sphere(plane, &(Sphere){box->center, radius_along(box, plane->normal)});
        if (span_containment(span) == OUTSIDE) {
            *gap = -span.high;
            return false;
        }
        center_inside = center_inside && span.low + span.high >= 0;
    }
    if (center_inside || !frustum->has_corners) {
        return true;
    }
    double magnitude = vec3_largest(frustum->bounds.min) + vec3_largest(frustum->bounds.max);
    Pair pair = {.box = box,
                 .rounding = 32 * DBL_EPSILON * (magnitude + vec3_largest(box->center))};
    for (int i = 0; i < 8; i++) {
        pair.corners[i] = vec3_sub(frustum->corners[i], box->center);
    }
    return !parted(&pair, gap);
}
