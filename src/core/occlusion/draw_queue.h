// Draws a set of occluders from front to back, within a budget of triangles.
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

typedef enum { ENTRY_BRANCH, ENTRY_OCCLUDER, ENTRY_MESH_PART } EntryKind;

typedef struct {
    ScreenRect rectangle;
    uint32_t id;      // a branch, a slot, or a place within a level of clusters
    uint32_t drawing; // of a mesh's part; for the others, the slot whose members they are, or NO_ID
    uint8_t level;    // of that part; 0 for a cluster
    uint8_t kind;     // an EntryKind
    uint8_t cost;     // about the fewest triangles that drawing anything within it takes
} QueueEntry;

typedef struct {
    ProjectedOccluder placed;
    uint32_t slot;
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
    float fair_worth, speck_worth; // in pixels for each triangle

    IdList drawn; // the slots of which anything has been drawn, in that order
    size_t triangles;
} DrawQueue;

// `memory` must be the same every time. False when it runs out.
bool cull_queue_draw(DrawQueue *queue, Memory *memory, const DrawOrder *order, DepthBuffer *buffer);

void cull_queue_free(DrawQueue *queue);
