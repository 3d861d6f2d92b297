// A best-first walk of the index, along a ray or outward from a point (Hjaltason and Samet,
// "Distance Browsing in Spatial Databases"). It gives rows one at a time, nearest first, and opens
// a branch only when its turn comes. So its cost follows what is nearer than the last row wanted.
#pragma once

#include "core/base/sort.h"
#include "core/spatial/index.h"
#include "core/spatial/slab_ray.h"

typedef struct {
    const Index *index;
    uint32_t layers;
    Memory *memory;
    Ranking *pending; // a heap of branches and rows, by their entries
    Work *work;

    // A box's entry is where the ray enters it, or else the square of its distance from the point.
    bool has_ray;
    union {
        SlabRay ray;
        FloatBox point; // padded
    };
} NearWalk;

// A rank is the bits of an entry, which is never negative, and then one that is set for a branch.
FORCE_INLINE uint64_t rank_of_entry(float entry, bool is_branch) {
    uint32_t bits = 0;
    memcpy(&bits, &entry, sizeof bits);
    return bits << 1 | is_branch;
}

FORCE_INLINE float entry_of_rank(uint64_t rank) {
    uint32_t bits = (uint32_t)(rank >> 1);
    float entry = 0;
    memcpy(&entry, &bits, sizeof entry);
    return entry;
}
