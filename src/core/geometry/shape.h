// An object's bounds where they stand: a box or sphere under a transform, with a margin.
#pragma once

#include "core/geometry/frustum.h"

typedef struct {
    bool is_sphere;
    union {
        Aabb box;
        Sphere sphere;
    };
} Shape;

typedef struct {
    Shape local;
    Mat4 transform;
    double margin; // world units, along each axis
} PlacedShape;

static inline bool shape_is_empty(const Shape *shape) {
    return !shape->is_sphere && aabb_is_empty(&shape->box);
}

static inline Aabb shape_box(const Shape *shape) {
    return shape->is_sphere ? sphere_bounds(&shape->sphere) : shape->box;
}

Aabb cull_shape_bounds(const PlacedShape *shape);

// How far the shape may have moved when its transform's 3x3 part was rounded to float32.
double cull_shape_rounding(const PlacedShape *shape);

// As a share of a shape's size.
#define MOST_SLACK 1e-4

// How far, along each axis of the world, a host that works in float32 may have misplaced a shape.
Vec3 cull_shape_slack(const Shape *local, const Mat4 *transform);

// The separating-axis test for a box, the plane test for a sphere. When false, `gap` (which may
// be NULL) is the distance along the axis that parts them.
bool cull_shape_in_frustum(const PlacedShape *shape, const Frustum *frustum, double *gap);
