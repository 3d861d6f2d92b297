// Finding the fragments whose bounds a rectangle reaches, one by one or in batches. Include a
// wide_*.h and a double4_*.h first.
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

// Bins that are added on the way are passed by.
typedef struct {
    Reach reach;
    const Fragments *fragments;
    uint32_t group, end; // of bins: where the latest group ends, and where all do
    uint32_t bins;       // a bit for each in that group that is still to come
    uint32_t bin, rows;  // the latest, and what is left of it
} Survey;

WIDE Survey survey_of(const Fragments *fragments, Window window, float nearest) {
    return (Survey){reach_of(fragments, window, nearest), fragments,
                    .end = (uint32_t)fragments->bins.count};
}

// False at the end.
WIDE bool next_bin(Survey *survey) {
    const Fragments *fragments = survey->fragments;
    for (; !survey->bins; survey->group += BIN_ROWS) {
        if (survey->group >= survey->end) {
            return false;
        }
        const uint32_t left = survey->end - survey->group;
        survey->bins =
            rows_within(&fragments->bin_bounds.at[survey->group / BIN_ROWS], &survey->reach) &
            (uint32_t)low_bits(left < BIN_ROWS ? left : BIN_ROWS);
    }
    survey->bin = survey->group - BIN_ROWS + lowest_bit(survey->bins);
    survey->bins &= survey->bins - 1;
    survey->rows = rows_within(&fragments->bins.at[survey->bin].bounds, &survey->reach);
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
    return &survey->fragments->all.at[survey->fragments->bins.at[survey->bin].fragments[row]];
}

enum { LEAST_BATCH = 16, MAX_BATCH = LEAST_BATCH + BIN_ROWS };

// The rows of some bins. A loop over them has one branch to guess, and not one for each bin.
typedef struct {
    uint32_t bins[LEAST_BATCH + 1], rows[LEAST_BATCH + 1];
    int count; // of rows
} Batch;

// False at the end.
WIDE bool next_batch(Survey *survey, Batch *batch) {
    int bin_count = 0, count = 0;
    while (count < LEAST_BATCH && next_bin(survey)) {
        batch->bins[bin_count] = survey->bin;
        batch->rows[bin_count] = survey->rows;
        bin_count += survey->rows != 0;
        count += bit_count(survey->rows);
    }
    batch->rows[bin_count] = 0;
    batch->count = count;
    return count > 0;
}

// Where a fragment is kept.
typedef struct {
    uint32_t bin, row, id;
} Seat;

// Starts as {0, batch->rows[0]}.
typedef struct {
    uint32_t bin, rows;
} BatchCursor;

WIDE Seat next_seat(const Fragments *fragments, const Batch *batch, BatchCursor *cursor) {
    const uint32_t bin = batch->bins[cursor->bin], row = lowest_bit(cursor->rows);
    cursor->rows &= cursor->rows - 1;
    cursor->bin += !cursor->rows;
    cursor->rows |= batch->rows[cursor->bin] & -(uint32_t)!cursor->rows;
    return (Seat){bin, row, fragments->bins.at[bin].fragments[row]};
}
