// The pools of nodes and leaves, and the invariant that a lane equals its child's extent.
#include "core/spatial/tree.h"

static void set_lane(Node *node, int lane, const Extent *extent) {
    for (int side = 0; side < SIDES; side++) {
        node->sides[side][lane] = extent->bounds.side[side];
    }
    node->layers[lane] = extent->layers;
}

static Extent lane_extent(const Node *node, int lane) {
    Extent extent = {.layers = node->layers[lane]};
    for (int side = 0; side < SIDES; side++) {
        extent.bounds.side[side] = node->sides[side][lane];
    }
    return extent;
}

static void extent_include(Extent *extent, const Extent *other) {
    float_box_include(&extent->bounds, other->bounds);
    extent->layers |= other->layers;
}

static bool extent_holds(const Extent *outer, const Extent *inner) {
    return float_box_holds(&outer->bounds, &inner->bounds) && !(inner->layers & ~outer->layers);
}

bool cull_tree_reserve(Index *index, uint32_t leaves) {
    return ARRAY_RESERVE(index->memory, &index->nodes, index->nodes.count + 1) &&
           ARRAY_RESERVE(index->memory, &index->leaves, index->leaves.count + leaves);
}

Branch cull_tree_new_node(Index *index, Cube cube) {
    Branch branch = index->free_node ? index->free_node - 1 : (Branch)index->nodes.count++;
    Node *node = &index->nodes.at[branch];
    index->free_node = index->free_node ? node->link.parent : 0;
    *node = (Node){.cube = cube};
    for (int lane = 0; lane < OCTANTS; lane++) {
        set_lane(node, lane, &EXTENT_EMPTY);
    }
    index->branch_count += branch != 0;
    return branch;
}

Branch cull_tree_new_leaf(Index *index, Block block) {
    uint32_t number = index->free_leaf ? index->free_leaf - 1 : (uint32_t)index->leaves.count++;
    Leaf *leaf = &index->leaves.at[number];
    index->free_leaf = index->free_leaf ? leaf->link.parent : 0;
    *leaf = (Leaf){.block = block, .common_layers = UINT32_MAX, .extent = EXTENT_EMPTY};
    index->branch_count++;
    return number | LEAF_BIT;
}

void cull_tree_release(Index *index, Branch branch) {
    if (is_leaf(branch)) {
        Leaf *leaf = leaf_at(index, branch);
        cull_block_free(&leaf->block, index->memory);
        *leaf = (Leaf){.link.parent = index->free_leaf};
        index->free_leaf = (branch & ~LEAF_BIT) + 1;
    } else {
        index->nodes.at[branch].link.parent = index->free_node;
        index->free_node = branch + 1;
    }
    index->branch_count--;
}

Extent cull_tree_extent(const Index *index, Branch branch) {
    if (branch == NO_BRANCH) {
        return EXTENT_EMPTY;
    }
    if (is_leaf(branch)) {
        return leaf_at(index, branch)->extent;
    }
    const Node *node = &index->nodes.at[branch];
    Branch residents = node->children[RESIDENTS];
    Extent extent = residents ? leaf_at(index, residents)->extent : EXTENT_EMPTY;
    for (int lane = 0; lane < OCTANTS; lane++) {
        Extent child = lane_extent(node, lane);
        extent_include(&extent, &child);
    }
    return extent;
}

// Recomputes the lanes from `link` upward, for as long as they change.
static void refit(Index *index, Link link) {
    for (;;) {
        Node *node = &index->nodes.at[link.parent];
        if (link.lane != RESIDENTS) {
            Extent old = lane_extent(node, link.lane);
            Extent extent = cull_tree_extent(index, node->children[link.lane]);
            set_lane(node, link.lane, &extent);
            if (link.parent == 0 || (extent_holds(&old, &extent) && extent_holds(&extent, &old))) {
                return;
            }
        }
        link = node->link;
    }
}

void cull_tree_attach(Index *index, Link link, Branch branch) {
    Node *parent = &index->nodes.at[link.parent];
    parent->children[link.lane] = branch;
    if (is_leaf(branch)) {
        Leaf *leaf = leaf_at(index, branch);
        bool fills_parent = link.parent == 0 || link.lane == RESIDENTS;
        leaf->link = link;
        leaf->cube = fills_parent ? parent->cube : cube_octant(&parent->cube, link.lane);
    } else if (branch != NO_BRANCH) {
        index->nodes.at[branch].link = link;
    }
    refit(index, link);
}

static Extent row_extent(const FloatBox *box, uint32_t layers) {
    return layers ? (Extent){*box, layers} : EXTENT_EMPTY;
}

void cull_tree_append(Index *index, Branch leaf, const Row *row) {
    Block *block = &leaf_at(index, leaf)->block;
    ASSERT(block->count < block->capacity);
    index->places.at[row->slot] = (Place){leaf & ~LEAF_BIT, block->count};
    block_set_row(block, block->count++, row);
}

void cull_tree_widen(Index *index, Leaf *leaf, const FloatBox *box, uint32_t layers) {
    Extent added = row_extent(box, layers);
    leaf->common_layers &= layers;
    if (extent_holds(&leaf->extent, &added)) {
        return;
    }
    extent_include(&leaf->extent, &added);
    for (Link link = leaf->link;; link = index->nodes.at[link.parent].link) {
        if (link.lane != RESIDENTS) {
            Node *node = &index->nodes.at[link.parent];
            Extent extent = lane_extent(node, link.lane);
            bool held = extent_holds(&extent, &added);
            extent_include(&extent, &added);
            set_lane(node, link.lane, &extent);
            if (held || link.parent == 0) {
                return;
            }
        }
    }
}

static FloatBox bounds_of_shown(const Block *block) {
    FloatBox bounds = FLOAT_BOX_EMPTY;
    for (uint32_t row = 0; row < block->count; row++) {
        if (block_ids(block, COLUMN_LAYERS)[row]) {
            float_box_include(&bounds, block_box(block, row));
        }
    }
    return bounds;
}

static void tighten_leaf(Leaf *leaf) {
    const uint32_t *layers = block_ids(&leaf->block, COLUMN_LAYERS);
    Extent extent = EXTENT_EMPTY;
    uint32_t common_layers = UINT32_MAX;
    uint32_t hidden = 0;
    for (uint32_t row = 0; row < leaf->block.count; row++) {
        common_layers &= layers[row];
        extent.layers |= layers[row];
        hidden += layers[row] == 0;
    }
    extent.bounds = hidden ? bounds_of_shown(&leaf->block) : cull_block_bounds(&leaf->block);
    leaf->extent = extent;
    leaf->common_layers = common_layers;
    leaf->wear = 0;
}

void cull_tree_tighten(Index *index, Branch branch) {
    Leaf *leaf = leaf_at(index, branch);
    tighten_leaf(leaf);
    refit(index, leaf->link);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than TOP_LEVEL
void cull_tree_tighten_below(Index *index, Branch branch) {
    Node *node = &index->nodes.at[branch];
    for (int lane = 0; lane < CHILDREN; lane++) {
        Branch child = node->children[lane];
        if (is_leaf(child)) {
            tighten_leaf(leaf_at(index, child));
        } else if (child != NO_BRANCH) {
            cull_tree_tighten_below(index, child);
        }
        if (lane != RESIDENTS) {
            Extent extent = cull_tree_extent(index, child);
            set_lane(node, lane, &extent);
        }
    }
}
