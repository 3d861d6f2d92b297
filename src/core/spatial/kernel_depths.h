// How far the rows that a scan keeps for a cascade reach along the light. Include a wide_*.h first.
#pragma once

#include "core/spatial/kernel_tests.h"

// Negated, the greatest depth is a least one too.
typedef struct {
    Wide axis[3], least, least_negated;
    const float *nearest[3], *farthest[3];
} WideDepths;

WIDE WideDepths depths_begin(const float *axis, const Block *block) {
    WideDepths depths = {.least = wide_splat(FLT_MAX), .least_negated = wide_splat(FLT_MAX)};
    for (int i = 0; i < 3; i++) {
        depths.axis[i] = wide_splat(axis[i]);
        depths.nearest[i] = block_side(block, i + (axis[i] < 0 ? MAX_SIDES : 0));
        depths.farthest[i] = block_side(block, i + (axis[i] < 0 ? 0 : MAX_SIDES));
    }
    return depths;
}

WIDE WideMask lanes_not_among(uint32_t lanes) {
    static const uint32_t bits[16] = {1,   2,   4,    8,    16,   32,   64,    128,
                                      256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    return ints_disjoint(ints_splat(lanes), ints_load(bits));
}

WIDE void depths_include(WideDepths *depths, size_t row, uint32_t lanes) {
    Wide low = wide_splat(0);
    Wide high = wide_splat(0);
    for (int i = 0; i < 3; i++) {
        low = wide_add(low, wide_mul(wide_load(depths->nearest[i] + row), depths->axis[i]));
        high = wide_sub(high, wide_mul(wide_load(depths->farthest[i] + row), depths->axis[i]));
    }
    WideMask left_out = lanes_not_among(lanes);
    depths->least = wide_select(left_out, depths->least, wide_min(depths->least, low));
    depths->least_negated =
        wide_select(left_out, depths->least_negated, wide_min(depths->least_negated, high));
}

WIDE void depths_end(const WideDepths *depths, Span *span) {
    span->low = smaller(span->low, wide_least(depths->least));
    span->high = larger(span->high, -wide_least(depths->least_negated));
}
