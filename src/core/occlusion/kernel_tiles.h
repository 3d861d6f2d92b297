// What drawing and testing share: a tile is SUBTILES / LANES vectors. Include a wide_*.h first.
#pragma once

#include "core/occlusion/raster.h"

static const float COUNTING[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

// The first pixel of each subtile, within its tile.
static const float SUBTILE_X[SUBTILES] = {0, 8, 16, 24, 0, 8, 16, 24, 0, 8, 16, 24, 0, 8, 16, 24};
static const float SUBTILE_Y[SUBTILES] = {0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12};
enum { LAST_SUBTILE_X = TILE_WIDTH - SUBTILE_WIDTH, LAST_SUBTILE_Y = TILE_HEIGHT - SUBTILE_HEIGHT };

WIDE Wide wide_abs(Wide a) {
    return wide_max(a, wide_sub(wide_splat(0), a));
}

WIDE Wide wide_clamp(Wide a, Wide low, Wide high) {
    return wide_min(wide_max(a, low), high);
}

WIDE Wide wide_scale(Wide a, float factor) {
    return wide_mul(a, wide_splat(factor));
}

WIDE Wide wide_plus(Wide a, float term) {
    return wide_add(a, wide_splat(term));
}

// a * b + c, rounded twice.
WIDE Wide wide_mul_add(Wide a, Wide b, Wide c) {
    return wide_add(wide_mul(a, b), c);
}

WIDE WideMask ints_zero(WideInts a) {
    return ints_disjoint(a, a);
}

// Which tile or subtile a coordinate that is not negative is in.
WIDE Wide cell_of(Wide coordinate, float size) {
    return wide_from_ints(ints_from_wide(wide_scale(coordinate, 1 / size)));
}

// The first pixel of LANES tiles in a row.
WIDE Wide tiles_x(int column) {
    return wide_plus(wide_scale(wide_load(COUNTING), TILE_WIDTH), (float)(column * TILE_WIDTH));
}

// The lanes from 0 to `last`, which may be past them all.
WIDE uint32_t lanes_up_to(uint32_t last) {
    return (2U << (last < LANES ? last : LANES - 1)) - 1;
}

// The bits of a row of the tile that starts at `x`. The masks of subtiles are the transpose of
// these.
WIDE WideInts pixels_between(WideInts first, WideInts end, uint32_t x) {
    return ints_without(ints_bits_from(ints_sub(first, ints_splat(x))),
                        ints_bits_from(ints_sub(end, ints_splat(x))));
}
