#include "core/spatial/block.h"

#include "core/base/compiler.h"

#include <string.h>

// Up to here a block grows a step at a time, which keeps the octree's leaves full.
enum { SNUG_ROWS = 256 };

static size_t bytes_for(uint32_t capacity) {
    return ((size_t)capacity * (SIDES + ID_COLUMNS) + (size_t)2 * ROW_STEP) * sizeof(float);
}

// The least of `sign` times a column, kept for several rows apart so that compilers use vectors.
FORCE_INLINE float least_of(const float *column, uint32_t count, float sign) {
    enum { APART = 8 };
    float least[APART];
    for (int i = 0; i < APART; i++) {
        least[i] = (float)FAR_AWAY;
    }
    size_t row = 0;
    for (; row + APART <= count; row += APART) {
        for (size_t i = 0; i < APART; i++) {
            least[i] = glm_min(least[i], sign * column[row + i]);
        }
    }
    for (size_t i = 0; i < APART; i++) {
        least[0] = glm_min(least[0], least[i]);
    }
    for (; row < count; row++) {
        least[0] = glm_min(least[0], sign * column[row]);
    }
    return least[0];
}

FloatBox cull_block_bounds(const Block *block) {
    FloatBox bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds.min[axis] = least_of(block_side(block, axis), block->count, 1);
        bounds.max[axis] = -least_of(block_side(block, MAX_SIDES + axis), block->count, -1);
    }
    return bounds;
}

bool cull_block_resize(Block *block, Memory *memory, uint32_t rows) {
    uint32_t steps = (rows + ROW_STEP - 1) / ROW_STEP;
    // An odd number of cache lines keeps long columns from falling into one cache set.
    Block resized = {NULL, block->count, (rows > SNUG_ROWS ? steps | 1 : steps) * ROW_STEP};
    resized.sides = cull_allocate(memory, bytes_for(resized.capacity));
    if (!resized.sides) {
        return false;
    }
    size_t used = block->count * sizeof(float);
    for (int side = 0; used && side < SIDES; side++) {
        memcpy(block_side(&resized, side), block_side(block, side), used);
    }
    for (int column = 0; used && column < ID_COLUMNS; column++) {
        memcpy(block_ids(&resized, column), block_ids(block, column), used);
    }
    cull_block_free(block, memory);
    *block = resized;
    return true;
}

bool cull_block_reserve(Block *block, Memory *memory) {
    uint32_t count = block->count;
    return count < block->capacity ||
           cull_block_resize(block, memory, count <= SNUG_ROWS ? count + 1 : count + count / 2);
}

void cull_block_free(Block *block, Memory *memory) {
    cull_free(memory, block->sides, bytes_for(block->capacity));
    *block = (Block){0};
}
