#include "core/store/instances.h"

// That of the float32 record, since that is what gets drawn.
FORCE_INLINE Affine world_transform(const Instances *instances, uint32_t slot) {
    Affine own = affine_of_floats(record_of(instances, slot));
    return instances->has_world ? affine_compose(affine_of(&instances->world), own) : own;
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

static void update(Collection *collection) {
    cull_instances_update((Instances *)collection);
}

static void tell_followers(Instances *instances) {
    for (Follower *follower = instances->has_told ? NULL : instances->followers; follower;
         follower = next_of_batch(follower)) {
        follower_mark_stale(follower);
    }
    instances->has_told = true;
}

static void note_change(Instances *instances) {
    instances->version++;
    tell_followers(instances);
}

void cull_instances_init(Instances *instances, Memory *memory, Simd simd) {
    static const CollectionKind kind = {shape_of, bounds_of, sphere_of, mesh_of, .update = update};
    *instances = (Instances){.own = MAT4_IDENTITY, .world = MAT4_IDENTITY, .version = 1};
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
    note_change(instances);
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
    note_change(instances);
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
    return cull_collection_set_capacity(&instances->collection, capacity,
                                        record_bytes(instances) + sizeof(Traits)) &&
           (!capacity || reserve_slot(instances, &slot));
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
    note_change(instances);
    return true;
}

void cull_instances_remove(Instances *instances, uint32_t slot) {
    cull_index_remove(&instances->collection.index, slot);
    cull_collection_release(&instances->collection, slot);
    note_change(instances);
}

void cull_instances_set(Instances *instances, uint32_t slot, Traits traits, const float *data) {
    float *stored = record_of(instances, slot) + MATRIX_FLOATS;
    for (uint32_t i = 0; data && i < instances->extra; i++) {
        if (stored[i] != data[i]) {
            note_change(instances);
        }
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
    enum { ORIGIN = 12 }; // what most often differs
    bool changed = record[ORIGIN] != float_at(matrix, ORIGIN) ||
                   memcmp((const unsigned char *)record, matrix, TRANSFORM_BYTES) != 0;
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
    bool has_changed = false;
    for (size_t i = 0; i < slots.count; i++) {
        uint32_t slot = slots.at[i];
        PREFETCH(record_of(instances, id_ahead(slots, i)));
        if (moves->floats
                ? store_floats(record_of(instances, slot), moves->floats + TRANSFORM_BYTES * i)
                : store_matrix(instances, slot, (const Mat4 *)moves->numbers.at + i)) {
            queue_placing(instances, &slides, slot);
            has_changed = true;
        }
    }
    cull_index_slide_all(&instances->collection.index, &slides);
    if (has_changed) {
        note_change(instances);
    }
}

static void refill(void *owner, Block *block, Vec3 offset) {
    (void)offset;
    Instances *instances = owner;
    for (uint32_t row = 0; row < block->count; row++) {
        uint32_t slot = block_ids(block, COLUMN_SLOTS)[row];
        FloatBox box = row_box(instances, slot);
        block_set_box(block, row, &box);
        collection_update_sphere(&instances->collection, slot);
    }
}

static void place_all(Instances *instances) {
    Slides slides;
    slides.count = 0;
    for (uint32_t slot = 0; slot < instances->collection.generations.count; slot++) {
        if (collection_has(&instances->collection, slot)) {
            queue_placing(instances, &slides, slot);
        }
    }
    cull_index_slide_all(&instances->collection.index, &slides);
}

// If it does not turn, the index keeps its shape.
static void move_batch(Instances *instances, const Mat4 *world) {
    if (mat4_equal(world, &instances->world)) {
        return;
    }
    Vec3 offset = vec3_sub(mat4_column(world, 3), mat4_column(&instances->world, 3));
    mat4_set_column(&instances->world, 3, mat4_column(world, 3));
    bool has_turned = !mat4_equal(world, &instances->world);
    instances->world = *world;
    instances->has_world = !mat4_equal(world, &MAT4_IDENTITY);
    has_turned ? place_all(instances)
               : cull_index_translate(&instances->collection.index, offset, refill, instances);
    note_change(instances);
}

void cull_instances_set_batch(Instances *instances, const Mat4 *own) {
    Mat4 exact = affine_matrix(affine_of(own));
    if (!instances->followers) {
        move_batch(instances, &exact);
    } else if (!mat4_equal(&exact, &instances->own)) {
        tell_followers(instances);
    }
    instances->own = exact;
}

void cull_instances_update(Instances *instances) {
    if (instances->followers) {
        Mat4 world = space_to_world(instances->followers->space, instances->own);
        move_batch(instances, &world);
    }
}

Aabb cull_instances_bounds(Instances *instances) {
    cull_instances_update(instances);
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
