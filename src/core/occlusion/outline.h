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
} BoxAxes;

// `margin` grows each box along the world's axes.
void cull_box_axes(BoxAxes *axes, const Projection *projection, const Placement *placement,
                   double margin);

// Most bounds are settled without their outline, so that is made only when it is asked for.
typedef struct {
    Point center; // some point of it
    double center_nearness;
    const BoxAxes *axes; // NULL once it has its outline
    Aabb box;
    Outline outline;
} Occludee;

void cull_outline_box(Outline *outline, const BoxAxes *axes, const Aabb *box);

// The sphere is in view space.
void cull_outline_sphere(Outline *outline, const Projection *projection, const Sphere *sphere);

static inline void occludee_set_center(Occludee *occludee, const Projection *projection,
                                       Vec3 center) {
    const double scale = projection->perspective ? 1 / larger(center.z, LEAST_DEPTH) : 1;
    occludee->center = (Point){center.x * scale, center.y * scale};
    occludee->center_nearness = !projection->perspective ? -center.z
                                : center.z > LEAST_DEPTH ? scale
                                                         : -1;
}

static inline const Outline *occludee_outline(Occludee *occludee) {
    if (occludee->axes) {
        cull_outline_box(&occludee->outline, occludee->axes, &occludee->box);
        occludee->axes = NULL;
    }
    return &occludee->outline;
}
