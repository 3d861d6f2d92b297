// An index's nodes and leaves as runs of boxes for the depth buffer. Only those that share a layer
// with `layers` count.
#pragma once

#include "core/occlusion/raster.h"
#include "core/spatial/tree.h"

static inline uint32_t rows_on_layers(const uint32_t *column, uint32_t count, uint32_t layers) {
    uint32_t rows = 0;
    for (uint32_t row = 0; row < count; row++) {
        rows |= (uint32_t)((column[row] & layers) != 0) << row;
    }
    return rows;
}

// Its octants. Its residents have no box there.
static inline Boxes boxes_of_node(const Node *node, uint32_t layers) {
    return (Boxes){(const float *)node, OCTANTS, rows_on_layers(node->layers, OCTANTS, layers)};
}

static inline Boxes boxes_of_leaf(const Leaf *leaf, uint32_t first, uint32_t layers) {
    const Block *block = &leaf->block;
    uint32_t count = block->count - first < MAX_BOXES ? block->count - first : MAX_BOXES;
    uint32_t rows = leaf->common_layers & layers
                        ? (uint32_t)low_bits(count)
                        : rows_on_layers(block_ids(block, COLUMN_LAYERS) + first, count, layers);
    return (Boxes){block->sides + first, block->capacity, rows};
}
