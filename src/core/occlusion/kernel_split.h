// Splitting a full bin, in loops that compilers turn into vector code. Include a wide_*.h first.
#pragma once

#include "core/occlusion/fragment.h"

// Fewer searches reach a bin that has no open fragment.
#define COVERED_SHARE 0.4f

// INT16_MAX for the rows that move, and INT16_MIN for those that stay. So the greater of a bound
// and its mark empties the first, and with the mark inverted it empties the second.
typedef struct {
    int16_t marks[BIN_ROWS];
    int count; // that move
} Split;

enum { STAYING = 0, MOVING = -1 };

WIDE int16_t bound_among(const BoundsColumns *bounds, int bound, int row, const Split *split,
                         int half) {
    const int16_t own = bounds->least[bound][row], mark = (int16_t)(split->marks[row] ^ half);
    return (int16_t)(own > mark ? own : mark);
}

WIDE int least_among(const BoundsColumns *bounds, int bound, const Split *split, int half) {
    int16_t least = INT16_MAX;
    for (int row = 0; row < BIN_ROWS; row++) {
        const int16_t own = bound_among(bounds, bound, row, split, half);
        least = (int16_t)(own < least ? own : least);
    }
    return least;
}

// The rows move whose middles along an axis, or else whose nearness, are past the mean.
WIDE void split_by(const BoundsColumns *bounds, int bound, Split *split) {
    int16_t values[BIN_ROWS], count = 0;
    int sum = 0;
    for (int row = 0; row < BIN_ROWS; row++) {
        values[row] = (int16_t)(bounds->least[bound][row] -
                                (bound == BOUND_NEARNESS ? 0 : bounds->least[bound + 2][row]));
        sum += values[row];
    }
    const int16_t mean = (int16_t)(sum / BIN_ROWS);
    for (int row = 0; row < BIN_ROWS; row++) {
        split->marks[row] = (int16_t)(values[row] > mean ? INT16_MAX : INT16_MIN);
        count = (int16_t)(count + (values[row] > mean));
    }
    split->count = count;
}

// As in an R-tree: how likely a search is to reach each half, times the rows that are in it.
static WIDE_TARGET float cost_of(const BoundsColumns *bounds, const Split *split,
                                 float moving_share) {
    if (split->count < BIN_ROWS / 8 || split->count > BIN_ROWS - BIN_ROWS / 8) {
        return INFINITY;
    }
    float cost = 0;
    for (int half = MOVING; half <= STAYING; half++) {
        float area =
            half == MOVING ? moving_share * (float)split->count : (float)(BIN_ROWS - split->count);
        for (int axis = 0; axis < 2; axis++) {
            area *= (float)(INT16_MAX - least_among(bounds, axis, split, half) -
                            least_among(bounds, axis + 2, split, half));
        }
        cost += area;
    }
    return cost;
}

WIDE Split best_split(const BoundsColumns *bounds, int16_t open) {
    Split splits[4];
    split_by(bounds, BOUND_LEFT, splits);
    split_by(bounds, BOUND_TOP, splits + 1);
    split_by(bounds, BOUND_NEARNESS, splits + 2);
    const bool has_open = least_among(bounds, BOUND_NEARNESS, splits + 2, STAYING) <= open;
    for (int row = 0; row < BIN_ROWS; row++) {
        splits[3].marks[row] = (int16_t)(row < BIN_ROWS / 2 ? INT16_MIN : INT16_MAX);
    }
    int best = 3;
    float least = INFINITY;
    for (int i = 0; i < 2 + has_open; i++) {
        const float cost = cost_of(bounds, splits + i, i == 2 ? COVERED_SHARE : 1);
        best = cost < least ? i : best;
        least = glm_min(cost, least);
    }
    return splits[best];
}

// Moves some of its rows to a new bin at the end. Both are left to be bounded.
static WIDE_TARGET bool split_bin(Fragments *fragments, uint32_t number) {
    Bin *added = cull_fragments_add_bin(fragments);
    if (!added) {
        return false;
    }
    Bin *bin = &fragments->bins.at[number];
    const BoundsColumns whole = bin->bounds;
    const Split split = best_split(&whole, fragments->open);
    for (int i = 0; i < BOUNDS; i++) {
        for (int row = 0; row < BIN_ROWS; row++) {
            added->bounds.least[i][row] = bound_among(&whole, i, row, &split, MOVING);
        }
        for (int row = 0; row < BIN_ROWS; row++) {
            bin->bounds.least[i][row] = bound_among(&whole, i, row, &split, STAYING);
        }
    }
    for (int i = 0; i < BIN_ROWS; i += 2 * SHORT_LANES) {
        const Shorts zero = shorts_splat(0);
        bin->unused |= shorts_bits(shorts_greater(shorts_load(split.marks + i), zero),
                                   shorts_greater(shorts_load(split.marks + i + SHORT_LANES), zero))
                       << i;
    }
    added->unused = ~bin->unused;
    memcpy(added->fragments, bin->fragments, sizeof bin->fragments);
    return true;
}
