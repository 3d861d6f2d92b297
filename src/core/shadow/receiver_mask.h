// Where a pass's shadows can be seen: for each cell of a coarse grid over its map, how far from the
// light the visible space goes. It follows Bittner, Mattausch, Silvennoinen and Wimmer, "Shadow
// Caster Culling for Efficient Shadow Mapping", with all the space before a camera's occluders for
// the receivers.
#pragma once

#include "core/geometry/shape.h"
#include "core/shadow/cascade.h"

enum { MASK_CELLS = 48 };

// A rectangle of a camera's picture, from 0 to 1 rightward and upward, and the depth that hides
// whatever is beyond it there.
typedef struct {
    int frustum;
    float center[2], half_size[2];
    float farthest;
} Sightline;

typedef struct {
    Camera pass;
    double cells_per_unit, padding; // the padding is in cells
    float depths[MASK_CELLS][MASK_CELLS];
} ReceiverMask;

void cull_mask_begin(ReceiverMask *mask, const Camera *pass, const Light *light);

// Adds what a camera can see between two depths. All the sightlines are that camera's.
void cull_mask_add(ReceiverMask *mask, const Frustum *camera, Span depths,
                   const Sightline *sightlines, size_t count);

bool cull_mask_may_shade(const ReceiverMask *mask, const PlacedShape *caster);
