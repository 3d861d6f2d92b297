// The octree's cubes: cubes of one fixed integer grid, so that no world size is needed.
#pragma once

#include "core/spatial/float_box.h"

#include <stdint.h>

// The grid's step is 1/4096 of a unit, and it spans 2^40 units each way. Objects closer together
// or farther out share a cube, which costs speed alone. No path has more than TOP_LEVEL nodes.
enum { TOP_LEVEL = 54, OCTANTS = 8 };

typedef struct {
    uint64_t at[3]; // any grid point in the cube
    int level;      // its side is 2^level steps
} Cube;

// Where a box is on the grid, and its longest side.
typedef struct {
    uint64_t at[3];
    uint64_t size;
} Footprint;

static inline Footprint footprint_of(const FloatBox *box) {
    // At 010101... in binary, the origin is a third of the way across a cube of every level, so
    // the ground and the axes do not lie along the cuts.
    const int64_t origin = (INT64_C(1) << TOP_LEVEL) / 3;
    const float limit = 0x1p52F;
    Footprint footprint;
    float longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        float center = (box->min[axis] + box->max[axis]) * 2048;
        footprint.at[axis] = (uint64_t)(origin + (int64_t)glm_clamp(center, -limit, limit));
        longest = glm_max(longest, box->max[axis] - box->min[axis]);
    }
    footprint.size = (uint64_t)(int64_t)glm_min(longest * 4096, limit);
    return footprint;
}

static inline bool cube_holds(const Cube *cube, const uint64_t at[3]) {
    return !(((cube->at[0] ^ at[0]) | (cube->at[1] ^ at[1]) | (cube->at[2] ^ at[2])) >>
             cube->level);
}

// Grows the cube until it holds the point.
static inline void cube_include(Cube *cube, const uint64_t at[3]) {
    while (!cube_holds(cube, at)) {
        cube->level++;
    }
}

static inline int cube_octant_of(const Cube *cube, const uint64_t at[3]) {
    int bit = cube->level - 1;
    return (int)((at[0] >> bit & 1) | (at[1] >> bit & 1) << 1 | (at[2] >> bit & 1) << 2);
}

static inline Cube cube_octant(const Cube *cube, int octant) {
    Cube part = {.level = cube->level - 1};
    for (int axis = 0; axis < 3; axis++) {
        uint64_t corner = cube->at[axis] >> cube->level << cube->level;
        part.at[axis] = corner | (uint64_t)(octant >> axis & 1) << part.level;
    }
    return part;
}

// Looseness: a cube takes a box as long as its own side, so the box sticks out by half at most.
static inline bool level_fits(int level, const Footprint *footprint) {
    return footprint->size <= UINT64_C(1) << level;
}
