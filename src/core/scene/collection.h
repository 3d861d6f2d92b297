// What scenes and batches of instances have in common: objects in slots, their index, and the
// lists of the latest query. A slot is reused, so an object is named by its slot and its birth.
#pragma once

#include "core/base/sort.h"
#include "core/geometry/shape.h"
#include "core/scene/candidate.h"
#include "core/spatial/index.h"

// In place of a birth, with the next free slot plus one.
#define VACANT 0x80000000U

typedef struct Collection Collection;

typedef struct {
    PlacedShape (*shape)(const Collection *collection, uint32_t slot);
    Aabb (*bounds)(const Collection *collection, uint32_t slot); // of that shape, in world space
} CollectionKind;

struct Collection {
    const CollectionKind *kind;
    Memory *memory;
    Index index;
    IdList births; // by slot; its count is the number of slots, free or not
    uint32_t count, latest_birth;
    uint32_t free_slot; // plus one
    uint64_t removals;

    // Working space, which any other call may overwrite.
    Hits hits;
    Candidates questions; // what a query leaves to callbacks
    Ranking ranking;
    IdList marks;          // by slot; all zero between calls
    IdList movers;         // the slots of a bulk move
    ARRAY(double) numbers; // and their positions or matrices
};

void cull_collection_init(Collection *collection, const CollectionKind *kind, Memory *memory,
                          Simd simd, bool flat);

// Leaves it empty and usable.
void cull_collection_clear(Collection *collection);

// Makes room for one more object, and says which slot it will have.
bool cull_collection_reserve(Collection *collection, uint32_t *slot);

// Takes the slot that was reserved.
void cull_collection_claim(Collection *collection, uint32_t slot);
void cull_collection_release(Collection *collection, uint32_t slot);

static inline bool collection_has(const Collection *collection, uint64_t slot) {
    return slot < collection->births.count && !(collection->births.at[slot] & VACANT);
}

static inline bool collection_still_has(const Collection *collection, uint32_t slot,
                                        uint32_t birth) {
    return slot < collection->births.count && collection->births.at[slot] == birth;
}

// Whether the slot's object was already there when `latest_birth` had that value. Births wrap.
static inline bool collection_has_since(const Collection *collection, uint32_t slot,
                                        uint32_t latest_birth) {
    return collection_has(collection, slot) &&
           (collection->births.at[slot] - latest_birth - 1) % VACANT >=
               (collection->latest_birth - latest_birth) % VACANT;
}

static inline Aabb collection_bounds(const Collection *collection, uint32_t slot) {
    return collection->kind->bounds(collection, slot);
}

// The matrix of one of the movers.
static inline Mat4 collection_matrix(const Collection *collection, size_t move) {
    Mat4 matrix;
    memcpy(&matrix, collection->numbers.at + 16 * move, sizeof matrix);
    return matrix;
}

enum { LOOK_AHEAD = 24 };

// The slot whose data a loop over a list should be fetching at its turn `i`.
static inline uint32_t id_ahead(IdList list, size_t i) {
    return list.at[i + LOOK_AHEAD < list.count ? i + LOOK_AHEAD : i];
}

// How many moves ahead each link of the chain from a slot to its row is fetched.
enum { PLACE_LEAD = 24, LEAF_LEAD = 16, ROW_LEAD = 8 };

static inline void collection_prefetch_move(const Collection *collection, size_t move) {
    const IdList *movers = &collection->movers;
    if (move + PLACE_LEAD < movers->count) {
        index_prefetch_place(&collection->index, movers->at[move + PLACE_LEAD]);
        index_prefetch_leaf(&collection->index, movers->at[move + LEAF_LEAD]);
        index_prefetch_row(&collection->index, movers->at[move + ROW_LEAD]);
    }
}

// Copies the first `list_count` lists and the questions out of the working space, each object
// once, so that callbacks can run.
bool cull_collection_suspend(Collection *collection, int list_count, Candidates *into,
                             Memory *memory);

// Refills the lists with the candidates that are kept and have not been removed.
bool cull_collection_resume(Collection *collection, int list_count, const Candidates *candidates);
