#include "core/store/collection.h"

void cull_collection_init(Collection *collection, const CollectionKind *kind, Memory *memory,
                          Simd simd, bool flat) {
    *collection = (Collection){
        .kind = kind, .memory = memory, .index = {.memory = memory, .simd = simd, .flat = flat}};
}

// Generations go on counting, so that nothing remembered from before is taken for a new object.
void cull_collection_clear(Collection *collection) {
    Memory *memory = collection->memory;
    cull_index_clear(&collection->index);
    ARRAY_FREE(memory, &collection->generations);
    ARRAY_FREE(memory, &collection->spheres);
    cull_lod_table_free(&collection->lod_table, memory);
    collection->removals += collection->count;
    collection->count = collection->free_slot = collection->common_lod = 0;
}

// Columns are zeroed as they are taken, so one blank block of their whole size is tried first.
bool cull_collection_set_capacity(Collection *collection, uint32_t capacity, size_t bytes_each) {
    ASSERT(collection->count == 0);
    bytes_each += sizeof(uint32_t) + sizeof(Place) + (collection->index.flat ? sizeof(Row) : 0);
    if (capacity > SIZE_MAX / bytes_each) {
        return false;
    }
    void *trial = capacity ? cull_allocate_blank(collection->memory, capacity * bytes_each) : NULL;
    bool fits = trial || !capacity;
    cull_free(collection->memory, trial, capacity * bytes_each);
    collection->index.capacity = fits ? capacity : 0;
    return fits;
}

bool cull_collection_reserve(Collection *collection, uint32_t *slot) {
    *slot =
        collection->free_slot ? collection->free_slot - 1 : (uint32_t)collection->generations.count;
    size_t room = collection_room(collection, *slot);
    return (collection->generations.capacity || cull_index_reserve(&collection->index)) &&
           ARRAY_RESERVE(collection->memory, &collection->generations, room) &&
           (!collection->has_spheres ||
            ARRAY_RESERVE_BLANK(collection->memory, &collection->spheres, room));
}

void cull_collection_claim(Collection *collection, uint32_t slot) {
    ASSERT(!collection_has(collection, slot));
    if (collection->free_slot) {
        collection->free_slot = collection->generations.at[slot] & ~VACANT;
    } else {
        collection->generations.count++;
    }
    collection->latest_generation = (collection->latest_generation + 1) % VACANT;
    collection->generations.at[slot] = collection->latest_generation;
    collection->count++;
    collection_update_sphere(collection, slot);
}

void cull_collection_release(Collection *collection, uint32_t slot) {
    ASSERT(collection_has(collection, slot));
    collection->generations.at[slot] = VACANT | collection->free_slot;
    collection->free_slot = slot + 1;
    collection->count--;
    collection->removals++;
}

// The lowest free slot is the next to be taken, so that a later call can give back more.
void cull_collection_shrink(Collection *collection) {
    IdList *generations = &collection->generations;
    while (generations->count > 0 && !collection_has(collection, generations->count - 1)) {
        generations->count--;
    }
    collection->free_slot = 0;
    for (uint32_t slot = (uint32_t)generations->count; slot-- > 0;) {
        if (!collection_has(collection, slot)) {
            generations->at[slot] = VACANT | collection->free_slot;
            collection->free_slot = slot + 1;
        }
    }
    ARRAY_TRIM(collection->memory, generations, generations->count);
    ARRAY_TRIM(collection->memory, &collection->spheres, generations->count);
    cull_index_shrink(&collection->index, generations->count);
}

bool cull_collection_set_common_lod(Collection *collection, const Lod *lod) {
    ASSERT(collection->count == 0);
    bool has_room = lod_is_none(lod) || cull_collection_keep_spheres(collection);
    collection->common_lod = has_room ? cull_lod_table_acquire(&collection->lod_table, lod) : 0;
    return has_room;
}

bool cull_collection_keep_spheres(Collection *collection) {
    if (!cull_lod_table_reserve(&collection->lod_table, collection->memory) ||
        !ARRAY_RESERVE_BLANK(collection->memory, &collection->spheres,
                             collection_whole_room(collection))) {
        return false;
    }
    for (uint32_t slot = 0; !collection->has_spheres && slot < collection->generations.count;
         slot++) {
        if (collection_has(collection, slot)) {
            collection->spheres.at[slot] = collection->kind->sphere(collection, slot);
        }
    }
    collection->has_spheres = true;
    return true;
}

// Rounded up by more than the kernel's arithmetic can lose, and never 0, which it divides by.
static float stored_diameter(double radius) {
    return radius <= FAR_AWAY ? padded_up(larger(2 * radius, 1 / MAX_COORDINATE)) : INFINITY;
}

BoundingSphere cull_bounding_sphere_of_box(const Aabb *bounds, uint32_t lod) {
    bool has_center = larger(vec3_largest(bounds->min), vec3_largest(bounds->max)) <= FLT_MAX;
    Vec3 center = vec3_scale(vec3_add(bounds->min, bounds->max), 0.5);
    Vec3 size = vec3_max(vec3_sub(bounds->max, bounds->min), vec3_splat(0));
    return (BoundingSphere){has_center ? center : vec3_splat(NAN),
                            stored_diameter(vec3_length(size) / 2), lod};
}

BoundingSphere cull_bounding_sphere(const PlacedShape *shape, uint32_t lod) {
    Aabb bounds = cull_shape_bounds(shape);
    BoundingSphere result = cull_bounding_sphere_of_box(&bounds, lod);
    if (shape->local.is_sphere) {
        Sphere sphere = cull_sphere_transformed(&shape->local.sphere, &shape->transform);
        result.diameter = stored_diameter(sphere.radius + shape->margin);
    }
    return result;
}
