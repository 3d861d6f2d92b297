#include "core/occlusion/draw_queue.h"

#include "core/base/heap.h"
#include "core/occlusion/branches.h"

// In pixels for each face: below the first nothing is drawn, below the second no part of a larger
// mesh is, and at the third it counts as twice as far away.
#define SPECK_PIXELS 32
#define PART_SPECK_PIXELS 64
#define SMALL_PART_PIXELS 40

// Within a mesh of several parts, no face is drawn whose width, as in widths.h, is less. That
// leaves out its wires, rails and knobs, which make most of the fragments and hide next to nothing.
#define NARROW_PIXELS 32

// Faces that cross each other make many fragments, and specks many boxes, for few triangles. So the
// budget also counts steps, of about the time that it takes to hold a face against a fragment.
enum { STEPS_PER_TRIANGLE = 6, LEAST_STEPS = 1 << 15, STEPS_PER_FRAGMENT = 8, BOXES_PER_STEP = 2 };

static bool has_spent(const DrawQueue *queue, size_t one_part_in) {
    const DepthBuffer *buffer = queue->buffer;
    const uint64_t steps = buffer->work + STEPS_PER_FRAGMENT * buffer->fragments.all.count +
                           queue->boxes / BOXES_PER_STEP;
    const uint64_t triangles = queue->order.max_triangles;
    return (uint64_t)queue->triangles * one_part_in >= triangles ||
           steps * one_part_in >= STEPS_PER_TRIANGLE * triangles + LEAST_STEPS;
}

// Orders floats from the greatest, in 32 bits.
static uint64_t descending(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? bits : bits ^ INT32_MAX;
}

static float worth_of(const QueueEntry *entry) {
    return rectangle_area(&entry->rectangle) / (float)entry->faces;
}

static uint64_t priority_of(const DrawQueue *queue, const QueueEntry *entry) {
    return descending(queue->is_by_worth ? worth_of(entry) : entry->rectangle.nearest) << 32;
}

// Among equals, branches go first, then occluders by slot, then parts as they came.
static uint64_t rank_of(DrawQueue *queue, const QueueEntry *entry) {
    if (entry->kind >= ENTRY_MESH_NODE) {
        return priority_of(queue, entry) | (MAX_OBJECTS + ++queue->part_count);
    }
    return priority_of(queue, entry) | (entry->kind == ENTRY_OCCLUDER ? entry->id + 1 : 0);
}

static void order_by_worth(DrawQueue *queue) {
    Ranking *heap = &queue->heap;
    const size_t count = heap->count;
    queue->is_by_worth = true;
    for (heap->count = 0; heap->count < count;) {
        const Ranked old = heap->at[heap->count];
        heap_push(
            heap,
            (Ranked){priority_of(queue, &queue->entries.at[old.id]) | (uint32_t)old.rank, old.id});
    }
}

static bool make_room(DrawQueue *queue, size_t more) {
    return ARRAY_RESERVE(queue->memory, &queue->heap, queue->heap.count + more) &&
           ARRAY_RESERVE(queue->memory, &queue->entries, queue->entries.count + more);
}

static void prefetch_occluder(const DrawQueue *queue, const QueueEntry *entry, Fetch fetch) {
    const OccluderSet *set = &queue->order.set;
    if (entry->kind == ENTRY_OCCLUDER && entry->owner == NO_ID && set->prefetch) {
        set->prefetch(set->owner, entry->id, fetch);
    }
}

// Of what runs off the picture, only a corner may be in it.
FORCE_INLINE bool is_speck(const DepthBuffer *buffer, ScreenRect own, float pixels) {
    const ScreenRect *picture = &buffer->projection.picture;
    return rectangle_area(&own) < pixels * buffer->pixel_area && own.left > picture->left &&
           own.right < picture->right && own.top > picture->top && own.bottom < picture->bottom;
}

FORCE_INLINE void push(DrawQueue *queue, QueueEntry entry) {
    const DepthBuffer *buffer = queue->buffer;
    const float pixels = entry.kind >= ENTRY_MESH_NODE ? PART_SPECK_PIXELS : SPECK_PIXELS;
    if (is_speck(buffer, entry.rectangle, pixels * (float)entry.faces)) {
        return;
    }
    entry.rectangle.nearest = discounted(
        depth_discount(buffer, worth_of(&entry), SMALL_PART_PIXELS), entry.rectangle.nearest);
    heap_push(&queue->heap, (Ranked){rank_of(queue, &entry), (uint32_t)queue->entries.count});
    queue->entries.at[queue->entries.count++] = entry;
    prefetch_occluder(queue, &entry, FETCH_OBJECT);
}

// Leaves the rows that are in the picture, and makes room for them.
static bool project(DrawQueue *queue, const BoxProjection *projection, Boxes *boxes,
                    ScreenRects *rectangles) {
    const DepthBuffer *buffer = queue->buffer;
    queue->boxes += (size_t)bit_count(boxes->rows);
    boxes->rows =
        buffer->raster->project(projection, &buffer->projection.picture, *boxes, rectangles);
    return make_room(queue, MAX_BOXES);
}

static bool push_found(DrawQueue *queue, Boxes boxes, const uint32_t *ids, EntryKind kind,
                       uint32_t owner) {
    const DepthBuffer *buffer = queue->buffer;
    ScreenRects rectangles;
    boxes.rows = buffer->raster->find(queue->order.volume, queue->order.volume->tests, boxes);
    if (!project(queue, &buffer->projection.boxes, &boxes, &rectangles)) {
        return false;
    }
    for (; boxes.rows; boxes.rows &= boxes.rows - 1) {
        const unsigned row = lowest_bit(boxes.rows);
        push(queue, (QueueEntry){rectangle_at(&rectangles, row), ids[row], owner, kind, 1});
    }
    return true;
}

// `owner` is the object whose members it holds, or NO_ID for the set's own.
static const Index *index_of(const DrawQueue *queue, uint32_t owner) {
    const OccluderSet *set = &queue->order.set;
    return owner == NO_ID ? set->index : set->members(set->owner, owner);
}

// Members are on their object's layers.
static uint32_t layers_of(const DrawQueue *queue, uint32_t owner) {
    return owner == NO_ID ? queue->order.layers : UINT32_MAX;
}

static bool open_leaf(DrawQueue *queue, Branch branch, uint32_t owner) {
    const Leaf *leaf = leaf_at(index_of(queue, owner), branch);
    const uint32_t *slots = block_ids(&leaf->block, COLUMN_SLOTS);
    bool has_room = true;
    for (uint32_t first = 0; has_room && first < leaf->block.count; first += MAX_BOXES) {
        has_room = push_found(queue, boxes_of_leaf(leaf, first, layers_of(queue, owner)),
                              slots + first, ENTRY_OCCLUDER, owner);
    }
    return has_room;
}

static bool open_node(DrawQueue *queue, Branch branch, uint32_t owner) {
    const Node *node = &index_of(queue, owner)->nodes.at[branch];
    return push_found(queue, boxes_of_node(node, layers_of(queue, owner)), node->children,
                      ENTRY_BRANCH, owner) &&
           (!node->children[RESIDENTS] || open_leaf(queue, node->children[RESIDENTS], owner));
}

static bool open_index(DrawQueue *queue, uint32_t owner) {
    return index_of(queue, owner)->nodes.count == 0 || open_node(queue, 0, owner);
}

static bool draw_part(DrawQueue *queue, Drawing *drawing, uint32_t part, uint32_t faces) {
    const size_t before = queue->order.max_triangles - queue->triangles;
    size_t budget = before;
    if (!cull_occluder_draw(queue->buffer, &drawing->placed, part, faces, &budget)) {
        return false;
    }
    queue->triangles += before - budget;
    const bool is_first = !drawing->has_begun && budget < before;
    drawing->has_begun |= is_first;
    return !is_first || ARRAY_PUSH(queue->memory, &queue->drawn, drawing->placed.surface.slot);
}

// How many of a part's faces are so wide. For a node, 1 if any is.
static uint32_t count_wide_faces(const Mesh *mesh, const MeshNode *node, unsigned child,
                                 float least_width) {
    const Faces *faces = &mesh->faces;
    if (!mesh_child_is_part(node, child)) {
        return !faces->widths.at ||
               faces->node_widths.at[mesh_child_node(node, child)] >= least_width;
    }
    const PartFaces *part = &faces->parts.at[node->first_parts[child]];
    uint32_t count = faces->widths.at ? 0 : part->count;
    while (count < part->count && faces->widths.at[part->first_width + count] >= least_width) {
        count++;
    }
    return count;
}

static bool open_mesh_node(DrawQueue *queue, uint32_t number, uint32_t owner) {
    const Drawing *drawing = &queue->drawings.at[owner];
    const Mesh *mesh = drawing->placed.mesh;
    const MeshNode *node = &mesh->nodes.at[number];
    Boxes boxes = {(const float *)node, NODE_WIDTH, (uint32_t)low_bits(node->child_count)};
    ScreenRects rectangles;
    if (!project(queue, &drawing->boxes, &boxes, &rectangles)) {
        return false;
    }
    for (; boxes.rows; boxes.rows &= boxes.rows - 1) {
        const unsigned child = lowest_bit(boxes.rows);
        const ScreenRect rectangle = rectangle_at(&rectangles, child);
        const float nearest = drawing->boxes.perspective ? rectangle.nearest : 1;
        const uint32_t faces = count_wide_faces(mesh, node, child, drawing->least_width / nearest);
        const bool is_part = mesh_child_is_part(node, child);
        if (faces > 0) {
            push(queue,
                 (QueueEntry){rectangle,
                              is_part ? node->first_parts[child] : mesh_child_node(node, child),
                              owner, is_part ? ENTRY_PART : ENTRY_MESH_NODE, (uint8_t)faces});
        }
    }
    return true;
}

static bool open_occluder(DrawQueue *queue, const QueueEntry *entry) {
    const DrawOrder *order = &queue->order;
    const OccluderSet *set = &order->set;
    const Projection *projection = &queue->buffer->projection;
    const bool is_member = entry->owner != NO_ID;
    const OccluderId id = {is_member ? entry->owner : entry->id, is_member ? entry->id : NO_ID};
    if (!order->admits(order->judge, id)) {
        return true;
    }
    if (!is_member && set->members && set->members(set->owner, id.slot)) {
        return open_index(queue, id.slot);
    }
    const uint32_t number = (uint32_t)queue->drawings.count;
    if (!ARRAY_RESERVE(queue->memory, &queue->drawings, number + 1)) {
        return false;
    }
    Drawing *drawing = &queue->drawings.at[number];
    PlacedOccluder occluder;
    if (!set->find(set->owner, id, &occluder) ||
        !cull_occluder_place(projection, &occluder, id.slot, &drawing->placed)) {
        return true;
    }
    drawing->has_begun = false;
    if (!occluder.mesh || occluder.mesh->parts.count == 1) {
        return draw_part(queue, drawing, 0, PART_TRIANGLES);
    }
    queue->drawings.count++;
    drawing->boxes = cull_projection_for_boxes(projection, &drawing->placed.placement,
                                               &occluder.mesh->bounds, 0);
    drawing->least_width = (float)smaller(NARROW_PIXELS * sqrtf(queue->buffer->pixel_area) /
                                              placement_stretch(&drawing->placed.placement),
                                          FLT_MAX);
    return open_mesh_node(queue, 0, number);
}

static bool open_entry(DrawQueue *queue, const QueueEntry *entry) {
    switch (entry->kind) {
    case ENTRY_BRANCH:
        return (is_leaf(entry->id) ? open_leaf : open_node)(queue, entry->id, entry->owner);
    case ENTRY_OCCLUDER:
        prefetch_occluder(queue, entry, FETCH_TRIANGLES);
        return open_occluder(queue, entry);
    case ENTRY_MESH_NODE: return open_mesh_node(queue, entry->id, entry->owner);
    default: return draw_part(queue, &queue->drawings.at[entry->owner], entry->id, entry->faces);
    }
}

bool cull_queue_draw(DrawQueue *queue, Memory *memory, const DrawOrder *order,
                     DepthBuffer *buffer) {
    queue->memory = memory;
    queue->order = *order;
    queue->buffer = buffer;
    queue->heap.count = queue->entries.count = queue->drawings.count = queue->drawn.count = 0;
    queue->triangles = queue->boxes = queue->part_count = 0;
    queue->is_by_worth = false;
    bool has_room = !order->set.index || !buffer->projection.is_sound || open_index(queue, NO_ID);
    while (has_room && queue->heap.count > 0 && !has_spent(queue, 1)) {
        if (!queue->is_by_worth && has_spent(queue, 2)) {
            order_by_worth(queue);
        }
        const QueueEntry entry = queue->entries.at[heap_pop(&queue->heap).id];
        prefetch_occluder(queue, &entry, FETCH_MESH);
        if (queue->heap.count > 0) {
            prefetch_occluder(queue, &queue->entries.at[queue->heap.at->id], FETCH_MESH);
        }
        has_room =
            !buffer->raster->shows_rectangle(buffer, &entry.rectangle) || open_entry(queue, &entry);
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
