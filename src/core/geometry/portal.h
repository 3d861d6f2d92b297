// Narrowing a camera's frustum to what is seen through an opening.
#pragma once

#include "core/geometry/frustum.h"

enum { MAX_PORTAL_POINTS = 8 };

// The convex hull of points that lie in one plane, or nearly.
typedef struct {
    Vec3 points[MAX_PORTAL_POINTS];
    int count;
} Portal;

// Whether they are near enough to one plane to have been meant as a polygon.
bool cull_portal_is_flat(const Portal *portal);

// Keeps the points whose sight lines cross the portal. False, with the frustum as it was, if there
// are none. Orthographic sight lines come from infinitely far back.
bool cull_frustum_narrow(Frustum *frustum, const Portal *portal);
