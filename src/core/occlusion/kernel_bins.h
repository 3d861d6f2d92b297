// Keeping fragments in their bins. Include a wide_*.h first.
#pragma once

#include "core/occlusion/kernel_polygons.h"

WIDE float least_in(const float column[BIN_ROWS]) {
    Wide least = wide_load(column);
    for (int i = LANES; i < BIN_ROWS; i += LANES) {
        least = wide_min(least, wide_load(column + i));
    }
    return wide_least(least);
}

WIDE float greatest_in(const float column[BIN_ROWS]) {
    Wide greatest = wide_load(column);
    for (int i = LANES; i < BIN_ROWS; i += LANES) {
        greatest = wide_max(greatest, wide_load(column + i));
    }
    return -wide_least(wide_sub(wide_splat(0), greatest));
}

// Pieces lie within what they were cut from, so a bin's rectangle changes only when it is split.
WIDE void bound_bin(Fragments *fragments, uint32_t number, bool was_split) {
    const BoundsColumns *own = &fragments->bins.at[number].bounds;
    BoundsColumns *bounds = &fragments->bin_bounds.at[number / BIN_ROWS];
    const uint32_t row = number % BIN_ROWS;
    for (int i = was_split ? 0 : BOUND_NEARNESS; i < BOUNDS; i++) {
        bounds->least[i][row] = least_in(own->least[i]);
    }
}

// About half of a full bin's rows: those whose middles are farther along the axis on which the
// middles spread more.
WIDE uint32_t farther_half(const BoundsColumns *bounds) {
    float across[BIN_ROWS], down[BIN_ROWS];
    for (int i = 0; i < BIN_ROWS; i += LANES) {
        wide_store(across + i, wide_sub(wide_load(bounds->least[BOUND_LEFT] + i),
                                        wide_load(bounds->least[BOUND_MINUS_RIGHT] + i)));
        wide_store(down + i, wide_sub(wide_load(bounds->least[BOUND_TOP] + i),
                                      wide_load(bounds->least[BOUND_MINUS_BOTTOM] + i)));
    }
    const float lows[2] = {least_in(across), least_in(down)},
                highs[2] = {greatest_in(across), greatest_in(down)};
    const int axis = highs[1] - lows[1] > highs[0] - lows[0];
    float low = lows[axis], high = highs[axis];
    for (int tries = 0; tries < 8; tries++) {
        const float middle = (low + high) / 2;
        uint32_t rows = 0;
        for (int i = 0; i < BIN_ROWS; i += LANES) {
            rows |= mask_bits(wide_less(wide_splat(middle), wide_load((axis ? down : across) + i)))
                    << i;
        }
        const int surplus = bit_count(rows) - BIN_ROWS / 2;
        if (surplus >= -BIN_ROWS / 4 && surplus <= BIN_ROWS / 4) {
            return rows;
        }
        *(surplus > 0 ? &low : &high) = middle;
    }
    return (uint32_t)low_bits(BIN_ROWS / 2);
}

// Copies some of a column's rows to the start of another, and fills that up with `rest`.
WIDE void pack_column(void *to, const void *from, uint32_t rows, float rest) {
    uint32_t packed[2 * BIN_ROWS], *end = packed, filler = 0;
    memcpy(&filler, &rest, sizeof filler);
    for (int i = 0; i < BIN_ROWS; i += LANES) {
        end = ints_append(end, (const uint32_t *)from + i, rows >> i & (uint32_t)low_bits(LANES));
    }
    for (int i = 0; i < BIN_ROWS; i += LANES) {
        ints_store(end + i, ints_splat(filler));
    }
    for (int i = 0; i < BIN_ROWS; i += LANES) {
        ints_store((uint32_t *)to + i, ints_load(packed + i));
    }
}

WIDE void pack_bin(Bin *to, const Bin *from, uint32_t rows) {
    for (int i = 0; i < BOUNDS; i++) {
        pack_column(to->bounds.least[i], from->bounds.least[i], rows, INFINITY);
    }
    pack_column(to->fragments, from->fragments, rows, 0);
    to->count = (uint32_t)bit_count(rows);
}

static WIDE_TARGET bool split_bin(Fragments *fragments, uint32_t number) {
    if (!cull_fragments_add_bin(fragments)) {
        return false;
    }
    const uint32_t added = (uint32_t)fragments->bins.count - 1;
    Bin *bin = &fragments->bins.at[number];
    const uint32_t moved = farther_half(&bin->bounds);
    for (int half = 0; half < 2; half++) {
        pack_bin(half ? bin : &fragments->bins.at[added], bin, half ? ~moved : moved);
    }
    bound_bin(fragments, added, true);
    return true;
}

// Puts the fragments from `first` on into the bin from which they were cut.
WIDE bool bin_pieces(Fragments *fragments, uint32_t number, size_t first) {
    bool was_split = false;
    for (size_t id = first; id < fragments->all.count; id++) {
        if (fragments->bins.at[number].count == BIN_ROWS) {
            was_split = true;
            if (!split_bin(fragments, number)) {
                return false;
            }
        }
        Bin *bin = &fragments->bins.at[number];
        bin->fragments[bin->count] = (uint32_t)id;
        bin_set_row(bin, bin->count++, &fragments->all.at[id]);
    }
    bound_bin(fragments, number, was_split);
    return true;
}
