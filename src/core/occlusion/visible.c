#include "core/occlusion/visible.h"

#include "core/occlusion/branches.h"

typedef struct {
    const DepthBuffer *buffers;
    const Index *index;
    const Search *search;
    Hits *hits;
    Memory *memory;
} Visitor;

// `volumes` has a bit for each that may see into the branch.
static bool visit_leaf(const Visitor *visitor, Branch branch, uint32_t volumes) {
    const Leaf *leaf = leaf_at(visitor->index, branch);
    const uint32_t *ids =
        block_ids(&leaf->block, visitor->search->wants_keys ? COLUMN_KEYS : COLUMN_SLOTS);
    IdList *list = &visitor->hits->lists[0];
    if (!ARRAY_RESERVE(visitor->memory, list, list->count + leaf->block.count)) {
        return false;
    }
    visitor->hits->work.boxes_tested += leaf->block.count;
    for (uint32_t first = 0; first < leaf->block.count; first += MAX_BOXES) {
        const Boxes all = boxes_of_leaf(leaf, first, visitor->search->layers);
        uint32_t seen = 0;
        for (uint32_t left = volumes; left; left &= left - 1) {
            const DepthBuffer *buffer = &visitor->buffers[lowest_bit(left)];
            Boxes boxes = all;
            boxes.rows =
                buffer->raster->find(&visitor->search->volumes[lowest_bit(left)], all) & ~seen;
            seen |= boxes.rows & ~cull_depth_hidden_boxes(buffer, boxes);
        }
        for (; seen; seen &= seen - 1) {
            list->at[list->count++] = ids[first + lowest_bit(seen)];
        }
    }
    return true;
}

static bool visit_node(const Visitor *visitor, Branch branch, uint32_t volumes) {
    const Node *node = &visitor->index->nodes.at[branch];
    const Boxes all = boxes_of_node(node, visitor->search->layers);
    uint32_t volumes_of[CHILDREN] = {[RESIDENTS] = node->children[RESIDENTS] ? volumes : 0};
    for (; volumes; volumes &= volumes - 1) {
        unsigned volume = lowest_bit(volumes);
        const DepthBuffer *buffer = &visitor->buffers[volume];
        Boxes boxes = all;
        boxes.rows = buffer->raster->find(&visitor->search->volumes[volume], all);
        for (uint32_t seen = boxes.rows & ~cull_depth_hidden_nodes(buffer, boxes); seen;
             seen &= seen - 1) {
            volumes_of[lowest_bit(seen)] |= 1U << volume;
        }
    }
    bool has_room = true;
    for (int lane = 0; has_room && lane < CHILDREN; lane++) {
        Branch child = node->children[lane];
        if (volumes_of[lane]) {
            visitor->hits->work.nodes_visited++;
            has_room = (is_leaf(child) ? visit_leaf : visit_node)(visitor, child, volumes_of[lane]);
        }
    }
    return has_room;
}

bool cull_search_visible(const DepthBuffer *buffers, const Index *index, const Search *search,
                         Hits *hits, Memory *memory) {
    ASSERT(search->mode == SEARCH_UNION);
    hits->work = (Work){0};
    hits->lists[0].count = 0;
    const Visitor visitor = {buffers, index, search, hits, memory};
    return index->nodes.count == 0 ||
           visit_node(&visitor, 0, (uint32_t)low_bits((uint64_t)search->volume_count));
}
