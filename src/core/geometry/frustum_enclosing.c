// One camera round several that look the same way, such as two eyes.
#include "core/geometry/frustum.h"

// An axis fits if every frustum looks within 41 degrees of it, and every edge advances along it.
#define LEAST_COSINE 0.75
#define LEAST_ADVANCE 1e-6

enum { AXIS_STEPS = 256 };

// The frustums, each as points that its edges start and end at, in the result's view space with z
// as depth.
typedef struct {
    Vec3 points[MAX_FRUSTUMS * 8];
    int count;
    Aabb slopes; // of the edges, for each unit of depth
    bool endless;
} Outline;

static Vec3 in_pose(const Pose *pose, Vec3 v) {
    return xyz(vec3_dot(v, pose->right), vec3_dot(v, pose->up), vec3_dot(v, pose->forward));
}

static void trace(Outline *outline, const Pose *pose, const Frustum *frustum) {
    outline->endless = outline->endless || isinf(frustum->padded_far);
    for (int i = 0; i < 4; i++) {
        Edge edge = {in_pose(pose, vec3_sub(frustum->edges[i].origin, pose->position)),
                     in_pose(pose, frustum->edges[i].step)};
        aabb_include(&outline->slopes, vec3_scale(edge.step, 1 / edge.step.z));
        outline->points[outline->count++] = edge_point(&edge, frustum->near_depth);
        if (isfinite(frustum->padded_far)) {
            outline->points[outline->count++] = edge_point(&edge, frustum->padded_far);
        } else if (!frustum->perspective && fabs(edge.step.x) + fabs(edge.step.y) > 1e-9) {
            // Parallel sides can hold an endless edge that slants only by being as far out.
            outline->points[outline->count++] = edge_point(&edge, MAX_COORDINATE);
        }
    }
}

// Slides the widest slopes out until they hold every point. The horizontal pair and the vertical
// pair then meet at different depths, and the apex goes to the one farther back.
static Vec3 apex_behind(const Outline *outline, double nearest) {
    const Aabb *slopes = &outline->slopes;
    Aabb at_zero = AABB_EMPTY;
    for (int i = 0; i < outline->count; i++) {
        Vec3 point = outline->points[i];
        at_zero.min = vec3_min(at_zero.min, vec3_along(point, slopes->min, -point.z));
        at_zero.max = vec3_max(at_zero.max, vec3_along(point, slopes->max, -point.z));
    }
    Vec3 width = vec3_sub(at_zero.max, at_zero.min);
    Vec3 spread = vec3_sub(slopes->max, slopes->min);
    double depth = smaller(smaller(-width.x / spread.x, -width.y / spread.y), nearest);
    Vec3 low = vec3_along(at_zero.min, slopes->min, depth);
    Vec3 high = vec3_along(at_zero.max, slopes->max, depth);
    return xyz((low.x + high.x) / 2, (low.y + high.y) / 2, depth);
}

static Camera enclose(const Outline *outline, Pose pose, bool perspective) {
    Aabb extent = AABB_EMPTY;
    for (int i = 0; i < outline->count; i++) {
        aabb_include(&extent, outline->points[i]);
    }
    Vec3 apex = perspective ? apex_behind(outline, extent.min.z) : vec3_splat(0);
    const Aabb *sides = perspective ? &outline->slopes : &extent;
    pose.position = vec3_along(vec3_along(pose.position, pose.right, apex.x), pose.up, apex.y);
    pose.position = vec3_along(pose.position, pose.forward, apex.z);
    double far_depth = outline->endless ? INFINITY : extent.max.z - apex.z;
    return (Camera){pose,
                    {sides->min.x, sides->max.x, sides->min.y, sides->max.y, extent.min.z - apex.z,
                     far_depth, perspective}};
}

// How far the axis is from failing its worst limit, and which way that limit lies.
static double slack_of(const Frustums *frustums, Vec3 axis, Vec3 *worst) {
    double least = INFINITY;
    for (int i = 0; i < frustums->count; i++) {
        const Frustum *frustum = frustums->at[i];
        for (int edge = 0; edge <= 4; edge++) {
            Vec3 limit = edge < 4 ? frustum->edges[edge].step : frustum->forward;
            double slack = (vec3_dot(limit, axis) - (edge < 4 ? LEAST_ADVANCE : LEAST_COSINE)) /
                           vec3_length(limit);
            if (slack < least) {
                least = slack;
                *worst = vec3_unit(limit);
            }
        }
    }
    return least;
}

// The mean of their axes if it fits. Otherwise the best of their own, and of those met on a walk
// from the mean toward whichever limit is worst.
static bool find_axis(const Frustums *frustums, Vec3 *best) {
    Vec3 axis = vec3_splat(0);
    for (int i = 0; i < frustums->count; i++) {
        axis = vec3_add(axis, frustums->at[i]->forward);
    }
    *best = axis = vec3_unit(axis);
    Vec3 worst = axis;
    double most = slack_of(frustums, axis, &worst);
    int tries = most < 0 ? AXIS_STEPS + frustums->count : 0;
    for (int i = 0; i < tries; i++) {
        axis = i < AXIS_STEPS ? vec3_unit(vec3_along(axis, worst, 1.0 / (i + 4)))
                              : frustums->at[i - AXIS_STEPS]->forward;
        double slack = slack_of(frustums, axis, &worst);
        if (slack > most) {
            most = slack;
            *best = axis;
        }
    }
    return most >= 0;
}

static Vec3 up_of(const Frustum *frustum) {
    const Edge *top = &frustum->edges[3];
    const Edge *bottom = &frustum->edges[0];
    return vec3_unit(frustum->perspective ? vec3_sub(top->step, bottom->step)
                                          : vec3_sub(top->origin, bottom->origin));
}

static bool comes_before(const Frustum *a, const Frustum *b) {
    const Vec3 pairs[3][2] = {{a->forward, b->forward}, {a->eye, b->eye}, {up_of(a), up_of(b)}};
    for (int i = 0; i < 9; i++) {
        double difference = pairs[i / 3][0].at[i % 3] - pairs[i / 3][1].at[i % 3];
        if (difference != 0) {
            return difference < 0;
        }
    }
    return false;
}

// So that the order in which they were given decides no tie and no rounding.
static Frustums in_fixed_order(const Frustums *given) {
    Frustums sorted = *given;
    for (int i = 1; i < sorted.count; i++) {
        int place = i;
        for (; place > 0 && comes_before(given->at[i], sorted.at[place - 1]); place--) {
            sorted.at[place] = sorted.at[place - 1];
        }
        sorted.at[place] = given->at[i];
    }
    return sorted;
}

bool cull_frustum_enclosing(const Frustums *frustums, Camera *camera) {
    bool perspective = frustums->at[0]->perspective;
    for (int i = 0; i < frustums->count; i++) {
        const Frustum *frustum = frustums->at[i];
        if (!frustum->is_camera || frustum->perspective != perspective ||
            isinf(frustum->near_depth)) {
            return false;
        }
    }
    Frustums sorted = in_fixed_order(frustums);
    Vec3 axis;
    if (!find_axis(&sorted, &axis)) {
        return false;
    }
    Vec3 eye = vec3_splat(0);
    Vec3 up = vec3_splat(0);
    for (int i = 0; i < sorted.count; i++) {
        eye = vec3_along(eye, sorted.at[i]->eye, 1.0 / sorted.count);
        up = vec3_add(up, up_of(sorted.at[i]));
    }
    Pose pose = cull_pose_looking(eye, axis, up);
    Outline outline = {.slopes = AABB_EMPTY};
    for (int i = 0; i < sorted.count; i++) {
        trace(&outline, &pose, sorted.at[i]);
    }
    *camera = enclose(&outline, pose, perspective);
    return isfinite(vec3_manhattan(camera->pose.position));
}
