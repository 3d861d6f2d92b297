#include "core/occlusion/draw_queue.h"

#include "core/base/heap.h"
#include "core/occlusion/branches.h"

// A cluster waits if its share of the picture is less than this part of its share of the budget.
#define FAIR_SHARE 0.5f

// Specks have triangles so small that this many would not fill the picture. They hide little for
// their cost, so those that have waited get only what is left of the first half of the budget.
#define SPECKS_IN_PICTURE 32768

#define WAITS (UINT64_C(1) << 63)

// Orders floats from the greatest, in 31 bits.
static uint64_t descending(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (bits >> 31 ? bits : bits ^ INT32_MAX) >> 1;
}

static uint32_t triangles_in(const Clusters *clusters, uint32_t cluster, uint32_t quads) {
    return quads + (uint32_t)bit_count(clusters->pairs.at[cluster] & ((1U << quads) - 1));
}

static uint8_t cost_of_part(const Clusters *clusters, int level, uint32_t id) {
    return (uint8_t)(level > 0 ? 2 * CLUSTER_QUADS
                               : triangles_in(clusters, id,
                                              run_length(clusters->quad_count, CLUSTER_QUADS, id)));
}

// In pixels for each triangle.
static float worth_of(const QueueEntry *entry) {
    return (float)rectangle_pixels(&entry->rectangle) / (float)entry->cost;
}

// Among equals, branches go first, then occluders by slot, then parts as they came.
static uint64_t rank_of(DrawQueue *queue, const QueueEntry *entry, float worth) {
    uint64_t rank = worth < queue->fair_worth ? WAITS | descending(worth) << 32
                                              : descending(entry->rectangle.nearest) << 32;
    if (entry->kind == ENTRY_MESH_PART) {
        return rank | (MAX_OBJECTS + ++queue->part_count);
    }
    return entry->kind == ENTRY_OCCLUDER ? rank | (entry->id + 1) : rank;
}

static bool make_room(DrawQueue *queue, size_t more) {
    return ARRAY_RESERVE(queue->memory, &queue->heap, queue->heap.count + more) &&
           ARRAY_RESERVE(queue->memory, &queue->entries, queue->entries.count + more);
}

static bool is_worth_drawing(const DrawQueue *queue, float worth) {
    return worth >= queue->speck_worth || queue->triangles < queue->order.max_triangles / 2;
}

static void prefetch_occluder(const DrawQueue *queue, const QueueEntry *entry, Fetch fetch) {
    if (entry->kind == ENTRY_OCCLUDER && entry->drawing == NO_ID && queue->order.set.prefetch) {
        queue->order.set.prefetch(queue->order.set.owner, entry->id, fetch);
    }
}

// One that waits is tested only when its turn comes, which it may never do.
static void push(DrawQueue *queue, const QueueEntry *entry) {
    const DepthBuffer *buffer = queue->buffer;
    float worth = worth_of(entry);
    if (worth < queue->fair_worth ? is_worth_drawing(queue, worth)
                                  : !buffer->raster->hides_for_good(buffer, &entry->rectangle)) {
        heap_push(&queue->heap,
                  (Ranked){rank_of(queue, entry, worth), (uint32_t)queue->entries.count});
        queue->entries.at[queue->entries.count++] = *entry;
        prefetch_occluder(queue, entry, FETCH_OBJECT);
    }
}

// Queues those of some boxes that meet the rectangle of `like`. They have `ids`, or else are parts
// of a mesh, of which `like` is the first.
static bool push_boxes(DrawQueue *queue, const BoxProjection *projection, Boxes boxes,
                       const uint32_t *ids, QueueEntry like) {
    const DepthBuffer *buffer = queue->buffer;
    if (!make_room(queue, MAX_BOXES)) {
        return false;
    }
    ScreenRects rectangles;
    uint32_t rows =
        buffer->raster->project(buffer, projection, boxes, like.kind == ENTRY_BRANCH, &rectangles);
    for (rows = buffer->raster->meet_window(&rectangles, rows, &like.rectangle); rows;
         rows &= rows - 1) {
        unsigned row = lowest_bit(rows);
        QueueEntry entry = like;
        entry.rectangle = rectangle_at(&rectangles, row);
        entry.id = ids ? ids[row] : like.id + row;
        entry.cost = ids ? 1
                         : cost_of_part(queue->drawings.at[like.drawing].placed.clusters,
                                        like.level, entry.id);
        push(queue, &entry);
    }
    return true;
}

static bool push_found(DrawQueue *queue, Boxes boxes, const uint32_t *ids, QueueEntry like) {
    const DepthBuffer *buffer = queue->buffer;
    boxes.rows = buffer->raster->find(queue->order.volume, queue->order.volume->tests, boxes);
    return !boxes.rows || push_boxes(queue, &buffer->projection.boxes, boxes, ids, like);
}

static const Index *index_of(const DrawQueue *queue, const QueueEntry *entry) {
    const OccluderSet *set = &queue->order.set;
    return entry->drawing == NO_ID ? set->index : set->members(set->owner, entry->drawing);
}

// Members are on their object's layers.
static uint32_t layers_of(const DrawQueue *queue, const QueueEntry *entry) {
    return entry->drawing == NO_ID ? queue->order.layers : UINT32_MAX;
}

static bool open_leaf(DrawQueue *queue, Branch branch, const QueueEntry *entry) {
    const Leaf *leaf = leaf_at(index_of(queue, entry), branch);
    const uint32_t *slots = block_ids(&leaf->block, COLUMN_SLOTS);
    QueueEntry like = {.rectangle = window_of_leaf(queue->buffer, leaf, &entry->rectangle, true),
                       .drawing = entry->drawing,
                       .kind = ENTRY_OCCLUDER};
    bool has_room = true;
    for (uint32_t first = 0; has_room && first < leaf->block.count; first += MAX_BOXES) {
        has_room = push_found(queue, boxes_of_leaf(leaf, first, layers_of(queue, entry)),
                              slots + first, like);
    }
    return has_room;
}

static bool open_node(DrawQueue *queue, Branch branch, const QueueEntry *entry) {
    const Node *node = &index_of(queue, entry)->nodes.at[branch];
    return push_found(queue, boxes_of_node(node, layers_of(queue, entry)), node->children,
                      *entry) &&
           (!node->children[RESIDENTS] || open_leaf(queue, node->children[RESIDENTS], entry));
}

// `slot` is the object whose members it holds, or NO_ID for the set's own.
static bool open_index(DrawQueue *queue, uint32_t slot, ScreenRect rectangle) {
    const QueueEntry root = {.rectangle = rectangle, .drawing = slot, .kind = ENTRY_BRANCH};
    return index_of(queue, &root)->nodes.count == 0 || open_node(queue, 0, &root);
}

// As much of it as the budget has room for. If that is nothing, the drawing is over.
static bool draw_cluster(DrawQueue *queue, const QueueEntry *entry) {
    Drawing *drawing = &queue->drawings.at[entry->drawing];
    const ProjectedOccluder *placed = &drawing->placed;
    const uint32_t size = run_length(placed->clusters->quad_count, CLUSTER_QUADS, entry->id);
    uint32_t quads = size, triangles = entry->cost;
    while (triangles > queue->order.max_triangles - queue->triangles) {
        triangles = triangles_in(placed->clusters, entry->id, --quads);
    }
    if (quads == 0) {
        queue->heap.count = 0;
        return true;
    }
    DepthBuffer *buffer = queue->buffer;
    buffer->raster->draw(buffer, &placed->placement, placed->side,
                         cluster_at(placed->clusters, entry->id), size, quads);
    queue->triangles += triangles;
    bool is_first = !drawing->has_begun;
    drawing->has_begun = true;
    return !is_first || ARRAY_PUSH(queue->memory, &queue->drawn, drawing->slot);
}

static bool open_part(DrawQueue *queue, const QueueEntry *entry) {
    if (entry->level == 0) {
        return draw_cluster(queue, entry);
    }
    const ProjectedOccluder *placed = &queue->drawings.at[entry->drawing].placed;
    ClusterLevel below = placed->clusters->levels[entry->level - 1];
    const ClusterNode *node = &placed->clusters->nodes.at[below.first_node + entry->id];
    Boxes boxes = {
        (const float *)node, CLUSTER_NODE_WIDTH,
        (uint32_t)low_bits(run_length(below.child_count, CLUSTER_NODE_WIDTH, entry->id))};
    QueueEntry first = *entry;
    first.id *= CLUSTER_NODE_WIDTH;
    first.level--;
    return push_boxes(queue, &placed->boxes, boxes, NULL, first);
}

static bool open_occluder(DrawQueue *queue, const QueueEntry *entry) {
    if (!make_room(queue, 1) ||
        !ARRAY_RESERVE(queue->memory, &queue->drawings, queue->drawings.count + 1)) {
        return false;
    }
    const DrawOrder *order = &queue->order;
    const OccluderSet *set = &order->set;
    const bool is_member = entry->drawing != NO_ID;
    const OccluderId id = {is_member ? entry->drawing : entry->id, is_member ? entry->id : NO_ID};
    if (!order->admits(order->judge, id)) {
        return true;
    }
    if (!is_member && set->members && set->members(set->owner, id.slot)) {
        return open_index(queue, id.slot, entry->rectangle);
    }
    Drawing *drawing = &queue->drawings.at[queue->drawings.count];
    PlacedOccluder occluder;
    if (!set->find(set->owner, id, &occluder) ||
        !cull_occluder_place(&queue->buffer->projection, &occluder, &drawing->placed)) {
        return true;
    }
    drawing->slot = id.slot;
    drawing->has_begun = false;
    const Clusters *clusters = drawing->placed.clusters;
    const QueueEntry whole = {.rectangle = entry->rectangle,
                              .drawing = (uint32_t)queue->drawings.count++,
                              .level = (uint8_t)clusters->level_count,
                              .kind = ENTRY_MESH_PART,
                              .cost = cost_of_part(clusters, clusters->level_count, 0)};
    if (worth_of(&whole) >= queue->fair_worth) {
        return open_part(queue, &whole);
    }
    push(queue, &whole);
    return true;
}

// The first of the heap is probably next, and one of its children after it.
static void look_ahead(const DrawQueue *queue) {
    for (size_t place = 0; place < 3 && place < queue->heap.count; place++) {
        const QueueEntry *entry = &queue->entries.at[queue->heap.at[place].id];
        prefetch_occluder(queue, entry, place ? FETCH_MESH : FETCH_TRIANGLES);
        if (place == 0 && entry->kind == ENTRY_MESH_PART && entry->level == 0) {
            clusters_prefetch(queue->drawings.at[entry->drawing].placed.clusters, entry->id);
        }
    }
}

static bool open_entry(DrawQueue *queue, const QueueEntry *entry) {
    const DepthBuffer *buffer = queue->buffer;
    const ScreenRect *rectangle = &entry->rectangle;
    if (entry->kind == ENTRY_BRANCH) {
        return buffer->raster->hides_for_good(buffer, rectangle) ||
               (is_leaf(entry->id) ? open_leaf : open_node)(queue, entry->id, entry);
    }
    if (buffer->raster->hides_rectangle(buffer, rectangle)) {
        return true;
    }
    look_ahead(queue);
    return entry->kind == ENTRY_OCCLUDER ? open_occluder(queue, entry) : open_part(queue, entry);
}

bool cull_queue_draw(DrawQueue *queue, Memory *memory, const DrawOrder *order,
                     DepthBuffer *buffer) {
    queue->buffer = buffer;
    queue->memory = memory;
    queue->order = *order;
    queue->heap.count = queue->entries.count = queue->drawings.count = queue->drawn.count = 0;
    queue->triangles = queue->part_count = 0;
    if (!order->set.index || order->max_triangles == 0 || !depth_can_hide(queue->buffer)) {
        return true;
    }
    float pixels = (float)(queue->buffer->width * queue->buffer->height);
    queue->fair_worth = FAIR_SHARE * pixels / (float)order->max_triangles;
    queue->speck_worth = glm_min(pixels / SPECKS_IN_PICTURE, queue->fair_worth);
    bool has_room = open_index(queue, NO_ID, whole_picture(&buffer->projection));
    while (has_room && queue->heap.count > 0 && queue->triangles < order->max_triangles) {
        const QueueEntry entry = queue->entries.at[heap_pop(&queue->heap).id];
        if (!is_worth_drawing(queue, worth_of(&entry))) {
            break; // nor is anything after it
        }
        has_room = open_entry(queue, &entry);
    }
    return has_room;
}

void cull_queue_free(DrawQueue *queue) {
    ARRAY_FREE(queue->memory, &queue->heap);
    ARRAY_FREE(queue->memory, &queue->entries);
    ARRAY_FREE(queue->memory, &queue->drawings);
    ARRAY_FREE(queue->memory, &queue->drawn);
    ARRAY_FREE(queue->memory, &queue->marks);
}
