// The spatial index of scenes and instances: a loose octree with blocks of boxes for leaves. The
// flat index is the same tree with a root that never splits.
//
// Cubes only decide where a box goes. Searches go by the bounds of what is really there, so a box
// in the wrong leaf is still found. That is why moving and removing cannot fail: short of memory,
// they leave the tree less tidy.
#pragma once

#include "core/base/compiler.h"
#include "core/base/simd.h"
#include "core/spatial/block.h"
#include "core/spatial/box_lanes.h"
#include "core/spatial/cube.h"
#include "core/spatial/search.h"

// Of items in a scene, or instances in a batch.
#define MAX_OBJECTS (UINT32_C(1) << 26)

// A node's number, or a leaf's with LEAF_BIT set. Node 0 is above the root and is nobody's child.
typedef uint32_t Branch;
#define NO_BRANCH 0U
#define LEAF_BIT 0x80000000U

// A node's ninth child is the leaf of boxes too large for its octants.
enum { RESIDENTS = OCTANTS, CHILDREN };

// Covers the rows below a branch that are not hidden.
typedef struct {
    FloatBox bounds;
    uint32_t layers;
} Extent;

typedef struct {
    uint32_t parent; // or, in the pool, the next free one
    int lane;
} Link;

// A child's cube may be any number of levels down: nodes with a single child node are left out.
typedef struct {
    float sides[SIDES][OCTANTS]; // of the children's extents
    uint32_t layers[OCTANTS];
    Branch children[CHILDREN];
    uint32_t count; // rows below
    Link link;
    Cube cube;
} Node;

typedef struct {
    Block block;
    uint32_t common_layers; // some of the bits that every row has
    uint32_t wear;          // from edits since the extent was last tight
    Extent extent;
    Link link;
    Cube cube;
} Leaf;

typedef struct {
    uint32_t leaf, row;
} Place;

typedef ARRAY(Node) Nodes;
typedef ARRAY(Leaf) Leaves;

typedef struct {
    Memory *memory;
    Simd simd;
    bool flat;
    bool untidy;       // rows may be outside their cubes: some have slid, or memory has run out
    Vec3 origin;       // of the grid of cubes
    uint32_t capacity; // the rows and slots that room is kept for
    Block spare;       // that room, while a flat index is empty
    Nodes nodes;
    Leaves leaves;
    ARRAY(Place) places;           // by slot
    uint32_t free_node, free_leaf; // heads of the pools, plus one
    uint32_t branch_count;         // nodes and leaves in use
} Index;

// The slot must not be in the index.
bool cull_index_insert(Index *index, const Row *row);

void cull_index_move(Index *index, uint32_t slot, const FloatBox *box);
void cull_index_set_layers(Index *index, uint32_t slot, uint32_t layers);
void cull_index_remove(Index *index, uint32_t slot);

static inline uint32_t index_layers(const Index *index, uint32_t slot) {
    Place place = index->places.at[slot];
    return block_ids(&index->leaves.at[place.leaf].block, COLUMN_LAYERS)[place.row];
}

enum { MAX_SLIDES = 64 };

typedef struct {
    size_t count;
    uint32_t slots[MAX_SLIDES];
    BoxLanes boxes[MAX_SLIDES];
} Slides;

// Moves that are quicker if they are small, and may leave the tree less tidy.
void cull_index_slide(Index *index, uint32_t slot, const FloatBox *box);
void cull_index_slide_all(Index *index, Slides *slides); // and empties the list

FORCE_INLINE void index_queue_slide(Index *index, Slides *slides, uint32_t slot, BoxLanes box) {
    ASSERT(slides->count < MAX_SLIDES);
    slides->slots[slides->count] = slot;
    slides->boxes[slides->count] = box;
    if (++slides->count == MAX_SLIDES) {
        cull_index_slide_all(index, slides);
    }
}

// Leaves it empty and usable.
void cull_index_clear(Index *index);

// The tight bounds of the rows that are not hidden.
FloatBox cull_index_bounds(Index *index);

// whole_tree.c

// Takes the room that its `capacity` asks for. It must be empty.
bool cull_index_reserve(Index *index);

// Gives back what memory it can. No row has a slot from `slots` on.
void cull_index_shrink(Index *index, size_t slots);

// Writes the boxes that a block's rows have after an offset.
typedef void (*Refill)(void *owner, Block *block, Vec3 offset);

// Moves every row. The grid goes with them, so they all stay in their leaves.
void cull_index_translate(Index *index, Vec3 offset, Refill refill, void *owner);
