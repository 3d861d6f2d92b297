#include "core/store/instances.h"

// That of the float32 record, since that is what gets drawn.
FORCE_INLINE Affine world_transform(const Instances *instances, uint32_t slot) {
    Affine own = affine_of_floats(record_of(instances, slot));
    return instances->has_batch ? affine_compose(affine_of(&instances->batch), own) : own;
}

static inline const Shape *geometry_of(const Instances *instances, uint32_t slot) {
    return &instances->geometries.at[instances->traits.at[slot].geometry];
}

static PlacedShape shape_of(const Collection *collection, uint32_t slot) {
    const Instances *instances = (const Instances *)collection;
    return (PlacedShape){*geometry_of(instances, slot),
                         affine_matrix(world_transform(instances, slot)), instances->margin};
}

static Aabb bounds_of(const Collection *collection, uint32_t slot) {
    PlacedShape shape = shape_of(collection, slot);
    return cull_shape_bounds(&shape);
}

static BoundingSphere sphere_of(const Collection *collection, uint32_t slot) {
    PlacedShape shape = shape_of(collection, slot);
    return cull_bounding_sphere(&shape, collection->common_lod);
}

static const Mesh *mesh_of(const Collection *collection, uint32_t slot) {
    const Instances *instances = (const Instances *)collection;
    uint16_t geometry = instances->traits.at[slot].geometry;
    return geometry < instances->meshes.count ? instances->meshes.at[geometry] : NULL;
}

void cull_instances_init(Instances *instances, Memory *memory, Simd simd) {
    static const CollectionKind kind = {shape_of, bounds_of, sphere_of, .mesh = mesh_of};
    *instances = (Instances){.batch = MAT4_IDENTITY, .version = 1};
    cull_collection_init(&instances->collection, &kind, memory, simd, false);
}

void cull_instances_free(Instances *instances) {
    Memory *memory = instances->collection.memory;
    cull_collection_clear(&instances->collection);
    for (size_t i = 0; i < instances->meshes.count; i++) {
        cull_mesh_release(instances->meshes.at[i]);
    }
    ARRAY_FREE(memory, &instances->meshes);
    ARRAY_FREE(memory, &instances->geometries);
    ARRAY_FREE(memory, &instances->records);
    ARRAY_FREE(memory, &instances->traits);
    instances->version++;
}

static FloatBox row_box(const Instances *instances, uint32_t slot) {
    Aabb bounds = bounds_of(&instances->collection, slot);
    return float_box_padded(&bounds);
}

static uint32_t row_layers(const Instances *instances, uint32_t slot) {
    return instance_is_shown(instances, slot) ? 1 : 0;
}

static void place(Instances *instances, uint32_t slot) {
    FloatBox box = row_box(instances, slot);
    cull_index_slide(&instances->collection.index, slot, &box);
    collection_update_sphere(&instances->collection, slot);
    instances->version++;
}

// Returns whether it differs from before.
static bool store_matrix(Instances *instances, uint32_t slot, const Mat4 *transform) {
    float *record = record_of(instances, slot);
    bool changed = false;
    for (int i = 0; i < MATRIX_FLOATS; i++) {
        changed |= record[i] != (float)transform->at[i];
        record[i] = (float)transform->at[i];
    }
    return changed;
}

static bool reserve_slot(Instances *instances, uint32_t *slot) {
    Collection *collection = &instances->collection;
    if (!cull_collection_reserve(collection, slot)) {
        return false;
    }
    size_t room = collection_room(collection, *slot);
    return room <= SIZE_MAX / record_floats(instances) &&
           ARRAY_RESERVE(collection->memory, &instances->traits, room) &&
           ARRAY_RESERVE(collection->memory, &instances->records, room * record_floats(instances));
}

bool cull_instances_reserve(Instances *instances, uint32_t capacity) {
    uint32_t slot = 0;
    instances->collection.index.capacity = capacity;
    return !capacity || reserve_slot(instances, &slot);
}

void cull_instances_shrink(Instances *instances) {
    Collection *collection = &instances->collection;
    cull_collection_shrink(collection);
    size_t slots = collection->generations.count;
    ARRAY_TRIM(collection->memory, &instances->traits, slots);
    ARRAY_TRIM(collection->memory, &instances->records, slots * record_floats(instances));
}

bool cull_instances_add(Instances *instances, const Mat4 *transform, Traits traits,
                        const float *data, uint32_t *slot) {
    Collection *collection = &instances->collection;
    if (!reserve_slot(instances, slot)) {
        return false;
    }
    instances->traits.at[*slot] = traits;
    store_matrix(instances, *slot, transform);
    for (uint32_t i = 0; i < instances->extra; i++) {
        record_of(instances, *slot)[MATRIX_FLOATS + i] = data ? data[i] : 0;
    }
    Row row = {row_box(instances, *slot), row_layers(instances, *slot), *slot, *slot};
    if (!cull_index_insert(&collection->index, &row)) {
        return false;
    }
    cull_collection_claim(collection, *slot);
    instances->version++;
    return true;
}

void cull_instances_remove(Instances *instances, uint32_t slot) {
    cull_index_remove(&instances->collection.index, slot);
    cull_collection_release(&instances->collection, slot);
    instances->version++;
}

void cull_instances_set(Instances *instances, uint32_t slot, Traits traits, const float *data) {
    float *stored = record_of(instances, slot) + MATRIX_FLOATS;
    for (uint32_t i = 0; data && i < instances->extra; i++) {
        instances->version += stored[i] != data[i];
        stored[i] = data[i];
    }
    Traits old = instances->traits.at[slot];
    if (old.geometry != traits.geometry || old.visible != traits.visible) {
        instances->traits.at[slot] = traits;
        place(instances, slot);
        cull_index_set_layers(&instances->collection.index, slot, row_layers(instances, slot));
    }
}

void cull_instances_set_transform(Instances *instances, uint32_t slot, const Mat4 *transform) {
    if (store_matrix(instances, slot, transform)) {
        place(instances, slot);
    }
}

// As store_matrix. A zero that changes its sign counts as a change.
FORCE_INLINE bool store_floats(float *record, const unsigned char *matrix) {
    bool changed = memcmp((const unsigned char *)record, matrix, TRANSFORM_BYTES) != 0;
    memcpy(record, matrix, TRANSFORM_BYTES);
    return changed;
}

// `place`, for loops.
FORCE_INLINE void queue_placing(Instances *instances, Slides *slides, uint32_t slot) {
    Collection *collection = &instances->collection;
    const Shape *shape = geometry_of(instances, slot);
    if (shape->is_sphere) {
        queue_move(collection, slides, slot);
        return;
    }
    AabbLanes bounds = affine_box(world_transform(instances, slot), shape->box.min, shape->box.max);
    queue_box_move(collection, slides, slot, lanes_expanded(bounds, instances->margin),
                   collection->common_lod);
}

void cull_instances_apply_transforms(Instances *instances, const Moves *moves) {
    const IdList slots = moves->slots;
    Slides slides;
    slides.count = 0;
    for (size_t i = 0; i < slots.count; i++) {
        uint32_t slot = slots.at[i];
        PREFETCH(record_of(instances, id_ahead(slots, i)));
        if (moves->floats
                ? store_floats(record_of(instances, slot), moves->floats + TRANSFORM_BYTES * i)
                : store_matrix(instances, slot, (const Mat4 *)moves->numbers.at + i)) {
            queue_placing(instances, &slides, slot);
            instances->version++;
        }
    }
    cull_index_slide_all(&instances->collection.index, &slides);
}

void cull_instances_set_batch(Instances *instances, const Mat4 *batch) {
    if (mat4_equal(batch, &instances->batch)) {
        return;
    }
    instances->batch = *batch;
    instances->has_batch = !mat4_equal(batch, &MAT4_IDENTITY);
    for (uint32_t slot = 0; slot < instances->collection.generations.count; slot++) {
        if (collection_has(&instances->collection, slot)) {
            place(instances, slot);
        }
    }
}

Aabb cull_instances_bounds(Instances *instances) {
    if (instances->bounds_version != instances->version) {
        FloatBox box = cull_index_bounds(&instances->collection.index);
        instances->bounds = cull_float_box_widened(&box);
        instances->bounds_version = instances->version;
    }
    return instances->bounds;
}

void cull_instances_pack(const Instances *instances, const IdList *slots, void *to) {
    const size_t matrix_bytes = MATRIX_FLOATS * sizeof(float);
    const size_t bytes = record_bytes(instances);
    const IdList list = *slots;
    const char *records = (const char *)instances->records.at;
    char *end = to;
    for (size_t i = 0; i < list.count; i++, end += bytes) {
        const char *ahead = records + id_ahead(list, i) * bytes;
        PREFETCH(ahead);
        PREFETCH(i + LOOK_AHEAD < list.count ? end + LOOK_AHEAD * bytes : end);
        if (bytes > matrix_bytes) { // a bare matrix is one cache line
            PREFETCH(ahead + bytes - 1);
        }
        const char *record = records + list.at[i] * bytes;
        // Two copies of a fixed size, which may overlap, beat a call.
        if (bytes <= 2 * matrix_bytes) {
            memcpy(end, record, matrix_bytes);
            if (bytes > matrix_bytes) {
                memcpy(end + bytes - matrix_bytes, record + bytes - matrix_bytes, matrix_bytes);
            }
        } else {
            memcpy(end, record, bytes);
        }
    }
}
