#include "core/geometry/separating_axis.h"

#include "core/base/assertion.h"

typedef struct {
    const Zonotope *box;
    double margin;
    Vec3 corners[8]; // the frustum's, from the box's origin
    double rounding;
} Pair;

// From its origin. Going by its ends keeps the near one of a very long box, which a centre loses.
static Span span_along(const Zonotope *box, double margin, Vec3 axis) {
    Span span = {-margin * vec3_manhattan(axis), margin * vec3_manhattan(axis)};
    for (int i = 0; i < 3; i++) {
        const Generator *edge = &box->generators[i];
        const double rate = vec3_dot(edge->step, axis), first = rate * edge->low,
                     last = rate * edge->high;
        span = (Span){span.low + smaller(first, last), span.high + larger(first, last)};
    }
    return span;
}

static bool parted_along(const Pair *pair, Vec3 axis, double *gap) {
    Span frustum = {INFINITY, -INFINITY};
    for (int i = 0; i < 8; i++) {
        double along = vec3_dot(pair->corners[i], axis);
        frustum = (Span){smaller(frustum.low, along), larger(frustum.high, along)};
    }
    const Span box = span_along(pair->box, pair->margin, axis);
    double apart = larger(frustum.low - box.high, box.low - frustum.high);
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
        Vec3 edge = pair->box->generators[i].step;
        if (parted_along(pair, vec3_cross(edge, pair->box->generators[(i + 1) % 3].step), gap)) {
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

// Most boxes that straddle a plane have their innermost corner inside, which saves trying every
// axis.
static bool corner_is_inside(const Zonotope *box, Vec3 inward, const Frustum *frustum) {
    Vec3 corner = box->origin;
    for (int i = 0; i < 3; i++) {
        const Generator *edge = &box->generators[i];
        corner = vec3_along(corner, edge->step,
                            vec3_dot(edge->step, inward) > 0 ? edge->high : edge->low);
    }
    bool is_inside = true;
    for (int i = 0; i < frustum->plane_count; i++) {
        is_inside &= plane_distance(&frustum->planes[i], corner) >= 0;
    }
    return is_inside;
}

bool cull_zonotope_in_frustum(const Zonotope *box, double margin, const Frustum *frustum,
                              double *gap) {
    ASSERT(box->count == 3);
    const Plane *beyond = NULL; // one that its centre is outside
    for (int i = 0; i < frustum->plane_count; i++) {
        const Plane *plane = &frustum->planes[i];
        const Span own = span_along(box, margin, plane->normal);
        const Span span = {cull_plane_clearance(plane, box->origin, own.low),
                           cull_plane_clearance(plane, box->origin, own.high)};
        if (span_containment(span) == OUTSIDE) {
            *gap = -span.high;
            return false;
        }
        beyond = span.low + span.high >= 0 ? beyond : plane;
    }
    if (!beyond || !frustum->has_corners || corner_is_inside(box, beyond->normal, frustum)) {
        return true;
    }
    double magnitude = vec3_largest(frustum->bounds.min) + vec3_largest(frustum->bounds.max) +
                       vec3_largest(box->origin);
    for (int i = 0; i < 3; i++) {
        const Generator *edge = &box->generators[i];
        magnitude += vec3_largest(edge->step) * larger(fabs(edge->low), fabs(edge->high));
    }
    Pair pair = {box, margin, .rounding = 32 * DBL_EPSILON * magnitude};
    for (int i = 0; i < 8; i++) {
        pair.corners[i] = vec3_sub(frustum->corners[i], box->origin);
    }
    return !parted(&pair, gap);
}
