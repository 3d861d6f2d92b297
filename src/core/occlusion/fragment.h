// The pieces into which a depth buffer's picture is cut, and the tree by which they are found: bins
// of neighbouring fragments, under one list of bins.
#pragma once

#include "core/base/array.h"
#include "core/geometry/plane.h"
#include "core/occlusion/polygon.h"

typedef struct {
    Point corners[USUAL_CORNERS];
    Line nearness; // nowhere greater than that of the face that covers it
    uint32_t slot; // of that face's occluder, or NO_ID while it is open
    int count;     // of corners
} Fragment;

enum { BIN_ROWS = 32 };

// For each row, the least of each of these in it. Sides are negated so that all five are compared
// and merged alike. An unused row is infinite in all.
enum { BOUND_LEFT, BOUND_MINUS_RIGHT, BOUND_TOP, BOUND_MINUS_BOTTOM, BOUND_NEARNESS, BOUNDS };

typedef struct {
    float least[BOUNDS][BIN_ROWS];
} BoundsColumns;

typedef struct {
    BoundsColumns bounds;
    uint32_t fragments[BIN_ROWS];
    uint32_t count;
} Bin;

// The pieces of a fragment go to its bin, so what holds for a bin goes on holding.
typedef struct {
    Memory *memory;
    ARRAY(Fragment) all;
    ARRAY(Bin) bins;
    ARRAY(BoundsColumns) bin_bounds; // a row for each bin
} Fragments;

// Leaves one fragment, of four corners.
bool cull_fragments_begin(Fragments *fragments, Memory *memory, const Fragment *whole);

// At the end, for the caller to fill and bound.
bool cull_fragments_add_bin(Fragments *fragments);

void cull_fragments_free(Fragments *fragments);

FORCE_INLINE Span span_over(const Line *line, const Fragment *fragment) {
    const Point *corners = fragment->corners, slopes = xy(line->a, line->b);
    Point low = slopes, high = slopes;
    for (int i = 0; i < USUAL_CORNERS; i += 2) {
        const Point one = point_mul(slopes, corners[i]), other = point_mul(slopes, corners[i + 1]);
        const Point values = point_add(both_xs(one, other), both_ys(one, other));
        low = i ? point_min(low, values) : values;
        high = i ? point_max(high, values) : values;
    }
    return (Span){smaller(low.x, low.y) + line->c, larger(high.x, high.y) + line->c};
}

FORCE_INLINE void bin_set_row(Bin *bin, uint32_t row, const Fragment *fragment) {
    Point low = fragment->corners[0], high = low;
    for (int i = 1; i < USUAL_CORNERS; i++) {
        low = point_min(low, fragment->corners[i]);
        high = point_max(high, fragment->corners[i]);
    }
    const double farthest = span_over(&fragment->nearness, fragment).low;
    // Rounding keeps order, so these need no padding to be compared with other floats.
    const double least[BOUNDS] = {low.x, -high.x, low.y, -high.y, farthest};
    for (int i = 0; i < BOUNDS; i++) {
        bin->bounds.least[i][row] = (float)least[i];
    }
}
