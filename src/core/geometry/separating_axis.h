// The exact test of a box against a frustum (Eberly, "Intersection of Convex Objects: The Method
// of Separating Axes"). Any axis that parts them proves it, so a degenerate one does no harm.
#pragma once

#include "core/geometry/frustum.h"

typedef struct {
    Vec3 center;
    Vec3 axes[3]; // of any length and at any angles
    Vec3 half_extents;
    double margin; // along each world axis
} OrientedBox;

// With no corners to go by it is the plane test. When false, `gap` is set.
bool cull_oriented_box_in_frustum(const OrientedBox *box, const Frustum *frustum, double *gap);
