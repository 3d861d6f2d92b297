// The octree's cells: cubes of one fixed integer grid, so that no world size is needed.
#pragma once

#include "core/spatial/float_box.h"

#include <stdint.h>

// The grid's step is 1/4096 of a unit, and it spans 2^40 units each way. Objects closer together
// or farther out share a cell, which costs speed alone. No path has more than TOP_LEVEL nodes.
enum { TOP_LEVEL = 54, OCTANTS = 8 };

typedef struct {
    uint64_t at[3]; // any grid point in the cell
    int level;      // its side is 2^level steps
} Cell;

// Where a box is on the grid, and its longest side.
typedef struct {
    uint64_t at[3];
    uint64_t size;
} Footprint;

static inline Footprint footprint_of(const FloatBox *box) {
    // At 010101... in binary, the origin is a third of the way across a cell of every level, so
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

static inline bool cell_holds(const Cell *cell, const uint64_t at[3]) {
    return !(((cell->at[0] ^ at[0]) | (cell->at[1] ^ at[1]) | (cell->at[2] ^ at[2])) >>
             cell->level);
}

// Grows the cell until it holds the point.
static inline void cell_include(Cell *cell, const uint64_t at[3]) {
    while (!cell_holds(cell, at)) {
        cell->level++;
    }
}

static inline int cell_octant_of(const Cell *cell, const uint64_t at[3]) {
    int bit = cell->level - 1;
    return (int)((at[0] >> bit & 1) | (at[1] >> bit & 1) << 1 | (at[2] >> bit & 1) << 2);
}

static inline Cell cell_octant(const Cell *cell, int octant) {
    Cell part = {.level = cell->level - 1};
    for (int axis = 0; axis < 3; axis++) {
        uint64_t corner = cell->at[axis] >> cell->level << cell->level;
        part.at[axis] = corner | (uint64_t)(octant >> axis & 1) << part.level;
    }
    return part;
}

// Looseness: a cell takes a box as long as its own side, so the box sticks out by half at most.
static inline bool level_fits(int level, const Footprint *footprint) {
    return footprint->size <= UINT64_C(1) << level;
}
