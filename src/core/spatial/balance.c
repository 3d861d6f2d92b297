// Splits full leaves and merges sparse nodes. Either is skipped when memory is short.
#include "core/spatial/tree.h"

enum {
    LEAF_ROWS = 256,
    ROOT_ROWS = 512,  // a scan of this many is as quick as a walk
    MERGED_ROWS = 96, // well under LEAF_ROWS, so that churn does not split and merge by turns
};

// A row that has strayed from its leaf's cube counts as being at the nearest point in it.
static Footprint row_footprint(const Index *index, const Leaf *leaf, uint32_t row) {
    FloatBox box = block_box(&leaf->block, row);
    Footprint footprint = footprint_of(&box, &index->origin);
    if (!cube_holds(&leaf->cube, footprint.at)) {
        cube_clamp(&leaf->cube, footprint.at);
    }
    return footprint;
}

// The smallest cube with octants that holds the centres of all the rows.
static Cube common_cube(const Index *index, const Leaf *leaf) {
    Footprint first = row_footprint(index, leaf, 0);
    Cube cube = {{first.at[0], first.at[1], first.at[2]}, 1};
    for (uint32_t row = 1; row < leaf->block.count && cube.level < leaf->cube.level; row++) {
        Footprint footprint = row_footprint(index, leaf, row);
        cube_include(&cube, footprint.at);
    }
    return cube;
}

static bool allocate_parts(Index *index, const Leaf *whole, const Cube *cube, Block *parts) {
    uint32_t counts[CHILDREN] = {0};
    for (uint32_t row = 0; row < whole->block.count; row++) {
        Footprint footprint = row_footprint(index, whole, row);
        counts[lane_for(cube, &footprint)]++;
    }
    for (int lane = 0; lane < CHILDREN; lane++) {
        if (counts[lane] && !cull_block_resize(&parts[lane], index->memory, counts[lane])) {
            while (lane-- > 0) {
                cull_block_free(&parts[lane], index->memory);
            }
            return false;
        }
    }
    return true;
}

// Returns the node that took the leaf's place, or NO_BRANCH.
static Branch split(Index *index, Branch full) {
    Leaf old = *leaf_at(index, full);
    Cube cube = common_cube(index, &old);
    Block parts[CHILDREN] = {0};
    if (!cull_tree_reserve(index, CHILDREN) || !allocate_parts(index, &old, &cube, parts)) {
        index->untidy = true;
        return NO_BRANCH;
    }
    Branch node = cull_tree_new_node(index, cube);
    index->nodes.at[node].count = old.block.count;
    cull_tree_attach(index, old.link, node);
    const Branch *children = index->nodes.at[node].children;
    for (int lane = 0; lane < CHILDREN; lane++) {
        if (parts[lane].capacity) {
            cull_tree_attach(index, (Link){node, lane}, cull_tree_new_leaf(index, parts[lane]));
        }
    }
    for (uint32_t i = 0; i < old.block.count; i++) {
        Row row = block_row(&old.block, i);
        Footprint footprint = row_footprint(index, &old, i);
        cull_tree_append(index, children[lane_for(&cube, &footprint)], &row);
    }
    for (int lane = 0; lane < CHILDREN; lane++) {
        if (children[lane]) {
            cull_tree_tighten(index, children[lane]);
        }
    }
    cull_tree_release(index, full);
    return node;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than TOP_LEVEL
void cull_tree_after_growth(Index *index, Branch branch) {
    const Leaf *leaf = leaf_at(index, branch);
    uint32_t limit = leaf->link.parent == 0 ? ROOT_ROWS : LEAF_ROWS;
    bool divisible = !index->flat && leaf->link.lane != RESIDENTS && leaf->cube.level > 0;
    Branch node = divisible && leaf->block.count > limit ? split(index, branch) : NO_BRANCH;
    for (int lane = 0; node && lane < OCTANTS; lane++) {
        Branch child = index->nodes.at[node].children[lane];
        if (child) {
            cull_tree_after_growth(index, child);
        }
    }
}

// Moves every row below `branch` into a leaf, and releases the branches.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than TOP_LEVEL
static void drain(Index *index, Branch branch, Branch into) {
    if (is_leaf(branch)) {
        const Block *block = &leaf_at(index, branch)->block;
        for (uint32_t i = 0; i < block->count; i++) {
            Row row = block_row(block, i);
            cull_tree_append(index, into, &row);
        }
    } else {
        for (int lane = 0; lane < CHILDREN; lane++) {
            if (index->nodes.at[branch].children[lane]) {
                drain(index, index->nodes.at[branch].children[lane], into);
            }
        }
    }
    cull_tree_release(index, branch);
}

static void merge(Index *index, Branch node) {
    Link link = index->nodes.at[node].link;
    uint32_t count = index->nodes.at[node].count;
    Block block = {0};
    if (count &&
        !(cull_tree_reserve(index, 1) && cull_block_resize(&block, index->memory, count))) {
        index->untidy = true;
        return;
    }
    Branch leaf = count ? cull_tree_new_leaf(index, block) : NO_BRANCH;
    drain(index, node, leaf);
    cull_tree_attach(index, link, leaf);
    if (leaf) {
        cull_tree_tighten(index, leaf);
    }
}

// A node whose one child is a node decides nothing. At the top, this is how the root shrinks.
static void drop_if_idle(Index *index, Branch branch) {
    const Node *node = &index->nodes.at[branch];
    Branch only = NO_BRANCH;
    for (int lane = 0; lane < CHILDREN; lane++) {
        Branch child = node->children[lane];
        if (child && (only || is_leaf(child))) {
            return;
        }
        only = child ? child : only;
    }
    cull_tree_attach(index, node->link, only);
    cull_tree_release(index, branch);
}

void cull_tree_after_loss(Index *index, Branch branch) {
    Leaf *leaf = leaf_at(index, branch);
    Link link = leaf->link;
    uint32_t count = leaf->block.count;
    bool keeps_room = index->flat && index->capacity > 0;
    if (count == 0 && keeps_room) {
        index->spare = leaf->block;
        leaf->block = (Block){0};
    }
    if (count == 0) {
        cull_tree_release(index, branch);
        cull_tree_attach(index, link, NO_BRANCH);
    } else if (!keeps_room && count + ROW_STEP < leaf->block.capacity / 2) {
        (void)cull_block_resize(&leaf->block, index->memory, count + count / 4);
    }
    Branch sparse = NO_BRANCH;
    Branch empty = NO_BRANCH;
    for (Branch up = link.parent; up && index->nodes.at[up].count <= MERGED_ROWS;) {
        sparse = up;
        empty = index->nodes.at[up].count ? empty : up;
        up = index->nodes.at[up].link.parent;
    }
    if (empty && empty != sparse) { // this needs no memory, where the next may fail
        merge(index, empty);
    }
    if (sparse) {
        merge(index, sparse);
    } else if (count == 0 && link.parent) {
        drop_if_idle(index, link.parent);
    }
}
