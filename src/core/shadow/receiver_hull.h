// Where a caster must be for its shadow to fall inside a convex volume: the hull of that volume
// and the light.
#pragma once

#include "core/shadow/cascade.h"

// The most that six planes make. Leaving out the rest of a longer list can only keep more.
enum { MAX_HULL_PLANES = 15 };

typedef struct {
    Plane planes[MAX_HULL_PLANES];
    int count;
} Hull;

// Each is widened by the texels that a filtered lookup reads.

// For an omni or spot light, and any of its passes.
void cull_hull_of_frustum(Hull *hull, const Light *light, const Frustum *camera,
                          const Camera *pass);

// For a cascade that was fitted to the slice.
void cull_hull_of_slice(Hull *hull, const Light *light, const Frustum *camera, Slice slice,
                        const Camera *cascade);
