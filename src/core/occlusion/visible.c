#include "core/occlusion/visible.h"

#include "core/occlusion/branches.h"
#include "core/occlusion/hides.h"

typedef struct {
    const DepthBuffer *buffers;
    const Index *index;
    const Search *search;
    Hits *hits;
    Memory *memory;
} Visitor;

// What each volume may see of a branch.
typedef struct {
    uint32_t volumes; // a bit for each that may see any of it
    uint32_t tests[MAX_VOLUMES];
} Sight;

static bool visit_leaf(const Visitor *visitor, Branch branch, const Sight *sight) {
    const Leaf *leaf = leaf_at(visitor->index, branch);
    const uint32_t *ids =
        block_ids(&leaf->block, visitor->search->wants_keys ? COLUMN_KEYS : COLUMN_SLOTS);
    IdList *list = &visitor->hits->lists[0];
    if (!ARRAY_RESERVE(visitor->memory, list, list->count + leaf->block.count)) {
        return false;
    }
    visitor->hits->work.boxes_tested += leaf->block.count;
    for (uint32_t row = 0; row < leaf->block.count; row += ROW_STEP) {
        block_prefetch_box(&leaf->block, row);
        PREFETCH(ids + row);
    }
    for (uint32_t first = 0; first < leaf->block.count; first += MAX_BOXES) {
        const Boxes all = boxes_of_leaf(leaf, first, visitor->search->layers);
        uint32_t seen = 0;
        for (uint32_t left = sight->volumes; left; left &= left - 1) {
            unsigned i = lowest_bit(left);
            Boxes boxes = all;
            boxes.rows = visitor->buffers[i].raster->find(&visitor->search->volumes[i],
                                                          sight->tests[i], all) &
                         ~seen;
            seen |= boxes.rows & ~cull_depth_hidden_boxes(&visitor->buffers[i], boxes);
        }
        for (; seen; seen &= seen - 1) {
            list->at[list->count++] = ids[first + lowest_bit(seen)];
        }
    }
    return true;
}

static void prefetch_branch(const Index *index, Branch branch) {
    if (is_leaf(branch)) {
        PREFETCH(leaf_at(index, branch));
        return;
    }
    for (size_t byte = 0; byte <= offsetof(Node, children); byte += CACHE_LINE) {
        PREFETCH((const char *)&index->nodes.at[branch] + byte);
    }
}

static void look_at_octants(const Visitor *visitor, const Node *node, unsigned number,
                            uint32_t tests, Sight sights[OCTANTS]) {
    const DepthBuffer *buffer = &visitor->buffers[number];
    const Volume *volume = &visitor->search->volumes[number];
    const Raster *raster = buffer->raster;
    Boxes boxes = boxes_of_node(node, visitor->search->layers);
    boxes.rows = raster->find(volume, tests, boxes);
    ScreenRects rectangles;
    const bool can_hide = buffer->projection.is_sound;
    if (can_hide) {
        boxes.rows = raster->project(&buffer->projection.boxes, &buffer->projection.picture, boxes,
                                     &rectangles);
    }
    for (; boxes.rows; boxes.rows &= boxes.rows - 1) {
        unsigned octant = lowest_bit(boxes.rows);
        Sight *sight = &sights[octant];
        const ScreenRect rectangle = can_hide ? rectangle_at(&rectangles, octant) : (ScreenRect){0};
        if (!can_hide || raster->shows_rectangle(buffer, &rectangle)) {
            prefetch_branch(visitor->index, node->children[octant]);
            sight->tests[number] =
                raster->find_tests(volume, tests, boxes.sides + octant, boxes.stride);
            sight->volumes |= 1U << number;
        }
    }
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than TOP_LEVEL
static bool visit_node(const Visitor *visitor, Branch branch, const Sight *sight) {
    const Node *node = &visitor->index->nodes.at[branch];
    Sight sights[OCTANTS];
    for (int lane = 0; lane < OCTANTS; lane++) {
        sights[lane].volumes = 0;
    }
    for (uint32_t left = sight->volumes; left; left &= left - 1) {
        look_at_octants(visitor, node, lowest_bit(left), sight->tests[lowest_bit(left)], sights);
    }
    bool has_room =
        !node->children[RESIDENTS] || visit_leaf(visitor, node->children[RESIDENTS], sight);
    for (int lane = 0; has_room && lane < OCTANTS; lane++) {
        Branch child = node->children[lane];
        if (sights[lane].volumes) {
            visitor->hits->work.nodes_visited++;
            has_room = is_leaf(child) ? visit_leaf(visitor, child, &sights[lane])
                                      : visit_node(visitor, child, &sights[lane]);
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
    Sight all = {.volumes = (uint32_t)low_bits((uint64_t)search->volume_count)};
    for (int i = 0; i < search->volume_count; i++) {
        all.tests[i] = search->volumes[i].tests;
    }
    return index->nodes.count == 0 || visit_node(&visitor, 0, &all);
}
