// Draws a set of occluders, within a budget.
//
// One priority queue holds the index's branches, occluders, and the nodes and parts of their
// meshes, from front to back. Whatever is hidden when its turn comes is dropped unopened, so the
// cost follows what is seen. Once half the budget has gone, the queue is put in order of the
// picture's area that each offers for a triangle, so that many small occluders cannot crowd out a
// wall behind them.
//
// A branch never ranks after what it holds, so the order does not depend on the shape of the tree.
#pragma once

#include "core/base/sort.h"
#include "core/occlusion/occluder.h"

typedef struct {
    OccluderSet set;
    const struct Raster *raster;
    const Volume *volume; // that of the frustum
    uint32_t layers;
    size_t max_triangles;

    // Asked once an occluder is next and not hidden, and about an object before its members.
    bool (*admits)(const void *judge, OccluderId id);
    const void *judge;
} DrawOrder;

typedef enum { ENTRY_BRANCH, ENTRY_OCCLUDER, ENTRY_MESH_NODE, ENTRY_PART } EntryKind;

typedef struct {
    ScreenRect rectangle;
    uint32_t id; // a branch, a slot, a node or a part
    // Of a node or part, its drawing. Of the others, the slot whose members they are, or NO_ID.
    uint32_t owner;
    uint8_t kind;  // an EntryKind
    uint8_t faces; // of a part, those to draw; of the others, 1
} QueueEntry;

typedef struct {
    ProjectedOccluder placed;
    BoxProjection boxes; // for the nodes of its mesh
    float least_width;   // of a face that is worth drawing, at a nearness of 1
    bool has_begun;
} Drawing;

// Working memory, and then the result. All zeros is an empty queue.
typedef struct {
    Memory *memory;
    DrawOrder order;
    DepthBuffer *buffer;
    IdList marks; // a bit for each slot, all zero between uses
    Ranking heap;
    ARRAY(QueueEntry) entries;
    ARRAY(Drawing) drawings;
    uint32_t part_count;
    size_t boxes;     // that have been projected
    bool is_by_worth; // in place of front to back

    IdList drawn; // the slots of which anything has been drawn, in that order
    size_t triangles;
} DrawQueue;

// `memory` must be the same every time. False when it runs out.
bool cull_queue_draw(DrawQueue *queue, Memory *memory, const DrawOrder *order, DepthBuffer *buffer);

void cull_queue_free(DrawQueue *queue);
