// From the world to a camera's picture.
//
// *View space* is the world turned and moved so that z is depth. A point's place in the picture is
// (x, y) / z under a perspective lens and (x, y) under an orthographic one. Its *nearness* is 1 / z
// or -z, which grows toward the eye and is linear across the picture of a plane.
#pragma once

#include "core/geometry/frustum.h"
#include "core/occlusion/polygon.h"

// A perspective lens sees nothing nearer than this, which keeps nearness in float32's range.
#define LEAST_DEPTH 1e-18

// From some space to view space.
typedef struct {
    Plane rows[3];
} Placement;

// The same for boxes, in float32.
typedef struct {
    bool perspective;
    float origin[3], origin_rest[3]; // whose sum is subtracted first
    float rows[3][4];
    float slack; // how far a point of view space may be from where these put it
} BoxProjection;

typedef struct {
    bool perspective;
    bool is_sound;       // false for a lens beyond float32's range, through which nothing is drawn
    Vec3 origin;         // of view space
    Vec3 axes[3];        // of view space: of unit length, square to each other and right-handed
    Point corner;        // the picture's top left
    Point across, down;  // and its edges from there
    ScreenRect picture;  // round it
    double extent;       // no coordinate in it is larger
    BoxProjection boxes; // from the world

    // In view space: those that clip occluders. The picture stands for the sides.
    Plane planes[MAX_FRUSTUM_PLANES];
    int plane_count;
} Projection;

void cull_projection_fit(Projection *projection, const Frustum *frustum);

Placement cull_projection_place(const Projection *projection, const Mat4 *transform);

// For boxes within `bounds`, each grown by `margin` along the world's axes.
BoxProjection cull_projection_for_boxes(const Projection *projection, const Placement *placement,
                                        const Aabb *bounds, double margin);

static inline Vec3 placement_point(const Placement *placement, Vec3 point) {
    return xyz(plane_distance(&placement->rows[0], point),
               plane_distance(&placement->rows[1], point),
               plane_distance(&placement->rows[2], point));
}

static inline Vec3 placement_axis(const Placement *placement, int axis) {
    const Plane *rows = placement->rows;
    return xyz(rows[0].normal.at[axis], rows[1].normal.at[axis], rows[2].normal.at[axis]);
}

// The length of its longest axis.
static inline double placement_stretch(const Placement *placement) {
    double squared = DBL_MIN;
    for (int axis = 0; axis < 3; axis++) {
        squared = larger(vec3_dot(placement_axis(placement, axis), placement_axis(placement, axis)),
                         squared);
    }
    return sqrt(squared);
}

static inline Vec3 view_vector(const Projection *projection, Vec3 vector) {
    const Vec3 *axes = projection->axes;
    return xyz(vec3_dot(axes[0], vector), vec3_dot(axes[1], vector), vec3_dot(axes[2], vector));
}

static inline Vec3 world_vector(const Projection *projection, Vec3 vector) {
    const Vec3 *axes = projection->axes;
    return vec3_along(vec3_along(vec3_scale(axes[0], vector.x), axes[1], vector.y), axes[2],
                      vector.z);
}

// Shares of the picture's width and height, from its top left.
static inline Point picture_point(const Projection *projection, double across, double down) {
    return xy(projection->corner.x + projection->across.x * across + projection->down.x * down,
              projection->corner.y + projection->across.y * across + projection->down.y * down);
}

// The nearness of what is infinitely far.
static inline double projection_horizon(const Projection *projection) {
    return projection->perspective ? 0 : -FLT_MAX / 2;
}

static inline double projection_depth(const Projection *projection, double nearness) {
    if (!(nearness > projection_horizon(projection))) {
        return INFINITY;
    }
    return projection->perspective ? 1 / nearness : -nearness;
}

// Evenly round the origin, in the plane that is square to a unit axis.
static inline void circle_around(Vec3 axis, double radius, Vec3 *points, int count) {
    const Vec3 first =
        vec3_unit(vec3_cross(axis, fabs(axis.x) < 0.5 ? xyz(1, 0, 0) : xyz(0, 1, 0)));
    const double cosine = cos(2 * PI / count), sine = sin(2 * PI / count);
    points[0] = vec3_scale(first, radius);
    for (int i = 1; i < count; i++) {
        points[i] =
            vec3_along(vec3_scale(points[i - 1], cosine), vec3_cross(axis, points[i - 1]), sine);
    }
}
