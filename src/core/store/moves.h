// A bulk move: some slots, and a position or a matrix for each.
#pragma once

#include "core/store/collection.h"

enum { POSITION_NUMBERS = 3, TRANSFORM_NUMBERS = 16 };

typedef struct {
    IdList slots;
    ARRAY(double) numbers;
} Moves;

static inline void moves_free(Moves *moves, Memory *memory) {
    ARRAY_FREE(memory, &moves->slots);
    ARRAY_FREE(memory, &moves->numbers);
}

static inline Mat4 moves_matrix(const Moves *moves, size_t move) {
    Mat4 matrix;
    memcpy(&matrix, moves->numbers.at + TRANSFORM_NUMBERS * move, sizeof matrix);
    return matrix;
}

// How many moves ahead each link of the chain from a slot to its row is fetched.
enum { PLACE_LEAD = 24, LEAF_LEAD = 16, ROW_LEAD = 8 };

static inline void moves_prefetch(const Moves *moves, size_t move, const Collection *collection) {
    if (move + PLACE_LEAD < moves->slots.count) {
        const uint32_t *slots = moves->slots.at + move;
        index_prefetch_place(&collection->index, slots[PLACE_LEAD]);
        index_prefetch_leaf(&collection->index, slots[LEAF_LEAD]);
        index_prefetch_row(&collection->index, slots[ROW_LEAD]);
        if (collection->has_spheres) {
            PREFETCH(&collection->spheres.at[slots[LEAF_LEAD]]);
        }
    }
}
