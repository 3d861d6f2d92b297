// A walk of the index along a ray. It gives the rows that the ray meets one at a time, nearest
// first, and opens a branch only when its turn comes. So its cost follows the distance to the hit.
#pragma once

#include "core/base/sort.h"
#include "core/spatial/index.h"
#include "core/spatial/slab_ray.h"

typedef struct {
    const Index *index;
    uint32_t layers;
    Memory *memory;
    Ranking *pending; // a heap of branches and rows, by where the ray enters them
    Work *work;
    SlabRay ray;
} RayWalk;

// A rank is the bits of an entry, which is never negative, and then one that is set for a branch.
FORCE_INLINE uint64_t rank_of_entry(float entry, bool is_branch) {
    uint32_t bits = 0;
    memcpy(&bits, &entry, sizeof bits);
    return bits << 1 | is_branch;
}
