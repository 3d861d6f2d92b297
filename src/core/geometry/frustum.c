#include "core/geometry/frustum.h"

#include <stddef.h>

void cull_frustum_bound(Frustum *frustum) {
    if (!frustum->has_corners) {
        frustum->bounds = cull_planes_bounds(frustum->planes, frustum->plane_count);
        return;
    }
    Aabb bounds = AABB_EMPTY;
    for (int i = 0; i < 8; i++) {
        aabb_include(&bounds, frustum->corners[i]);
    }
    double magnitude = larger(vec3_largest(bounds.min), vec3_largest(bounds.max));
    frustum->bounds = aabb_expanded(&bounds, 16 * DBL_EPSILON * magnitude);
}

void cull_frustum_from_planes(Frustum *frustum, const Plane *planes, int count) {
    *frustum = (Frustum){.plane_count = count};
    for (int i = 0; i < count; i++) {
        frustum->planes[i] = plane_normalized(planes[i]);
    }
    cull_frustum_bound(frustum);
}

void cull_frustum_translate(Frustum *frustum, Vec3 offset) {
    for (int i = 0; i < frustum->plane_count; i++) {
        frustum->planes[i].offset -= vec3_dot(frustum->planes[i].normal, offset);
    }
    for (int i = 0; i < 8; i++) {
        frustum->corners[i] = vec3_add(frustum->corners[i], offset);
    }
    for (int i = 0; i < 4; i++) {
        frustum->edges[i].origin = vec3_add(frustum->edges[i].origin, offset);
    }
    frustum->eye = vec3_add(frustum->eye, offset);
    frustum->bounds =
        (Aabb){vec3_add(frustum->bounds.min, offset), vec3_add(frustum->bounds.max, offset)};
}

// The side that holds what lies beyond `side` along `inward`.
static Plane side_plane(const Camera *camera, Vec3 inward, double side) {
    const Pose *pose = &camera->pose;
    if (camera->lens.perspective) {
        Vec3 normal = vec3_along(inward, pose->forward, -side);
        return plane_through(pose->position, vec3_scale(normal, 1 / sqrt(1 + side * side)));
    }
    return (Plane){inward, -vec3_dot(inward, pose->position) - side};
}

static Edge edge_at(const Camera *camera, double x, double y) {
    const Pose *pose = &camera->pose;
    Vec3 aside = vec3_along(vec3_scale(pose->right, x), pose->up, y);
    return camera->lens.perspective ? (Edge){pose->position, vec3_add(pose->forward, aside)}
                                    : (Edge){vec3_add(pose->position, aside), pose->forward};
}

static void set_planes(Frustum *frustum, const Camera *camera) {
    const Pose *pose = &camera->pose;
    const Lens *lens = &camera->lens;
    Plane *next = frustum->planes;
    *next++ = side_plane(camera, pose->right, lens->left);
    *next++ = side_plane(camera, vec3_scale(pose->right, -1), -lens->right);
    *next++ = side_plane(camera, pose->up, lens->bottom);
    *next++ = side_plane(camera, vec3_scale(pose->up, -1), -lens->top);
    double eye_depth = vec3_dot(pose->forward, pose->position);
    if (isfinite(lens->near_depth)) {
        *next++ = (Plane){pose->forward, -(eye_depth + lens->near_depth)};
    }
    if (isfinite(lens->far_depth)) {
        *next++ = (Plane){vec3_scale(pose->forward, -1), eye_depth + lens->far_depth};
    }
    frustum->plane_count = (int)(next - frustum->planes);
}

void cull_frustum_from_camera(Frustum *frustum, const Camera *camera) {
    const Lens *lens = &camera->lens;
    set_planes(frustum, camera);
    frustum->is_camera = true;
    frustum->has_portal = false;
    frustum->portal_sides = 0;
    frustum->perspective = lens->perspective;
    frustum->eye = camera->pose.position;
    frustum->forward = camera->pose.forward;
    frustum->near_depth = lens->near_depth;
    frustum->far_depth = frustum->padded_far = lens->far_depth;
    frustum->edges[0] = edge_at(camera, lens->left, lens->bottom);
    frustum->edges[1] = edge_at(camera, lens->right, lens->bottom);
    frustum->edges[2] = edge_at(camera, lens->right, lens->top);
    frustum->edges[3] = edge_at(camera, lens->left, lens->top);
    frustum->has_corners = frustum->plane_count == 6;
    for (int i = 0; frustum->has_corners && i < 4; i++) {
        frustum->corners[i] = edge_point(&frustum->edges[i], lens->near_depth);
        frustum->corners[i + 4] = edge_point(&frustum->edges[i], lens->far_depth);
    }
    cull_frustum_bound(frustum);
}

static Containment least(Containment a, Containment b) {
    return a < b ? a : b;
}

Containment cull_frustum_classify_aabb(const Frustum *frustum, const Aabb *box) {
    Containment result = aabb_is_empty(box) ? OUTSIDE : INSIDE;
    for (int i = 0; i < frustum->plane_count && result != OUTSIDE; i++) {
        result = least(result, span_containment(cull_plane_span_aabb(&frustum->planes[i], box)));
    }
    return result;
}

Containment cull_frustum_classify_sphere(const Frustum *frustum, const Sphere *sphere) {
    Containment result = INSIDE;
    for (int i = 0; i < frustum->plane_count && result != OUTSIDE; i++) {
        result =
            least(result, span_containment(cull_plane_span_sphere(&frustum->planes[i], sphere)));
    }
    return result;
}

ViewHeight cull_frustum_height(const Frustum *frustum) {
    const Edge *bottom = &frustum->edges[0];
    const Edge *top = &frustum->edges[3];
    return frustum->perspective ? (ViewHeight){0, vec3_distance(top->step, bottom->step)}
                                : (ViewHeight){vec3_distance(top->origin, bottom->origin), 0};
}

const char *cull_frustum_plane_name(const Frustum *frustum, int plane) {
    static const char *const names[] = {"left", "right", "bottom", "top", "near", "far"};
    if (!frustum->is_camera) {
        return NULL;
    }
    if (plane >= frustum_lens_planes(frustum)) {
        return "portal";
    }
    return names[plane == PLANE_NEAR && isinf(frustum->near_depth) ? PLANE_FAR : plane];
}
