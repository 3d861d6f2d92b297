// A batch of instances: float32 records, as the GPU takes them, indexed by their world bounds.
#pragma once

#include "core/store/follower.h"
#include "core/store/moves.h"

enum { MAX_EXTRA = 256, MAX_GEOMETRIES = 1 << 16, MATRIX_FLOATS = 16 };

typedef struct {
    uint16_t geometry;
    bool visible;
} Traits;

typedef struct Instances {
    Collection collection;
    ARRAY(Shape) geometries;
    ARRAY(Mesh *) meshes; // beside the geometries: a reference, or NULL
    double margin;
    uint32_t extra;
    Mat4 own;       // the whole batch's transform, which is also that of its items
    Mat4 world;     // that, under its item's groups, as of the latest update
    bool has_world; // false for the identity

    ARRAY(float) records; // by slot
    ARRAY(Traits) traits; // by slot

    uint64_t version; // counts changes, from 1
    uint64_t bounds_version;
    Aabb bounds;

    Follower *followers;
    bool has_told;   // all of them are stale
    bool is_counted; // scratch for cull_scene_held_bytes
} Instances;

static inline size_t record_floats(const Instances *instances) {
    return (size_t)MATRIX_FLOATS + instances->extra;
}

static inline size_t record_bytes(const Instances *instances) {
    return record_floats(instances) * sizeof(float);
}

static inline float *record_of(const Instances *instances, uint32_t slot) {
    return instances->records.at + slot * record_floats(instances);
}

static inline bool batch_is_shared(const Instances *instances) {
    return instances->followers && next_of_batch(instances->followers);
}

static inline bool instance_is_shown(const Instances *instances, uint32_t slot) {
    Traits traits = instances->traits.at[slot];
    return traits.visible && !shape_is_empty(&instances->geometries.at[traits.geometry]);
}

// The caller then fills in the geometries and their meshes, margin and extra, and sets the common
// Lod.
void cull_instances_init(Instances *instances, Memory *memory, Simd simd);

// Leaves a batch with no geometries, which its followers see as empty.
void cull_instances_free(Instances *instances);

// Keeps room for so many, until it shrinks. It must be new, with `extra` filled in.
bool cull_instances_reserve(Instances *instances, uint32_t capacity);

// Gives back what memory it can, while every instance keeps its slot.
void cull_instances_shrink(Instances *instances);

// `data` has `extra` values, or is NULL for zeros.
bool cull_instances_add(Instances *instances, const Mat4 *transform, Traits traits,
                        const float *data, uint32_t *slot);
void cull_instances_remove(Instances *instances, uint32_t slot);

// NULL data is left as it is.
void cull_instances_set(Instances *instances, uint32_t slot, Traits traits, const float *data);
void cull_instances_set_transform(Instances *instances, uint32_t slot, const Mat4 *transform);

void cull_instances_apply_transforms(Instances *instances, const Moves *moves);

// While it has a follower, the instances move at the next update.
void cull_instances_set_batch(Instances *instances, const Mat4 *own);

// Moves the instances to where the batch's transform and its item's groups now put them.
void cull_instances_update(Instances *instances);

// Of those that are not hidden, after an update.
Aabb cull_instances_bounds(Instances *instances);

// Copies the records of `slots`. `to` need not be aligned.
void cull_instances_pack(const Instances *instances, const IdList *slots, void *to);
