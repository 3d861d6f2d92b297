// The one place where limits are judged and levels chosen, LANES objects at a time. Include a
// wide_*.h first.
#pragma once

#include "core/lod/lod.h"

// Levels count from 1. Thresholds ascend, so the first that no lane has passed ends the search.
WIDE Wide level_of(const LodRules *rules, const uint32_t *rows, Wide distance, Wide previous) {
    const Wide one = wide_splat(1);
    Wide level = one;
    distance = wide_mul(distance, wide_splat(rules->lod_scale));
    for (const float *thresholds = rules->rows + LOD_THRESHOLDS;; thresholds++) {
        Wide share = wide_select(wide_less(level, previous), wide_splat(rules->held_share), one);
        WideMask passed = wide_less(wide_mul(wide_gather(thresholds, rows), share), distance);
        if (!mask_bits(passed)) {
            return level;
        }
        level = wide_select(passed, wide_add(level, one), level);
    }
}

WIDE_TARGET static void judge_lod_columns(const LodRules *rules, LodColumns *columns) {
    uint64_t out_of_range = 0;
    uint64_t too_small = 0;
    for (size_t i = 0; i < columns->count; i += LANES) {
        const uint32_t *rows = columns->rows + i;
        Wide distance = wide_load(columns->distances + i);
        Wide height = wide_add(wide_splat(rules->height_base),
                               wide_mul(wide_splat(rules->height_slope), distance));
        Wide size = wide_div(wide_load(columns->diameters + i), height);
        Wide farthest = wide_min(wide_gather(rules->rows + LOD_MAX_DISTANCE, rows),
                                 wide_splat(rules->max_distance));
        out_of_range |= (uint64_t)mask_bits(wide_less(farthest, distance)) << i;
        too_small |= (uint64_t)mask_bits(wide_less(size, wide_splat(rules->min_screen_size))) << i;
        wide_store(columns->screen_sizes + i, size);
        wide_store(columns->levels + i,
                   level_of(rules, rows, distance, wide_load(columns->previous_levels + i)));
    }
    columns->out_of_range = out_of_range;
    columns->too_small = too_small;
}
