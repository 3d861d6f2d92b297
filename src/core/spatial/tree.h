// The index's own operations on its branches, shared by its files.
#pragma once

#include "core/spatial/index.h"

#define EXTENT_EMPTY ((Extent){FLOAT_BOX_EMPTY, 0})

static inline bool is_leaf(Branch branch) {
    return branch & LEAF_BIT;
}

static inline Leaf *leaf_at(const Index *index, Branch branch) {
    return &index->leaves.at[branch & ~LEAF_BIT];
}

static inline int lane_for(const Cube *cube, const Footprint *footprint) {
    return level_fits(cube->level - 1, footprint) ? cube_octant_of(cube, footprint->at) : RESIDENTS;
}

// Makes sure that the pools can give one node and `leaves` leaves. Pointers into them go stale.
bool cull_tree_reserve(Index *index, uint32_t leaves);

Branch cull_tree_new_node(Index *index, Cube cube);
Branch cull_tree_new_leaf(Index *index, Block block);

// Returns one node, or a leaf with its block, to the pool.
void cull_tree_release(Index *index, Branch branch);

// Hangs a branch, or NO_BRANCH, in a lane and updates the extents above it.
void cull_tree_attach(Index *index, Link link, Branch branch);

// Adds a row to a leaf with room for it. The nodes above are the caller's to update.
void cull_tree_append(Index *index, Branch leaf, const Row *row);

// Grows a leaf's extent, and those above it, to cover a box.
void cull_tree_widen(Index *index, Leaf *leaf, const FloatBox *box, uint32_t layers);

// Makes a leaf's extent, and those above it, tight again.
void cull_tree_tighten(Index *index, Branch branch);

// Makes every extent below a node tight.
void cull_tree_tighten_below(Index *index, Branch branch);

Extent cull_tree_extent(const Index *index, Branch branch);

// Edits only ever widen a leaf. Tightening it once in as many edits as it has rows costs O(1) each.
// A slide within its extent loosens it little, and counts for less.
enum { SLIDE_WEAR = 1, EDIT_WEAR = 8 };

static inline bool is_worn(const Leaf *leaf) {
    return leaf->wear > EDIT_WEAR * leaf->block.count;
}

// Splits the leaf if it has grown too full.
void cull_tree_after_growth(Index *index, Branch branch);

// Frees the leaf if it is empty, and merges or drops the nodes above that no longer pay.
void cull_tree_after_loss(Index *index, Branch branch);
