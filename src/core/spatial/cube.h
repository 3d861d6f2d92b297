// The octree's cubes: cubes of one fixed integer grid, so that no world size is needed.
#pragma once

#include "core/spatial/float_box.h"

#include <stdint.h>

// The grid's step is 1/4096 of a unit, and it spans 2^40 units each way. Objects closer together
// or farther out share a cube, which costs speed alone. No path has more than TOP_LEVEL nodes.
enum { GRID_LEVEL = 54, TOP_LEVEL, OCTANTS = 8 };

// A box is slender if its longest side is more than this many times the next.
enum { SLENDERNESS = 16 };

typedef struct {
    uint64_t at[3]; // any grid point in the cube
    int level;      // its side is 2^level steps
} Cube;

// Where a box is on the grid, and the side that decides how small a cube can take it.
typedef struct {
    uint64_t at[3];
    uint64_t size;
} Footprint;

// Units as steps of the grid, within its span.
static inline int64_t grid_steps(double units) {
    return (int64_t)clamped(units * 4096, -0x1p52, 0x1p52);
}

// Slender boxes, such as sprites of any depth, would all stay in one large cube. So they go by
// their thickness, and by a centre that is no finer along their length than that length. They have
// a second grid beside the first, where they cannot stretch the leaves of other boxes.
static inline void make_slender(Footprint *footprint, int long_axis, double thickness) {
    uint64_t finer_bits = footprint->size;
    for (int shift = 1; shift < 64; shift *= 2) {
        finer_bits |= finer_bits >> shift;
    }
    footprint->at[long_axis] &= ~finer_bits;
    footprint->at[0] |= UINT64_C(1) << GRID_LEVEL;
    footprint->size = (uint64_t)grid_steps(thickness);
}

// `origin` is the point of the world on which the grid is centred.
static inline Footprint footprint_of(const FloatBox *box, const Vec3 *origin) {
    // At 010101... in binary, the origin is a third of the way across a cube of every level, so
    // the ground and the axes do not lie along the cuts.
    const int64_t middle = (INT64_C(1) << GRID_LEVEL) / 3;
    Footprint footprint;
    double sides[3];
    int long_axis = 0;
    for (int axis = 0; axis < 3; axis++) {
        double center = ((double)box->min[axis] + box->max[axis]) / 2;
        footprint.at[axis] = (uint64_t)(middle + grid_steps(center - origin->at[axis]));
        sides[axis] = (double)box->max[axis] - box->min[axis];
        long_axis = sides[axis] > sides[long_axis] ? axis : long_axis;
    }
    footprint.size = (uint64_t)grid_steps(sides[long_axis]);
    double thickness = larger(sides[(long_axis + 1) % 3], sides[(long_axis + 2) % 3]);
    if (footprint.size && sides[long_axis] > SLENDERNESS * thickness) {
        make_slender(&footprint, long_axis, thickness);
    }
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

// Moves the point to the nearest that the cube holds.
static inline void cube_clamp(const Cube *cube, uint64_t at[3]) {
    for (int axis = 0; axis < 3; axis++) {
        uint64_t least = cube->at[axis] >> cube->level << cube->level;
        uint64_t most = least + ((UINT64_C(1) << cube->level) - 1);
        at[axis] = at[axis] < least ? least : at[axis];
        at[axis] = at[axis] > most ? most : at[axis];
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
