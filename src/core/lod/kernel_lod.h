// The one place where limits are judged and levels chosen, LANES objects at a time. Include a
// wide_*.h first.
#pragma once

#include "core/lod/lod.h"

// The Lods of some lanes. Whether they are all one, which needs no gathers, is a constant.
typedef struct {
    const uint32_t *rows;
    bool are_one;
} LaneLods;

WIDE Wide lod_field(const LodSettings *settings, LaneLods lods, int field) {
    const float *fields = settings->rows + field;
    return lods.are_one ? wide_splat(fields[lods.rows[0]]) : wide_gather(fields, lods.rows);
}

// A distance is rounded only once it is known, so it is as good far from the origin as near it, and
// one within a limit stays within it. Compilers make vector code of these loops.
WIDE void round_distances(const LodSettings *settings, const double *restrict measures,
                          float *restrict distances) {
    if (settings->has_squares) {
        for (int lane = 0; lane < LANES; lane++) {
            distances[lane] = (float)sqrt(measures[lane]);
        }
        return;
    }
    for (int lane = 0; lane < LANES; lane++) {
        distances[lane] = (float)measures[lane];
    }
}

// Levels count from 1. Thresholds ascend, so the first that no lane has passed ends the search.
WIDE Wide level_of(const LodSettings *settings, LaneLods lods, Wide remoteness, Wide previous) {
    const Wide one = wide_splat(1);
    Wide level = one;
    remoteness = wide_mul(remoteness, wide_splat(settings->lod_scale));
    for (int threshold = LOD_THRESHOLDS;; threshold++) {
        Wide share = wide_select(wide_less(level, previous), wide_splat(settings->held_share), one);
        WideMask passed =
            wide_less(wide_mul(lod_field(settings, lods, threshold), share), remoteness);
        if (!mask_bits(passed)) {
            return level;
        }
        level = wide_select(passed, wide_add(level, one), level);
    }
}

// The distances between which lanes are kept. Their own limits are for a scaled distance.
typedef struct {
    Wide scale, own_min, own_max, max;
} LaneRange;

// `slack` is the share of each limit by which a lane may pass it.
WIDE LaneRange range_of(const LodSettings *settings, LaneLods lods, Wide slack) {
    Wide grown = wide_add(wide_splat(1), slack);
    Wide shrunk = wide_sub(wide_splat(1), slack);
    return (LaneRange){wide_splat(settings->distance_scale),
                       wide_mul(lod_field(settings, lods, LOD_MIN_DISTANCE), shrunk),
                       wide_mul(lod_field(settings, lods, LOD_MAX_DISTANCE), grown),
                       wide_mul(wide_splat(settings->max_distance), grown)};
}

WIDE uint64_t lanes_too_near(const LaneRange *range, Wide distance) {
    return mask_bits(wide_less(wide_mul(distance, range->scale), range->own_min));
}

WIDE uint64_t lanes_too_far(const LaneRange *range, Wide distance) {
    return mask_bits(mask_or(wide_less(range->own_max, wide_mul(distance, range->scale)),
                             wide_less(range->max, distance)));
}

WIDE void judge_lanes(const LodSettings *settings, LodColumns *columns, bool share_a_row) {
    const Wide zero = wide_splat(0);
    uint64_t too_near = 0, too_far = 0, too_small = 0, borderline = 0;
    for (size_t i = 0; i < columns->count; i += LANES) {
        const LaneLods lods = {columns->rows + i, share_a_row};
        Wide distance = wide_load(columns->distances + i);
        Wide previous = wide_from_ints(ints_load(columns->previous_levels + i));
        Wide slack =
            wide_select(wide_less(zero, previous), wide_splat(settings->limit_hysteresis), zero);
        Wide height =
            wide_add(wide_splat(settings->height_base),
                     wide_mul(wide_splat(settings->height_slope), wide_max(distance, zero)));
        Wide diameter = wide_load(columns->diameters + i);
        Wide size = wide_div(diameter, height);
        Wide smallest =
            wide_mul(wide_splat(settings->min_screen_size), wide_sub(wide_splat(1), slack));
        Wide remoteness = distance;
        if (settings->has_sizes) {
            WideMask by_size = wide_less(zero, lod_field(settings, lods, LOD_BY_SIZE));
            remoteness = wide_select(by_size, wide_div(wide_splat(1), size), distance);
        }
        const LaneRange range = range_of(settings, lods, slack);
        Wide spread = wide_min(diameter, wide_splat(FLT_MAX / 4));
        Wide least = wide_sub(distance, spread), most = wide_add(distance, spread);
        uint64_t is_far = lanes_too_far(&range, distance);
        too_near |= lanes_too_near(&range, distance) << i;
        too_far |= is_far << i;
        borderline |= ((lanes_too_near(&range, least) ^ lanes_too_near(&range, most)) |
                       (lanes_too_far(&range, least) ^ is_far))
                      << i;
        too_small |= (uint64_t)mask_bits(wide_less(size, smallest)) << i;
        wide_store(columns->screen_sizes + i, size);
        ints_store(columns->levels + i,
                   ints_from_wide(level_of(settings, lods, remoteness, previous)));
    }
    columns->too_near = too_near;
    columns->too_far = too_far;
    columns->borderline = borderline;
    columns->too_small = too_small;
}

WIDE_TARGET static void judge_lod_columns(const LodSettings *settings, LodColumns *columns) {
    for (size_t i = 0; i < columns->count; i += LANES) {
        round_distances(settings, columns->measures + i, columns->distances + i);
    }
    if (columns->share_a_row) {
        judge_lanes(settings, columns, true);
    } else {
        judge_lanes(settings, columns, false);
    }
}
