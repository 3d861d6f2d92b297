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

// About the fewest triangles that drawing anything within an entry takes.
static uint32_t least_cost(const DrawQueue *queue, const QueueEntry *entry) {
    if (entry->kind != ENTRY_MESH_PART) {
        return 1;
    }
    const Clusters *clusters = queue->drawings.at[entry->drawing].placed.clusters;
    if (entry->level > 0) {
        return 2 * CLUSTER_QUADS;
    }
    return triangles_in(clusters, entry->id,
                        run_length(clusters->quad_count, CLUSTER_QUADS, entry->id));
}

// In pixels for each triangle.
static float worth_of(const DrawQueue *queue, const QueueEntry *entry) {
    return (float)rectangle_pixels(&entry->rectangle) / (float)least_cost(queue, entry);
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

// One that waits is tested only when its turn comes, which it may never do.
static void push(DrawQueue *queue, const QueueEntry *entry) {
    const DepthBuffer *buffer = queue->order.buffer;
    float worth = worth_of(queue, entry);
    if (worth < queue->fair_worth ? is_worth_drawing(queue, worth)
                                  : !buffer->raster->hides_for_good(buffer, &entry->rectangle)) {
        heap_push(&queue->heap,
                  (Ranked){rank_of(queue, entry, worth), (uint32_t)queue->entries.count});
        queue->entries.at[queue->entries.count++] = *entry;
    }
}

// Queues those of some boxes that meet the rectangle of `like`. It has the id of the first, unless
// they have `ids`.
static bool push_boxes(DrawQueue *queue, const BoxProjection *projection, Boxes boxes,
                       const uint32_t *ids, QueueEntry like) {
    const DepthBuffer *buffer = queue->order.buffer;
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
        push(queue, &entry);
    }
    return true;
}

static bool push_found(DrawQueue *queue, Boxes boxes, const uint32_t *ids, QueueEntry like) {
    const DepthBuffer *buffer = queue->order.buffer;
    boxes.rows = buffer->raster->find(queue->order.volume, boxes);
    return !boxes.rows || push_boxes(queue, &buffer->projection.boxes, boxes, ids, like);
}

static bool open_leaf(DrawQueue *queue, Branch branch, const ScreenRect *rectangle) {
    const Leaf *leaf = leaf_at(queue->order.index, branch);
    const uint32_t *slots = block_ids(&leaf->block, COLUMN_SLOTS);
    QueueEntry like = {.rectangle = window_of_leaf(queue->order.buffer, leaf, rectangle, true),
                       .kind = ENTRY_OCCLUDER};
    bool has_room = true;
    for (uint32_t first = 0; has_room && first < leaf->block.count; first += MAX_BOXES) {
        has_room =
            push_found(queue, boxes_of_leaf(leaf, first, queue->order.layers), slots + first, like);
    }
    return has_room;
}

static bool open_node(DrawQueue *queue, Branch branch, const ScreenRect *rectangle) {
    const Node *node = &queue->order.index->nodes.at[branch];
    return push_found(queue, boxes_of_node(node, queue->order.layers), node->children,
                      (QueueEntry){.rectangle = *rectangle, .kind = ENTRY_BRANCH}) &&
           (!node->children[RESIDENTS] || open_leaf(queue, node->children[RESIDENTS], rectangle));
}

static bool open_part(DrawQueue *queue, const QueueEntry *entry) {
    const PlacedOccluder *placed = &queue->drawings.at[entry->drawing].placed;
    ClusterLevel below = placed->clusters->levels[entry->level - 1];
    const ClusterNode *node = &placed->clusters->nodes.at[below.first_node + entry->id];
    Boxes boxes = {
        (const float *)node, CLUSTER_NODE_WIDTH,
        (uint32_t)low_bits(run_length(below.child_count, CLUSTER_NODE_WIDTH, entry->id))};
    QueueEntry first = {.rectangle = entry->rectangle,
                        .kind = ENTRY_MESH_PART,
                        .id = entry->id * CLUSTER_NODE_WIDTH,
                        .drawing = entry->drawing,
                        .level = entry->level - 1};
    return push_boxes(queue, &placed->boxes, boxes, NULL, first);
}

static bool open_entry(DrawQueue *queue, const QueueEntry *entry) {
    if (entry->kind == ENTRY_MESH_PART) {
        return open_part(queue, entry);
    }
    return is_leaf(entry->id) ? open_leaf(queue, entry->id, &entry->rectangle)
                              : open_node(queue, entry->id, &entry->rectangle);
}

static void prefetch_next(const DrawQueue *queue) {
    const QueueEntry *next = queue->heap.count ? &queue->entries.at[queue->heap.at[0].id] : NULL;
    if (next && next->kind == ENTRY_MESH_PART && next->level == 0) {
        clusters_prefetch(queue->drawings.at[next->drawing].placed.clusters, next->id);
    }
}

static QueueStep draw_part(DrawQueue *queue, const QueueEntry *entry, uint32_t *slot) {
    Drawing *drawing = &queue->drawings.at[entry->drawing];
    const PlacedOccluder *placed = &drawing->placed;
    uint32_t size = run_length(placed->clusters->quad_count, CLUSTER_QUADS, entry->id),
             count = size;
    while (triangles_in(placed->clusters, entry->id, count) >
           queue->order.max_triangles - queue->triangles) {
        count--;
    }
    if (count == 0) {
        return QUEUE_DONE;
    }
    prefetch_next(queue);
    DepthBuffer *buffer = queue->order.buffer;
    buffer->raster->draw(buffer, &placed->placement, placed->side,
                         cluster_at(placed->clusters, entry->id), size, count);
    queue->triangles += triangles_in(placed->clusters, entry->id, count);
    QueueStep step = drawing->has_begun ? QUEUE_DREW : QUEUE_BEGAN;
    drawing->has_begun = true;
    *slot = drawing->slot;
    return step;
}

bool cull_queue_begin(DrawQueue *queue, const DrawOrder *order) {
    queue->order = *order;
    queue->heap.count = queue->entries.count = queue->drawings.count = 0;
    queue->triangles = queue->part_count = 0;
    queue->is_accepted = false;
    if (order->index->nodes.count == 0 || order->max_triangles == 0 ||
        !depth_can_hide(order->buffer)) {
        return true;
    }
    float pixels = (float)(order->buffer->width * order->buffer->height);
    queue->fair_worth = FAIR_SHARE * pixels / (float)order->max_triangles;
    queue->speck_worth = glm_min(pixels / SPECKS_IN_PICTURE, queue->fair_worth);
    ScreenRect picture = whole_picture(&order->buffer->projection);
    return open_node(queue, 0, &picture);
}

// Makes `latest` the first entry that is not hidden. False if there is none.
static bool take_next(DrawQueue *queue) {
    const DepthBuffer *buffer = queue->order.buffer;
    bool is_taken = queue->is_accepted;
    queue->is_accepted = false;
    while (!is_taken && queue->heap.count > 0) {
        queue->latest = queue->entries.at[heap_pop(&queue->heap).id];
        if (!is_worth_drawing(queue, worth_of(queue, &queue->latest))) {
            queue->heap.count = 0; // nor is anything after it
            break;
        }
        const ScreenRect *rectangle = &queue->latest.rectangle;
        is_taken = queue->latest.kind == ENTRY_BRANCH
                       ? !buffer->raster->hides_for_good(buffer, rectangle)
                       : !buffer->raster->hides_rectangle(buffer, rectangle);
    }
    return is_taken;
}

QueueStep cull_queue_step(DrawQueue *queue, uint32_t *slot) {
    const QueueEntry *entry = &queue->latest;
    while (queue->triangles < queue->order.max_triangles && take_next(queue)) {
        if (entry->kind == ENTRY_OCCLUDER) {
            *slot = entry->id;
            return QUEUE_OFFERS;
        }
        if (entry->kind == ENTRY_MESH_PART && entry->level == 0) {
            return draw_part(queue, entry, slot);
        }
        if (!open_entry(queue, entry)) {
            return QUEUE_OUT_OF_MEMORY;
        }
    }
    return QUEUE_DONE;
}

bool cull_queue_accept(DrawQueue *queue, const OccluderShape *occluder) {
    ASSERT(queue->latest.kind == ENTRY_OCCLUDER);
    if (!make_room(queue, 1) ||
        !ARRAY_RESERVE(queue->memory, &queue->drawings, queue->drawings.count + 1)) {
        return false;
    }
    Drawing *drawing = &queue->drawings.at[queue->drawings.count];
    if (!cull_occluder_place(&queue->order.buffer->projection, occluder, &drawing->placed)) {
        return true;
    }
    drawing->slot = queue->latest.id;
    drawing->has_begun = false;
    queue->latest =
        (QueueEntry){queue->latest.rectangle, ENTRY_MESH_PART, 0, (uint32_t)queue->drawings.count++,
                     drawing->placed.clusters->level_count};
    queue->is_accepted = worth_of(queue, &queue->latest) >= queue->fair_worth;
    if (!queue->is_accepted) {
        push(queue, &queue->latest);
    }
    return true;
}

void cull_queue_free(DrawQueue *queue) {
    ARRAY_FREE(queue->memory, &queue->heap);
    ARRAY_FREE(queue->memory, &queue->entries);
    ARRAY_FREE(queue->memory, &queue->drawings);
}
