// The pieces into which a depth buffer's picture is cut, and the tree by which they are found: bins
// of neighbouring fragments, under one list of bins.
#pragma once

#include "core/base/array.h"
#include "core/geometry/plane.h"
#include "core/occlusion/polygon.h"

// It is on the inside of the line through each corner and the next.
typedef struct {
    Point corners[FRAGMENT_CORNERS];
    Line nearness; // nowhere greater than that of the face that covers it
    uint32_t slot; // of that face's occluder, or NO_ID while it is open
    int count;     // of corners
} Fragment;

enum { BIN_ROWS = 32, GRID_STEPS = 32000 };

// For each row, the least of each of these in it. Two sides are negated, so that all five are
// compared and merged alike. Rows and what they are compared with are rounded to 16 bits in the
// same way, which keeps their order, so neither needs padding. An unused row is INT16_MAX in all.
enum { BOUND_LEFT, BOUND_TOP, BOUND_MINUS_RIGHT, BOUND_MINUS_BOTTOM, BOUND_NEARNESS, BOUNDS };

typedef struct {
    int16_t least[BOUNDS][BIN_ROWS];
} BoundsColumns;

typedef struct {
    BoundsColumns bounds;
    uint32_t fragments[BIN_ROWS];
    uint32_t unused;      // a bit for each row
    uint32_t padding[15]; // to a power of two
} Bin;

// The pieces of a fragment go to its bin, so what holds for a bin goes on holding.
typedef struct {
    Memory *memory;
    ARRAY(Fragment) all;
    ARRAY(Bin) bins;
    ARRAY(BoundsColumns) bin_bounds; // a row for each bin
    double origin[4], scale[4];      // of the grid, for each of the four sides
    int16_t open;                    // the nearness of an open fragment
} Fragments;

// Leaves one fragment, of four corners, within `picture`.
bool cull_fragments_begin(Fragments *fragments, Memory *memory, const Fragment *whole,
                          const ScreenRect *picture);

// At the end, for the caller to fill and bound. NULL when out of memory.
Bin *cull_fragments_add_bin(Fragments *fragments);

void cull_fragments_free(Fragments *fragments);

// The upper half of its float32, as a signed number.
static inline int16_t nearness_rank(float nearness) {
    uint32_t bits = 0;
    memcpy(&bits, &nearness, sizeof bits);
    const int size = (int)(bits >> 16 & INT16_MAX);
    return (int16_t)(bits >> 31 ? -size : size);
}
