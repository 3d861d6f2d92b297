// The exact test of a box against a frustum (Eberly, "Intersection of Convex Objects: The Method
// of Separating Axes"). Any axis that parts them proves it, so a degenerate one does no harm.
#pragma once

#include "core/geometry/frustum.h"
#include "core/geometry/zonotope.h"

// For a finite box, grown by `margin` along each world axis. With no corners to go by it is the
// plane test. When false, `gap` is set.
bool cull_zonotope_in_frustum(const Zonotope *box, double margin, const Frustum *frustum,
                              double *gap);
