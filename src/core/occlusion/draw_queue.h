// Draws an index of occluders from front to back, within a budget of triangles.
//
// One priority queue holds the index's branches, occluders, and the nodes and clusters of their
// meshes. Whatever is hidden when its turn comes is dropped unopened, so the cost follows what is
// seen. A cluster that would take a larger share of the budget than of the picture waits until all
// others are drawn; those that waited then go by the pixels that they offer for each triangle.
//
// A branch never ranks after what it holds, and is hidden only if all of that is. So clusters are
// drawn in the same order whatever the shape of the tree.
#pragma once

#include "core/base/sort.h"
#include "core/occlusion/depth_buffer.h"
#include "core/occlusion/occluder.h"
#include "core/spatial/index.h"

typedef enum { ENTRY_BRANCH, ENTRY_OCCLUDER, ENTRY_MESH_PART } EntryKind;

typedef struct {
    ScreenRect rectangle;
    EntryKind kind;
    uint32_t id;      // a branch, a slot, or a place within a level of clusters
    uint32_t drawing; // of a mesh's part
    int level;        // of that part; 0 for a cluster
} QueueEntry;

typedef struct {
    PlacedOccluder placed;
    uint32_t slot;
    bool has_begun;
} Drawing;

// What a search of the occluders needs. All of it must last until the queue is empty.
typedef struct {
    DepthBuffer *buffer;
    const Index *index;
    const Volume *volume;
    uint32_t layers;
    size_t max_triangles;
} DrawOrder;

// All zeros but for `memory` is an empty queue.
typedef struct {
    Memory *memory;
    DrawOrder order;
    Ranking heap;
    ARRAY(QueueEntry) entries;
    ARRAY(Drawing) drawings;
    QueueEntry latest;
    bool is_accepted; // `latest` is the whole of an occluder, and goes next
    uint32_t part_count;
    float fair_worth, speck_worth; // in pixels for each triangle
    size_t triangles;              // drawn so far
} DrawQueue;

typedef enum {
    QUEUE_OUT_OF_MEMORY,
    QUEUE_DONE,
    QUEUE_OFFERS, // an occluder is next and not hidden: accept it, or pass it by
    QUEUE_BEGAN,  // an occluder's first cluster has been drawn
    QUEUE_DREW,   // or a later one
} QueueStep;

bool cull_queue_begin(DrawQueue *queue, const DrawOrder *order);

// Goes on until it has something to say of the occluder in `slot`.
QueueStep cull_queue_step(DrawQueue *queue, uint32_t *slot);

// Gives the shape of the occluder that has just been offered.
bool cull_queue_accept(DrawQueue *queue, const OccluderShape *occluder);

void cull_queue_free(DrawQueue *queue);
