// One camera round several that look the same way, such as two eyes.
#include "core/geometry/frustum.h"

// The frustums, each as points that its edges start and end at, in the first one's view space
// with z as depth.
typedef struct {
    Vec3 points[MAX_FRUSTUMS * 8];
    int count;
    Aabb slopes; // of the edges, for each unit of depth
    bool endless;
} Outline;

static Vec3 in_pose(const Pose *pose, Vec3 v) {
    return xyz(vec3_dot(v, pose->right), vec3_dot(v, pose->up), vec3_dot(v, pose->forward));
}

static bool trace(Outline *outline, const Pose *pose, const Frustum *frustum) {
    outline->endless = outline->endless || isinf(frustum->far_reach);
    for (int i = 0; i < 4; i++) {
        Edge edge = {in_pose(pose, vec3_sub(frustum->edges[i].origin, pose->position)),
                     in_pose(pose, frustum->edges[i].step)};
        if (edge.step.z < 1e-6) {
            return false;
        }
        aabb_include(&outline->slopes, vec3_scale(edge.step, 1 / edge.step.z));
        outline->points[outline->count++] = edge_point(&edge, frustum->near_depth);
        if (isfinite(frustum->far_reach)) {
            outline->points[outline->count++] = edge_point(&edge, frustum->far_reach);
        }
    }
    return true;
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

bool cull_frustum_enclosing(const Frustums *frustums, Camera *camera) {
    const Frustum *first = frustums->at[0];
    if (!first->is_camera) {
        return false;
    }
    Vec3 up = vec3_sub(edge_point(&first->edges[3], 1), edge_point(&first->edges[0], 1));
    Pose pose = cull_pose_looking(first->eye, first->forward, up);
    Outline outline = {.slopes = AABB_EMPTY};
    for (int i = 0; i < frustums->count; i++) {
        const Frustum *frustum = frustums->at[i];
        if (!frustum->is_camera || frustum->perspective != first->perspective ||
            isinf(frustum->near_depth) || vec3_dot(frustum->forward, first->forward) < 0.75 ||
            !trace(&outline, &pose, frustum)) {
            return false;
        }
    }
    *camera = enclose(&outline, pose, first->perspective);
    return isfinite(vec3_manhattan(camera->pose.position));
}
