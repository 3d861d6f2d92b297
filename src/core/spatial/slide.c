// The quick way to move a box a little, as most in a game do.
//
// A box that is still within its leaf's extent stays in that leaf, even if its centre has left the
// cube. Only boxes that belong there ever widen an extent, so it cannot stray far.
#include "core/spatial/tree.h"

static void move(Index *index, uint32_t slot, const BoxLanes *lanes) {
    FloatBox box = lanes_box(*lanes);
    cull_index_move(index, slot, &box);
}

// Residents never slide: one of them may be of any size, and its extent would keep all the others.
FORCE_INLINE bool slide_in_leaf(Leaf *leaf, uint32_t row, BoxLanes box) {
    if (!USUALLY(lanes_hold(box_lanes(&leaf->extent.bounds), box) && leaf->link.lane != RESIDENTS &&
                 !is_worn(leaf))) {
        return false;
    }
    block_set_lanes(leaf->block, row, box);
    leaf->wear += SLIDE_WEAR;
    return true;
}

void cull_index_slide(Index *index, uint32_t slot, const FloatBox *box) {
    Place place = index->places.at[slot];
    index->untidy = true;
    if (!slide_in_leaf(&index->leaves.at[place.leaf], place.row, box_lanes(box))) {
        cull_index_move(index, slot, box);
    }
}

// Sets four rows at once if they follow each other and stay within the extent, as most do.
FORCE_INLINE bool slide_four(Block block, BoxLanes extent, const Place *places,
                             const uint32_t slots[4], const BoxLanes boxes[4]) {
    const uint32_t row = places[slots[0]].row;
    if (places[slots[1]].row != row + 1 || places[slots[2]].row != row + 2 ||
        places[slots[3]].row != row + 3 || !lanes_hold_four(extent, boxes)) {
        return false;
    }
    block_set_four(block, row, boxes);
    return true;
}

// With one leaf there is nothing to look up or decide for each box.
static void slide_in_root(Index *index, Branch root, const Slides *slides) {
    Leaf *leaf = leaf_at(index, root);
    const Block block = leaf->block;
    const Place *places = index->places.at;
    const BoxLanes extent = box_lanes(&leaf->extent.bounds);
    for (size_t first = 0, count = slides->count; first < count; first += 4) {
        if (first + 4 <= count &&
            slide_four(block, extent, places, slides->slots + first, slides->boxes + first)) {
            continue;
        }
        for (size_t i = first; i < first + 4 && i < count; i++) {
            uint32_t row = places[slides->slots[i]].row;
            block_set_lanes(block, row, slides->boxes[i]);
            if (!USUALLY(lanes_hold(extent, slides->boxes[i]))) {
                FloatBox box = lanes_box(slides->boxes[i]);
                cull_tree_widen(index, leaf, &box, block_ids(&block, COLUMN_LAYERS)[row]);
            }
        }
    }
    leaf->wear += SLIDE_WEAR * (uint32_t)slides->count;
    if (is_worn(leaf)) {
        cull_tree_tighten(index, root);
    }
}

// A row's sides are in six cache lines, and stores would wait for them one after another.
static void prefetch_rows(const Index *index, const Slides *slides) {
    for (size_t i = 0; i < slides->count; i++) {
        Place place = index->places.at[slides->slots[i]];
        block_prefetch_box(&index->leaves.at[place.leaf].block, place.row);
    }
}

static void slide_in_leaves(Index *index, Branch root, const Slides *slides) {
    enum { MOST_CACHED_ROWS = 1 << 15 }; // a megabyte, as in a core's own cache
    if (index->nodes.at[root].count > MOST_CACHED_ROWS) {
        prefetch_rows(index, slides);
    }
    index->untidy = true;
    for (size_t i = 0; i < slides->count; i++) {
        Place place = index->places.at[slides->slots[i]];
        if (!slide_in_leaf(&index->leaves.at[place.leaf], place.row, slides->boxes[i])) {
            move(index, slides->slots[i], &slides->boxes[i]);
        }
    }
}

void cull_index_slide_all(Index *index, Slides *slides) {
    if (slides->count > 0) {
        Branch root = index->nodes.at[0].children[0];
        is_leaf(root) ? slide_in_root(index, root, slides) : slide_in_leaves(index, root, slides);
        slides->count = 0;
    }
}
