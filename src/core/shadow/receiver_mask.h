// Where a pass's shadows can be seen: for each cell of a coarse grid over its map, how far from the
// light the visible space goes. It follows Bittner, Mattausch, Silvennoinen and Wimmer, "Shadow
// Caster Culling for Efficient Shadow Mapping", with all the space before a camera's occluders for
// the receivers.
#pragma once

#include "core/geometry/shape.h"
#include "core/shadow/cascade.h"
#include "core/shadow/sightlines.h"

enum { MASK_CELLS = 48, BLOCK_CELLS = 4, MASK_BLOCKS = MASK_CELLS / BLOCK_CELLS };

typedef struct {
    Camera pass;
    double cells_per_unit, padding; // the padding is in cells
    float depths[MASK_CELLS][MASK_CELLS];
    float block_depths[MASK_BLOCKS][MASK_BLOCKS]; // the greatest in each square of cells
} ReceiverMask;

void cull_mask_begin(ReceiverMask *mask, const Camera *pass, const Light *light);

// Adds what a camera can see between two depths. All the sightlines are that camera's.
void cull_mask_add(ReceiverMask *mask, const Frustum *camera, Span depths,
                   const Sightline *sightlines, size_t count);

// After the last has been added. False if no shadow can be seen at all.
bool cull_mask_end(ReceiverMask *mask);

// A bounding sphere settles most casters, and is quicker to fetch and test than a shape.
typedef enum { SHADES_NOTHING, MAY_SHADE, SHADES } Shading;
Shading cull_mask_shading(const ReceiverMask *mask, Vec3 center, double radius);

bool cull_mask_may_shade(const ReceiverMask *mask, const PlacedShape *caster);
