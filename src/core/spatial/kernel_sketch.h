// Rows of a sketch against a volume, 2 * LANES at a time. Include a wide_*.h with shorts first.
#pragma once

#include "core/spatial/sketch.h"

// As many as leave room in the registers for a sum beside each.
enum {
    SKETCH_VECTORS = LANES > 8 ? 8 : 6,
    SHORT_LANES = 2 * LANES,
    SKETCH_ROWS = SKETCH_VECTORS * SHORT_LANES
};

// For each vector, a bit for each row.
typedef struct {
    uint32_t inside[SKETCH_VECTORS], doubtful[SKETCH_VECTORS];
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
    for (size_t v = 0; v < SKETCH_VECTORS;
         v++) { // negative only for a row that the frame cannot hold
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
    for (size_t v = 0; v < SKETCH_VECTORS; v++) {
        WideShorts most = shorts_add(least[v], shorts_splat(volume->doubt));
        uint32_t outside = shorts_less_bits(most, shorts_load(sizes + v * SHORT_LANES));
        guesses->inside[v] = shorts_less_bits(shorts_splat(-1), least[v]);
        guesses->doubtful[v] = ~(guesses->inside[v] | outside) & (uint32_t)low_bits(SHORT_LANES);
    }
}
