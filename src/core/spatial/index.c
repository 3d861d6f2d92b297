// Adds, moves and removes the index's rows.
#include "core/spatial/tree.h"

// That of a slot which must be in the index.
static Place place_of(const Index *index, uint32_t slot) {
    Place place = index->places.at[slot];
    ASSERT(place.row < leaf_at(index, place.leaf)->block.count &&
           block_ids(&leaf_at(index, place.leaf)->block, COLUMN_SLOTS)[place.row] == slot);
    return place;
}

static void count_rows(Index *index, const Leaf *leaf, int change) {
    for (Branch up = leaf->link.parent; up; up = index->nodes.at[up].link.parent) {
        index->nodes.at[up].count += (uint32_t)change;
    }
}

// Puts a node above `branch` whose cube also holds the footprint. At the top, the root grows.
static Link fork_above(Index *index, Branch branch, const Footprint *footprint) {
    const Node *below = &index->nodes.at[branch];
    Cube cube = below->cube;
    cube_include(&cube, footprint->at);
    Branch node = cull_tree_new_node(index, cube);
    index->nodes.at[node].count = below->count;
    cull_tree_attach(index, below->link, node);
    cull_tree_attach(index, (Link){node, cube_octant_of(&cube, below->cube.at)}, branch);
    return (Link){node, lane_for(&cube, footprint)};
}

// The leaf in which a box belongs, with room for it; NO_BRANCH when out of memory.
static Branch make_room(Index *index, const FloatBox *box) {
    Footprint footprint = footprint_of(box, &index->origin);
    Link link = {0, 0};
    Branch branch = index->nodes.at[0].children[0];
    while (branch && !is_leaf(branch) && cube_holds(&index->nodes.at[branch].cube, footprint.at)) {
        link = (Link){branch, lane_for(&index->nodes.at[branch].cube, &footprint)};
        branch = index->nodes.at[branch].children[link.lane];
    }
    if (is_leaf(branch)) {
        bool has_room = cull_block_reserve(&leaf_at(index, branch)->block, index->memory);
        return has_room ? branch : NO_BRANCH;
    }
    Block block = index->spare;
    if (!cull_tree_reserve(index, 1) || !cull_block_reserve(&block, index->memory)) {
        return NO_BRANCH;
    }
    index->spare = (Block){0};
    Branch leaf = cull_tree_new_leaf(index, block);
    cull_tree_attach(index, branch ? fork_above(index, branch, &footprint) : link, leaf);
    return leaf;
}

static void put_row(Index *index, Branch branch, const Row *row) {
    Leaf *leaf = leaf_at(index, branch);
    cull_tree_append(index, branch, row);
    cull_tree_widen(index, leaf, &row->box, row->layers);
    count_rows(index, leaf, 1);
}

static void note_edit(Index *index, Branch branch) {
    Leaf *leaf = leaf_at(index, branch);
    leaf->wear += EDIT_WEAR;
    if (is_worn(leaf)) {
        cull_tree_tighten(index, branch);
    }
}

static void take_row(Index *index, Place place) {
    Leaf *leaf = leaf_at(index, place.leaf);
    ASSERT(place.row < leaf->block.count);
    Row last = block_row(&leaf->block, --leaf->block.count);
    block_set_row(&leaf->block, place.row, &last);
    index->places.at[last.slot].row = place.row;
    count_rows(index, leaf, -1);
    note_edit(index, place.leaf | LEAF_BIT);
}

bool cull_index_insert(Index *index, const Row *row) {
    if (index->nodes.count == 0) {
        if (!cull_tree_reserve(index, 1)) {
            return false;
        }
        cull_tree_new_node(index, (Cube){.level = TOP_LEVEL});
    }
    if (!ARRAY_RESERVE(index->memory, &index->places, room_for(row->slot, index->capacity))) {
        return false;
    }
    if (index->branch_count == 0) {
        index->origin = vec3_splat(0);
    }
    Branch leaf = make_room(index, &row->box);
    if (leaf) {
        put_row(index, leaf, row);
        cull_tree_after_growth(index, leaf);
    }
    return leaf != NO_BRANCH;
}

static bool still_suits(const Index *index, const Leaf *leaf, const FloatBox *box) {
    Footprint footprint = footprint_of(box, &index->origin);
    bool sized = leaf->link.lane == RESIDENTS ? !level_fits(leaf->cube.level - 1, &footprint)
                                              : level_fits(leaf->cube.level, &footprint);
    return sized && cube_holds(&leaf->cube, footprint.at);
}

static bool relocate(Index *index, Place place, const FloatBox *box) {
    Branch from = place.leaf | LEAF_BIT;
    Branch to = make_room(index, box);
    index->untidy = index->untidy || to == NO_BRANCH;
    if (to == NO_BRANCH || to == from) {
        return false;
    }
    Row row = block_row(&leaf_at(index, from)->block, place.row);
    row.box = *box;
    take_row(index, place);
    put_row(index, to, &row);
    cull_tree_after_loss(index, from); // this may merge `to` away
    cull_tree_after_growth(index, index->places.at[row.slot].leaf | LEAF_BIT);
    return true;
}

void cull_index_move(Index *index, uint32_t slot, const FloatBox *box) {
    Place place = place_of(index, slot);
    if (!still_suits(index, leaf_at(index, place.leaf), box) && relocate(index, place, box)) {
        return;
    }
    Leaf *leaf = leaf_at(index, place.leaf);
    block_set_box(&leaf->block, place.row, box);
    if (!float_box_holds(&leaf->extent.bounds, box)) {
        cull_tree_widen(index, leaf, box, block_ids(&leaf->block, COLUMN_LAYERS)[place.row]);
    }
    note_edit(index, place.leaf | LEAF_BIT);
}

void cull_index_set_layers(Index *index, uint32_t slot, uint32_t layers) {
    Place place = place_of(index, slot);
    Leaf *leaf = leaf_at(index, place.leaf);
    uint32_t *stored = &block_ids(&leaf->block, COLUMN_LAYERS)[place.row];
    if (*stored != layers) {
        *stored = layers;
        FloatBox box = block_box(&leaf->block, place.row);
        cull_tree_widen(index, leaf, &box, layers);
        note_edit(index, place.leaf | LEAF_BIT);
    }
}

void cull_index_remove(Index *index, uint32_t slot) {
    Place place = place_of(index, slot);
    take_row(index, place);
    cull_tree_after_loss(index, place.leaf | LEAF_BIT);
}

void cull_index_clear(Index *index) {
    for (size_t i = 0; i < index->leaves.count; i++) {
        cull_block_free(&index->leaves.at[i].block, index->memory);
    }
    cull_block_free(&index->spare, index->memory);
    ARRAY_FREE(index->memory, &index->nodes);
    ARRAY_FREE(index->memory, &index->leaves);
    ARRAY_FREE(index->memory, &index->places);
    *index = (Index){.memory = index->memory,
                     .simd = index->simd,
                     .flat = index->flat,
                     .capacity = index->capacity};
}

FloatBox cull_index_bounds(Index *index) {
    for (uint32_t i = 0; i < index->leaves.count; i++) {
        if (index->leaves.at[i].wear) {
            cull_tree_tighten(index, i | LEAF_BIT);
        }
    }
    return cull_tree_extent(index, index->nodes.count ? index->nodes.at[0].children[0] : 0).bounds;
}
