// Changes that reach every branch of the index.
#include "core/spatial/tree.h"

// Fewer than in any but a contrived world. More branches are still made as they are needed.
enum { ROWS_A_LEAF = 32, ROWS_A_NODE = 128 };

bool cull_index_reserve(Index *index) {
    Memory *memory = index->memory;
    uint32_t rows = index->capacity;
    if (!ARRAY_RESERVE(memory, &index->places, rows)) {
        return false;
    }
    if (index->flat) {
        return rows <= index->spare.capacity || cull_block_resize(&index->spare, memory, rows);
    }
    return ARRAY_RESERVE(memory, &index->leaves, rows / ROWS_A_LEAF) &&
           ARRAY_RESERVE(memory, &index->nodes, rows / ROWS_A_NODE);
}

static Branch copy_leaf(Index *into, Leaf leaf, Link link) {
    uint32_t number = (uint32_t)into->leaves.count++;
    if (leaf.block.count + ROW_STEP <= leaf.block.capacity) {
        (void)cull_block_resize(&leaf.block, into->memory, leaf.block.count);
    }
    for (uint32_t row = 0; row < leaf.block.count; row++) {
        into->places.at[block_ids(&leaf.block, COLUMN_SLOTS)[row]].leaf = number;
    }
    leaf.link = link;
    into->leaves.at[number] = leaf;
    return number | LEAF_BIT;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than TOP_LEVEL
static Branch copy_node(Index *into, const Index *from, Branch original, Link link) {
    Branch copy = (Branch)into->nodes.count++;
    Node *node = &into->nodes.at[copy];
    *node = from->nodes.at[original];
    node->link = link;
    for (int lane = 0; lane < CHILDREN; lane++) {
        Branch child = node->children[lane];
        if (is_leaf(child)) {
            node->children[lane] = copy_leaf(into, *leaf_at(from, child), (Link){copy, lane});
        } else if (child != NO_BRANCH) {
            node->children[lane] = copy_node(into, from, child, (Link){copy, lane});
        }
    }
    return copy;
}

// Moves the branches into pools with no gaps.
static void pack_pools(Index *index) {
    size_t leaves = 0;
    for (size_t i = 0; i < index->leaves.count; i++) {
        leaves += index->leaves.at[i].block.count > 0;
    }
    Index other = {.memory = index->memory};
    if (ARRAY_RESERVE(other.memory, &other.leaves, leaves) &&
        ARRAY_RESERVE(other.memory, &other.nodes, index->branch_count - leaves + 1)) {
        Index packed = *index;
        packed.nodes = other.nodes;
        packed.leaves = other.leaves;
        packed.free_node = packed.free_leaf = 0;
        copy_node(&packed, index, 0, (Link){0, 0});
        other = *index;
        *index = packed;
    }
    ARRAY_FREE(other.memory, &other.leaves);
    ARRAY_FREE(other.memory, &other.nodes);
}

void cull_index_shrink(Index *index, size_t slots) {
    index->capacity = 0;
    if (index->branch_count == 0) {
        cull_index_clear(index);
        return;
    }
    pack_pools(index);
    ARRAY_TRIM(index->memory, &index->places, slots);
}

void cull_index_translate(Index *index, Vec3 offset, Refill refill, void *owner) {
    for (size_t i = 0; i < index->leaves.count; i++) {
        Block *block = &index->leaves.at[i].block;
        if (block->count > 0) { // a free leaf has no columns
            refill(owner, block, offset);
        }
    }
    index->origin = vec3_add(index->origin, offset);
    index->untidy = true; // by rounding
    if (index->nodes.count) {
        cull_tree_tighten_below(index, 0);
    }
}
