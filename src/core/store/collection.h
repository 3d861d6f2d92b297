// What scenes, batches of instances and cells have in common, and all that most of a cull needs of
// them: objects in slots, with an index. An object keeps its slot until it is removed. The slot is
// then reused, so an object is named by its slot and its generation.
#pragma once

#include "core/geometry/shape.h"
#include "core/lod/lod.h"
#include "core/occlusion/occluder_set.h"

// In place of a generation, with the next free slot plus one.
#define VACANT 0x80000000U

// What limits and levels need of an object, worked out when it changes and not in every cull.
typedef struct {
    Vec3 center; // of its world bounds; NaN if they are infinite, when it depends on the eye
    float diameter;
    uint32_t lod; // in the collection's table
} BoundingSphere;

typedef struct Collection Collection;

typedef struct {
    PlacedShape (*shape)(const Collection *collection, uint32_t slot);
    Aabb (*bounds)(const Collection *collection, uint32_t slot); // of that shape, in world space
    BoundingSphere (*sphere)(const Collection *collection, uint32_t slot);
    const Mesh *(*mesh)(const Collection *collection, uint32_t slot); // in that shape, or NULL
    OccluderSet (*occluders)(const Collection *collection);           // NULL if it never has any
    void (*update)(Collection *collection);                           // NULL if it puts no work off
    bool is_scene;
    bool is_coarse; // an object stands for many, so distances are to its nearest point
} CollectionKind;

struct Collection {
    const CollectionKind *kind;
    Memory *memory;
    Index index;
    IdList generations; // by slot; its count is the number of slots, free or not
    uint32_t count, latest_generation;
    uint32_t free_slot; // plus one
    uint64_t removals;

    LodTable lod_table;
    uint32_t common_lod;           // the one that all its objects have, if they must; else 0
    ARRAY(BoundingSphere) spheres; // by slot, once `has_spheres`
    bool has_spheres;
};

void cull_collection_init(Collection *collection, const CollectionKind *kind, Memory *memory,
                          Simd simd, bool flat);

// Leaves it empty and usable.
void cull_collection_clear(Collection *collection);

// Keeps room for so many objects from now on. False, having touched none of it, if there is not the
// memory for them: the owner's own columns take `bytes_each`.
bool cull_collection_set_capacity(Collection *collection, uint32_t capacity, size_t bytes_each);

// Makes room for one more object, and says which slot it will have.
bool cull_collection_reserve(Collection *collection, uint32_t *slot);

// Takes the slot that was reserved.
void cull_collection_claim(Collection *collection, uint32_t slot);
void cull_collection_release(Collection *collection, uint32_t slot);

// Gives back the memory of the free slots at the end, and of its capacity.
void cull_collection_shrink(Collection *collection);

bool cull_collection_set_common_lod(Collection *collection, const Lod *lod);

// From now on every object's bounding sphere is kept up to date.
bool cull_collection_keep_spheres(Collection *collection);

BoundingSphere cull_bounding_sphere(const PlacedShape *shape, uint32_t lod);
BoundingSphere cull_bounding_sphere_of_box(const Aabb *bounds, uint32_t lod);

// The length that a column needs for a slot.
static inline size_t collection_room(const Collection *collection, uint32_t slot) {
    return room_for(slot, collection->index.capacity);
}

// The length that a column needs for every slot.
static inline size_t collection_whole_room(const Collection *collection) {
    size_t slots = collection->generations.count;
    return slots ? collection_room(collection, (uint32_t)slots - 1) : collection->index.capacity;
}

static inline bool collection_has(const Collection *collection, uint64_t slot) {
    return slot < collection->generations.count && !(collection->generations.at[slot] & VACANT);
}

static inline bool collection_still_has(const Collection *collection, uint32_t slot,
                                        uint32_t generation) {
    return slot < collection->generations.count && collection->generations.at[slot] == generation;
}

// Whether the slot's object was already there when `latest_generation` had that value. Generations
// wrap.
static inline bool collection_has_since(const Collection *collection, uint32_t slot,
                                        uint32_t latest_generation) {
    return collection_has(collection, slot) &&
           (collection->generations.at[slot] - latest_generation - 1) % VACANT >=
               (collection->latest_generation - latest_generation) % VACANT;
}

// Does the work that edits have put off. Call it before reading any bounds.
static inline void collection_update(Collection *collection) {
    if (collection->kind->update) {
        collection->kind->update(collection);
    }
}

static inline Aabb collection_bounds(const Collection *collection, uint32_t slot) {
    return collection->kind->bounds(collection, slot);
}

static inline OccluderSet collection_occluders(const Collection *collection) {
    return collection->kind->occluders ? collection->kind->occluders(collection) : (OccluderSet){0};
}

static inline Lod collection_lod(const Collection *collection, uint32_t id) {
    return id ? collection->lod_table.shared.at[id].lod : LOD_NONE;
}

static inline BoundingSphere collection_sphere(const Collection *collection, uint32_t slot) {
    return collection->has_spheres ? collection->spheres.at[slot]
                                   : collection->kind->sphere(collection, slot);
}

// Call it after a change to an object's bounds or Lod.
static inline void collection_update_sphere(Collection *collection, uint32_t slot) {
    if (collection->has_spheres) {
        collection->spheres.at[slot] = collection->kind->sphere(collection, slot);
    }
}
