// Boxes in columns, as the kernels read them: six of float32 sides, then layers, slots and keys.
#pragma once

#include "core/base/compiler.h"
#include "core/base/memory.h"
#include "core/spatial/float_box.h"

#include <stdint.h>

// Capacities are multiples of ROW_STEP. A kernel may read that many rows past one, so zeros follow
// the last float column (an integer read as a float is a slow denormal) and the last of all.
enum { ROW_STEP = 16 };
enum { COLUMN_LAYERS, COLUMN_SLOTS, COLUMN_KEYS, ID_COLUMNS };

typedef struct {
    float *sides;
    uint32_t count, capacity;
} Block;

typedef struct {
    FloatBox box;
    uint32_t layers; // 0 hides the row from every search
    uint32_t slot;   // the owner's name for the object
    uint32_t key;    // the user's
} Row;

static inline uint32_t *block_ids(const Block *block, int column) {
    uint32_t *first = (void *)(block->sides + (size_t)SIDES * block->capacity + ROW_STEP);
    return first + (size_t)column * block->capacity;
}

static inline float *block_side(const Block *block, int side) {
    return block->sides + (size_t)side * block->capacity;
}

static inline FloatBox block_box(const Block *block, uint32_t row) {
    FloatBox box;
    for (int side = 0; side < SIDES; side++) {
        box.side[side] = block_side(block, side)[row];
    }
    return box;
}

static inline void block_set_box(Block *block, uint32_t row, const FloatBox *box) {
    for (int side = 0; side < SIDES; side++) {
        block_side(block, side)[row] = box->side[side];
    }
}

FORCE_INLINE void block_prefetch_box(const Block *block, uint32_t row) {
    for (int side = 0; side < SIDES; side++) {
        PREFETCH(block_side(block, side) + row);
    }
}

static inline Row block_row(const Block *block, uint32_t row) {
    return (Row){block_box(block, row), block_ids(block, COLUMN_LAYERS)[row],
                 block_ids(block, COLUMN_SLOTS)[row], block_ids(block, COLUMN_KEYS)[row]};
}

static inline void block_set_row(Block *block, uint32_t row, const Row *values) {
    block_set_box(block, row, &values->box);
    block_ids(block, COLUMN_LAYERS)[row] = values->layers;
    block_ids(block, COLUMN_SLOTS)[row] = values->slot;
    block_ids(block, COLUMN_KEYS)[row] = values->key;
}

// Of all its rows, hidden or not.
FloatBox cull_block_bounds(const Block *block);

// Grows or shrinks the block to hold `rows`, which is no less than its count and not zero.
bool cull_block_resize(Block *block, Memory *memory, uint32_t rows);

// Makes room for one more row.
bool cull_block_reserve(Block *block, Memory *memory);

void cull_block_free(Block *block, Memory *memory);
