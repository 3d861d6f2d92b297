// Rows of a sketch against a volume, 2 * LANES at a time. Include a wide_*.h with shorts first.
#pragma once

#include "core/spatial/kernel_tests.h"

// As many as leave room in the registers for a sum beside each.
enum {
    SKETCH_VECTORS = LANES > 8 ? 8 : 6,
    SHORT_LANES = 2 * LANES,
    SKETCH_ROWS = SKETCH_VECTORS * SHORT_LANES
};

// A run is long enough that the rows in doubt can all be fetched before the first is tested.
enum { RUN_VECTORS = 16 * SKETCH_VECTORS, RUN_ROWS = RUN_VECTORS * SHORT_LANES };

// A vector that is not wholly outside, with a bit for each of its rows.
typedef struct {
    uint32_t first_row, inside, doubtful;
} Guess;

typedef struct {
    size_t count;
    Guess at[RUN_VECTORS];
} Guesses;

// `terms` is a constant, so that its loop unrolls.
WIDE void lower_to_plane(const SketchPlane *plane, int terms, size_t first, WideShorts *least) {
    for (size_t v = 0; v < SKETCH_VECTORS; v++) {
        WideShorts sum = shorts_splat(plane->offset);
        for (int term = 0; term < terms; term++) {
            WideShorts coordinate = shorts_load(plane->columns[term] + first + v * SHORT_LANES);
            sum = shorts_add(sum, shorts_mul_high(coordinate, shorts_splat(plane->weights[term])));
        }
        least[v] = shorts_min(least[v], sum);
    }
}

WIDE void guess_rows(const Sketch *sketch, const SketchVolume *volume, size_t first,
                     Guesses *guesses) {
    const int16_t *sizes = sketch_column(sketch, SKETCH_SIZE_COLUMN) + first;
    WideShorts least[SKETCH_VECTORS];
    // Each starts negative only for a row that the frame cannot hold.
    for (size_t v = 0; v < SKETCH_VECTORS; v++) {
        least[v] = shorts_add(shorts_load(sizes + v * SHORT_LANES),
                              shorts_splat(twice_over(INT16_MAX / 2)));
    }
    for (const SketchPlane *plane = volume->planes; plane < volume->planes + volume->plane_count;
         plane++) {
        if (plane->term_count == 1) {
            lower_to_plane(plane, 1, first, least);
        } else if (plane->term_count == 2) {
            lower_to_plane(plane, 2, first, least);
        } else {
            lower_to_plane(plane, 3, first, least);
        }
    }
    size_t count = guesses->count;
    for (size_t v = 0; v < SKETCH_VECTORS; v++) {
        WideShorts most = shorts_add(least[v], shorts_splat(volume->doubt));
        uint32_t possible = ~shorts_less_bits(most, shorts_load(sizes + v * SHORT_LANES)) &
                            (uint32_t)low_bits(SHORT_LANES);
        uint32_t inside = shorts_less_bits(shorts_splat(-1), least[v]);
        guesses->at[count] =
            (Guess){(uint32_t)(first + v * SHORT_LANES), inside, possible ^ inside};
        count += possible != 0;
    }
    guesses->count = count;
}

// Returns how many rows were in doubt.
WIDE size_t settle_doubts(const Volume *volume, uint32_t tests, const Block *block,
                          Guesses *guesses) {
    uint32_t doubtful[RUN_VECTORS];
    size_t count = 0;
    size_t rows = 0;
    for (uint32_t i = 0; i < guesses->count; i++) {
        doubtful[count] = i;
        count += guesses->at[i].doubtful != 0;
    }
    for (size_t i = 0; i < count; i++) {
        const Guess *guess = &guesses->at[doubtful[i]];
        for (int side = 0; side < SIDES; side++) {
            PREFETCH(block_side(block, side) + guess->first_row + lowest_bit(guess->doubtful));
        }
    }
    for (size_t i = 0; i < count; i++) {
        Guess *guess = &guesses->at[doubtful[i]];
        for (uint32_t left = guess->doubtful; left; left &= left - 1, rows++) {
            Columns box = {block->sides + guess->first_row + lowest_bit(left), block->capacity};
            guess->inside |= (uint32_t)box_is_kept(volume, tests, box) << lowest_bit(left);
        }
    }
    return rows;
}
