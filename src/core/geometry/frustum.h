// A convex volume to cull by, in world space and double precision.
#pragma once

#include "core/geometry/camera.h"
#include "core/geometry/plane.h"

enum { MAX_FRUSTUM_PLANES = 16, MAX_FRUSTUMS = 8 };
enum { PLANE_LEFT, PLANE_RIGHT, PLANE_BOTTOM, PLANE_TOP, PLANE_NEAR, PLANE_FAR };

// Where two sides meet. Depth is measured from the eye along `forward`.
typedef struct {
    Vec3 origin; // at depth 0
    Vec3 step;   // for each unit of depth
} Edge;

typedef struct {
    Plane planes[MAX_FRUSTUM_PLANES]; // unit normals, inward; an infinite near or far is left out
    Aabb bounds;
    Vec3 corners[8]; // near then far, in the order of `edges`
    int plane_count;
    bool has_corners;

    bool is_camera; // false for bare planes, which have none of what follows
    bool perspective;
    Vec3 eye, forward;
    Edge edges[4]; // left-bottom, right-bottom, right-top, left-top
    double near_depth, far_depth;
    double padded_far; // far_depth, plus what a float32 matrix may have lost

    // After the lens's planes come a portal's own, and then the sides of what is seen through it.
    bool has_portal;
    int portal_sides;
} Frustum;

// The number of planes that bound what a host draws: all but a portal's sides.
static inline int frustum_clip_planes(const Frustum *frustum) {
    return frustum->plane_count - frustum->portal_sides;
}

static inline int frustum_lens_planes(const Frustum *frustum) {
    return frustum_clip_planes(frustum) - frustum->has_portal;
}

// The eyes of a camera, or the passes of a light.
typedef struct {
    const Frustum *at[MAX_FRUSTUMS];
    int count;
} Frustums;

static inline Vec3 edge_point(const Edge *edge, double depth) {
    return vec3_along(edge->origin, edge->step, depth);
}

// The planes must have normals that are not zero.
void cull_frustum_from_planes(Frustum *frustum, const Plane *planes, int count);
void cull_frustum_from_camera(Frustum *frustum, const Camera *camera);

// `view` is NULL when `projection` includes it. False for a singular matrix.
bool cull_frustum_from_matrices(Frustum *frustum, const Mat4 *projection, const Mat4 *view,
                                ClipSpace clip);

// A camera that holds all the frustums. False unless they are cameras of one kind of projection
// that look much the same way.
bool cull_frustum_enclosing(const Frustums *frustums, Camera *camera);

// Fills in `bounds` from the corners, or else from the planes.
void cull_frustum_bound(Frustum *frustum);

void cull_frustum_translate(Frustum *frustum, Vec3 offset);

Containment cull_frustum_classify_aabb(const Frustum *frustum, const Aabb *box);
Containment cull_frustum_classify_sphere(const Frustum *frustum, const Sphere *sphere);

// The height of a camera's picture, in world units, is base + slope * distance.
typedef struct {
    double base, slope;
} ViewHeight;

ViewHeight cull_frustum_height(const Frustum *frustum);

// "left" and so on, or NULL for bare planes.
const char *cull_frustum_plane_name(const Frustum *frustum, int plane);
