// The one place where limits are judged and levels chosen, LANES objects at a time. Include a
// wide_*.h first.
#pragma once

#include "core/lod/lod.h"

// Levels count from 1. Thresholds ascend, so the first that no lane has passed ends the search.
WIDE Wide level_of(const LodRules *rules, const uint32_t *rows, Wide remoteness, Wide previous) {
    const Wide one = wide_splat(1);
    Wide level = one;
    remoteness = wide_mul(remoteness, wide_splat(rules->lod_scale));
    for (const float *thresholds = rules->rows + LOD_THRESHOLDS;; thresholds++) {
        Wide share = wide_select(wide_less(level, previous), wide_splat(rules->held_share), one);
        WideMask passed = wide_less(wide_mul(wide_gather(thresholds, rows), share), remoteness);
        if (!mask_bits(passed)) {
            return level;
        }
        level = wide_select(passed, wide_add(level, one), level);
    }
}

// `slack` is the share of each limit by which a lane may pass it.
WIDE WideMask is_out_of_range(const LodRules *rules, const uint32_t *rows, Wide distance,
                              Wide slack) {
    Wide grown = wide_add(wide_splat(1), slack);
    Wide shrunk = wide_sub(wide_splat(1), slack);
    Wide scaled = wide_mul(distance, wide_splat(rules->distance_scale));
    Wide nearest = wide_mul(wide_gather(rules->rows + LOD_MIN_DISTANCE, rows), shrunk);
    Wide farthest = wide_mul(wide_gather(rules->rows + LOD_MAX_DISTANCE, rows), grown);
    return mask_or(mask_or(wide_less(scaled, nearest), wide_less(farthest, scaled)),
                   wide_less(wide_mul(wide_splat(rules->max_distance), grown), distance));
}

WIDE_TARGET static void judge_lod_columns(const LodRules *rules, LodColumns *columns) {
    const Wide zero = wide_splat(0);
    uint64_t out_of_range = 0;
    uint64_t too_small = 0;
    for (size_t i = 0; i < columns->count; i += LANES) {
        const uint32_t *rows = columns->rows + i;
        Wide distance = wide_load(columns->distances + i);
        Wide previous = wide_load(columns->previous_levels + i);
        Wide slack =
            wide_select(wide_less(zero, previous), wide_splat(rules->limit_hysteresis), zero);
        Wide height = wide_add(wide_splat(rules->height_base),
                               wide_mul(wide_splat(rules->height_slope), wide_max(distance, zero)));
        Wide size = wide_div(wide_load(columns->diameters + i), height);
        Wide smallest =
            wide_mul(wide_splat(rules->min_screen_size), wide_sub(wide_splat(1), slack));
        Wide remoteness = distance;
        if (rules->has_sizes) {
            WideMask by_size = wide_less(zero, wide_gather(rules->rows + LOD_BY_SIZE, rows));
            remoteness = wide_select(by_size, wide_div(wide_splat(1), size), distance);
        }
        out_of_range |= (uint64_t)mask_bits(is_out_of_range(rules, rows, distance, slack)) << i;
        too_small |= (uint64_t)mask_bits(wide_less(size, smallest)) << i;
        wide_store(columns->screen_sizes + i, size);
        wide_store(columns->levels + i, level_of(rules, rows, remoteness, previous));
    }
    columns->out_of_range = out_of_range;
    columns->too_small = too_small;
}
