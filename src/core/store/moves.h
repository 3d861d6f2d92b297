// A bulk move: some slots, and a position or a matrix for each.
#pragma once

#include "core/store/collection.h"

enum { POSITION_NUMBERS = 3, POSITION_BYTES = 12, TRANSFORM_NUMBERS = 16 };

typedef struct {
    IdList slots;
    ARRAY(double) numbers;
    const unsigned char *floats; // positions as the caller's float32, in place of `numbers`
} Moves;

static inline void moves_free(Moves *moves, Memory *memory) {
    ARRAY_FREE(memory, &moves->slots);
    ARRAY_FREE(memory, &moves->numbers);
}

// The bytes need not be aligned.
static inline float float_at(const unsigned char *bytes, size_t i) {
    float number = 0;
    memcpy(&number, bytes + i * sizeof number, sizeof number);
    return number;
}

static inline Mat4 moves_matrix(const Moves *moves, size_t move) {
    Mat4 matrix;
    memcpy(&matrix, moves->numbers.at + TRANSFORM_NUMBERS * move, sizeof matrix);
    return matrix;
}

FORCE_INLINE void moves_prefetch(const Moves *moves, size_t move, const Collection *collection) {
    index_prefetch(&collection->index, moves->slots, move);
    if (collection->has_spheres) {
        PREFETCH(&collection->spheres.at[id_ahead(moves->slots, move)]);
    }
}
