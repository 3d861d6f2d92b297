// Finding the fragments whose bounds a rectangle reaches. Include a wide_*.h and a double4_*.h
// first.
#pragma once

#include "core/occlusion/kernel_bins.h"

// A row's bounds are all below these if it meets a rectangle, and is not all nearer than that.
typedef struct {
    Shorts limits[BOUNDS];
} Reach;

WIDE Reach reach_of(const Fragments *fragments, Window window, float nearest) {
    const Double4 sides =
        double4_min(on_grid(fragments, window.high, window.low), double4_splat(GRID_STEPS));
    Reach reach;
    double4_splat_shorts(reach.limits, double4_max(double4_plus(sides, 1), double4_splat(0)));
    reach.limits[BOUND_NEARNESS] =
        shorts_splat((int16_t)(nearness_rank(nearest < FLT_MAX ? nearest : FLT_MAX) + 1));
    return reach;
}

WIDE Shorts lanes_within(const BoundsColumns *bounds, int first, const Reach *reach) {
    Shorts within = shorts_greater(reach->limits[0], shorts_load(bounds->least[0] + first));
    for (int i = 1; i < BOUNDS; i++) {
        within = shorts_and(
            within, shorts_greater(reach->limits[i], shorts_load(bounds->least[i] + first)));
    }
    return within;
}

WIDE uint32_t rows_within(const BoundsColumns *bounds, const Reach *reach) {
    uint32_t rows = 0;
    for (int i = 0; i < BIN_ROWS; i += 2 * SHORT_LANES) {
        rows |= shorts_bits(lanes_within(bounds, i, reach),
                            lanes_within(bounds, i + SHORT_LANES, reach))
                << i;
    }
    return rows;
}

// It ends with the groups of bins that there were at its start, however many are added on the way.
typedef struct {
    Reach reach;
    const Fragments *fragments;
    size_t next_group, group_count;
    uint32_t bins; // a bit for each in the latest group that is still to come
    uint32_t rows; // the same for the latest bin
    const Bin *bin;
} Survey;

WIDE Survey survey_of(const Fragments *fragments, Window window, float nearest) {
    return (Survey){reach_of(fragments, window, nearest), fragments,
                    .group_count = fragments->bin_bounds.count};
}

// False at the end.
WIDE bool next_bin(Survey *survey) {
    const Fragments *fragments = survey->fragments;
    while (!survey->bins) {
        if (survey->next_group == survey->group_count) {
            return false;
        }
        survey->bins = rows_within(&fragments->bin_bounds.at[survey->next_group++], &survey->reach);
    }
    survey->bin =
        &fragments->bins.at[(survey->next_group - 1) * BIN_ROWS + lowest_bit(survey->bins)];
    survey->bins &= survey->bins - 1;
    survey->rows = rows_within(&survey->bin->bounds, &survey->reach);
    return true;
}

// NULL at the end.
WIDE const Fragment *next_fragment(Survey *survey) {
    while (!survey->rows) {
        if (!next_bin(survey)) {
            return NULL;
        }
    }
    const unsigned row = lowest_bit(survey->rows);
    survey->rows &= survey->rows - 1;
    return &survey->fragments->all.at[survey->bin->fragments[row]];
}
