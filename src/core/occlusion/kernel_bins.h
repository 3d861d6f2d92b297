// Keeping fragments in their bins. Include a wide_*.h and a double4_*.h first.
#pragma once

#include "core/occlusion/kernel_polygons.h"
#include "core/occlusion/kernel_split.h"

WIDE Double4 on_grid(const Fragments *fragments, Point plain, Point negated) {
    const Double4 sides = double4_of(plain, point_sub(point_splat(0), negated));
    return double4_mul(double4_sub(sides, double4_load(fragments->origin)),
                       double4_load(fragments->scale));
}

WIDE void set_row(const Fragments *fragments, Bin *bin, uint32_t row, const Fragment *fragment) {
    const Window own = window_round(fragment->corners);
    const float farthest = (float)span_over(&fragment->nearness, fragment->corners).low;
    int32_t steps[4];
    double4_truncate(steps, on_grid(fragments, own.low, own.high));
    for (int i = 0; i < 4; i++) {
        bin->bounds.least[i][row] = (int16_t)steps[i];
    }
    bin->bounds.least[BOUND_NEARNESS][row] = nearness_rank(farthest);
}

// Pieces lie within what they were cut from, so a bin's rectangle changes only when it is split.
WIDE void bound_bin(Fragments *fragments, uint32_t number, int first_bound) {
    const BoundsColumns *own = &fragments->bins.at[number].bounds;
    for (int i = first_bound; i < BOUNDS; i++) {
        int16_t least = INT16_MAX;
        for (int row = 0; row < BIN_ROWS; row++) {
            least = (int16_t)(own->least[i][row] < least ? own->least[i][row] : least);
        }
        fragments->bin_bounds.at[number / BIN_ROWS].least[i][number % BIN_ROWS] = least;
    }
}

// False when out of memory.
WIDE bool add_to_bin(Fragments *fragments, uint32_t number, uint32_t id) {
    if (!USUALLY(fragments->bins.at[number].unused)) {
        if (!split_bin(fragments, number)) {
            return false;
        }
        bound_bin(fragments, (uint32_t)fragments->bins.count - 1, BOUND_LEFT);
    }
    Bin *bin = &fragments->bins.at[number];
    const unsigned row = lowest_bit(bin->unused);
    bin->unused &= bin->unused - 1;
    bin->fragments[row] = id;
    set_row(fragments, bin, row, &fragments->all.at[id]);
    return true;
}
