// The scan of a leaf's rows into a cascade's list, which also notes how far they reach along the
// light. Include a wide_*.h first.
#pragma once

#include "core/spatial/kernel_scan.h"

// Negated, the greatest depth is a least one too.
typedef struct {
    Wide least, least_negated;
} WideDepths;

WIDE WideMask lanes_not_among(uint32_t lanes) {
    static const uint32_t bits[16] = {1,   2,   4,    8,    16,   32,   64,    128,
                                      256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    return ints_disjoint(ints_splat(lanes), ints_load(bits));
}

WIDE void include_depths(WideDepths *depths, const float *axis, Columns columns, uint32_t lanes) {
    Wide low = wide_splat(0);
    Wide high = wide_splat(0);
    for (unsigned i = 0; i < 3; i++) {
        Wide a = wide_mul(load_side(columns, i, 0), wide_splat(axis[i]));
        Wide b = wide_mul(load_side(columns, MAX_SIDES + i, 0), wide_splat(axis[i]));
        low = wide_add(low, wide_min(a, b));
        high = wide_sub(high, wide_max(a, b));
    }
    WideMask left_out = lanes_not_among(lanes);
    depths->least = wide_select(left_out, depths->least, wide_min(depths->least, low));
    depths->least_negated =
        wide_select(left_out, depths->least_negated, wide_min(depths->least_negated, high));
}

WIDE bool scan_leaf_with_depths(const Walk *walk, const Visit *visit, int list) {
    enum { VECTORS = GROUP_VECTORS / 2 };
    const Block block = leaf_at(walk->index, visit->branch)->block;
    uint32_t *end = open_list(walk, list, &block);
    if (!end) {
        return false;
    }
    const uint32_t *ids = block_ids(&block, walk->id_column);
    WideDepths depths = {wide_splat(FLT_MAX), wide_splat(FLT_MAX)};
    for (uint32_t first = 0; first < block.count; first += VECTORS * LANES) {
        uint64_t kept = rows_kept(walk, visit, list, list + 1, first, VECTORS);
        for (uint32_t row = first; row < first + VECTORS * LANES; row += LANES, kept >>= LANES) {
            uint32_t lanes = (uint32_t)(kept & low_bits(LANES));
            include_depths(&depths, walk->search->depth_axis,
                           (Columns){block.sides + row, block.capacity}, lanes);
            end = ints_append(end, ids + row, lanes);
        }
    }
    close_list(walk, list, end);
    Reach *reach = &walk->hits->reaches[list];
    reach->depths.low = smaller(reach->depths.low, wide_least(depths.least));
    reach->depths.high = larger(reach->depths.high, -wide_least(depths.least_negated));
    reach->count = walk->hits->lists[list].count;
    walk->hits->work.boxes_tested += visit->tests[list] ? block.count : 0;
    return true;
}
