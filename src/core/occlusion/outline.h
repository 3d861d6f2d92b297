// Bounds as they are tested: where they are in the picture, and how near.
#pragma once

#include "core/occlusion/projection.h"

// A convex solid shows at a point of the picture that is within all its sides, if the nearness of
// what is drawn there leaves every `entry + weight * nearness` positive.
typedef struct {
    Lines sides, entries;
    double weights[LINE_STEP];
} Outline;

// The boxes of one space, such as the world or a mesh's own. Along each axis, a point of view
// space has `normal . point` = `scale * coordinate + offset`.
typedef struct {
    const Projection *projection;
    Placement placement;
    Vec3 normals[3];
    double scale, offsets[3], margins[3];
    double margin; // along the world's axes
} BoxAxes;

// `margin` grows each box along the world's axes.
void cull_box_axes(BoxAxes *axes, const Projection *projection, const Placement *placement,
                   double margin);

static inline Aabb box_in_columns(const float *sides, size_t stride) {
    return (Aabb){xyz(sides[0], sides[stride], sides[2 * stride]),
                  xyz(sides[3 * stride], sides[4 * stride], sides[5 * stride])};
}

void cull_outline_box(Outline *outline, const BoxAxes *axes, const Aabb *box);

// The sphere is in view space.
void cull_outline_sphere(Outline *outline, const Projection *projection, const Sphere *sphere);
