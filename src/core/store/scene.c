// Adds and removes a scene's objects, and tracks which were seen in a frame.
#include "core/store/scene.h"

static PlacedShape shape_in_scene(const Collection *collection, uint32_t slot) {
    return cull_object_shape((const Scene *)collection, slot);
}

static Aabb bounds_in_scene(const Collection *collection, uint32_t slot) {
    return object_bounds((const Scene *)collection, slot);
}

static BoundingSphere sphere_in_scene(const Collection *collection, uint32_t slot) {
    const Scene *scene = (const Scene *)collection;
    uint32_t lod = scene->objects.at[slot].lod;
    if (scene_flag(scene, slot, OBJECT_SPHERE)) {
        PlacedShape shape = cull_object_shape(scene, slot);
        return cull_bounding_sphere(&shape, lod);
    }
    Aabb bounds = object_bounds(scene, slot);
    return cull_bounding_sphere_of_box(&bounds, lod);
}

static const Mesh *mesh_in_scene(const Collection *collection, uint32_t slot) {
    return object_mesh((const Scene *)collection, slot);
}

// A Buffer cannot take such an item.
static bool is_keyless_result(const Scene *scene, uint32_t slot) {
    return scene_flag(scene, slot, OBJECT_KEYLESS) && !scene_flag(scene, slot, OBJECT_UNLISTED);
}

static void update(Collection *collection) {
    cull_scene_update((Scene *)collection);
}

void cull_scene_init(Scene *scene, Memory *memory, Simd simd, bool flat) {
    static const CollectionKind kind = {shape_in_scene,  bounds_in_scene,      sphere_in_scene,
                                        mesh_in_scene,   cull_scene_occluders, update,
                                        .is_scene = true};
    *scene = (Scene){.occluder_index = {.memory = memory, .simd = simd}, .epoch = 1};
    cull_collection_init(&scene->collection, &kind, memory, simd, flat);
}

void cull_scene_clear(Scene *scene) {
    Memory *memory = scene->collection.memory;
    while (scene->followers.count > 0) {
        cull_object_follow(scene, scene->followers.at[0]->slot, NULL);
    }
    cull_scene_trim_followers(scene);
    cull_scene_free_spaces(scene);
    cull_collection_clear(&scene->collection);
    cull_scene_free_occluders(scene);
    ARRAY_FREE(memory, &scene->objects);
    ARRAY_FREE(memory, &scene->keys);
    ARRAY_FREE(memory, &scene->residues);
    ARRAY_FREE(memory, &scene->linears);
    ARRAY_FREE(memory, &scene->extras);
    ARRAY_FREE(memory, &scene->seen);
    ARRAY_FREE(memory, &scene->shortcuts);
    ARRAY_FREE(memory, &scene->overrides);
    ARRAY_FREE(memory, &scene->followers);
    scene->has_held_bytes = false;
    cull_id_map_free(&scene->slots_by_key, memory);
    scene->keyless_count = scene->group_count = scene->shadow_mask_count = scene->callback_count =
        scene->proxy_count = scene->unlisted_count = 0;
}

static bool reserve_slot(Scene *scene, uint32_t slot, bool has_key) {
    Memory *memory = scene->collection.memory;
    size_t slots = collection_room(&scene->collection, slot);
    return ARRAY_RESERVE(memory, &scene->objects, slots) &&
           ARRAY_RESERVE(memory, &scene->keys, slots) &&
           ARRAY_RESERVE_BLANK(memory, &scene->residues, scene->collection.index.capacity) &&
           (!scene->frame || ARRAY_RESERVE(memory, &scene->seen, slots)) &&
           (!has_key || cull_id_map_reserve(&scene->slots_by_key, memory,
                                            (uint32_t)collection_room(&scene->collection,
                                                                      scene->slots_by_key.count)));
}

bool cull_scene_reserve(Scene *scene, uint32_t capacity) {
    uint32_t slot = 0;
    scene->occluder_index.capacity = capacity;
    return cull_collection_set_capacity(&scene->collection, capacity,
                                        sizeof(Object) + sizeof(FloatBox) + sizeof(uint32_t) +
                                            2 * sizeof(IdMapEntry)) &&
           (!capacity || (cull_collection_reserve(&scene->collection, &slot) &&
                          reserve_slot(scene, slot, true)));
}

// A literal, since INFINITY is no constant to every compiler.
#define NO_BOUNDS ((const ItemBounds){.shape = {.box = AABB_EMPTY}})

static bool start_group(Scene *scene, uint32_t slot) {
    if (!reserve_extras(scene, slot)) {
        return false;
    }
    cull_object_store_shape(scene, slot, &NO_BOUNDS);
    own_extras(scene, slot);
    if (scene->has_spaces && !cull_group_open_space(scene, slot)) {
        return false;
    }
    scene->group_count++;
    return true;
}

// About where it will be once it has joined its group, so that its row need not move far.
static FloatBox first_box(const Scene *scene, uint32_t slot, const Space *space) {
    Aabb bounds = object_bounds(scene, slot);
    if (space && space->carries) {
        bounds = cull_aabb_transformed(&bounds, &space->world);
    }
    return float_box_padded(&bounds);
}

static bool start_row(Scene *scene, uint32_t slot, const ItemBounds *bounds,
                      const ItemOptions *options) {
    if (!cull_object_reserve_bounds(scene, slot, bounds)) {
        return false;
    }
    cull_object_store_shape(scene, slot, bounds->instances ? &NO_BOUNDS : bounds);
    cull_object_store_margin(scene, slot, options->margin);
    if (!bounds->instances) {
        store_transform(scene, slot, affine_of(&options->transform));
    }
    Row row = {first_box(scene, slot, space_of(scene, options->group)), options->layers, slot,
               scene->keys.at[slot]};
    if (!cull_index_insert(&scene->collection.index, &row)) {
        return false;
    }
    if (bounds->instances) {
        cull_object_follow(scene, slot, bounds->instances);
    }
    scene->keyless_count += is_keyless_result(scene, slot);
    scene->unlisted_count += scene_flag(scene, slot, OBJECT_UNLISTED);
    return true;
}

// Until the slot is claimed nobody looks at it, so failing leaves nothing to undo.
bool cull_scene_add(Scene *scene, uint32_t slot, const uint32_t *key, const ItemBounds *bounds,
                    const ItemOptions *options) {
    if (!reserve_slot(scene, slot, key != NULL)) {
        return false;
    }
    scene->objects.at[slot] =
        (Object){.flags = (key ? 0 : OBJECT_KEYLESS) | (bounds ? 0 : OBJECT_GROUP) |
                          (options->is_unlisted ? OBJECT_UNLISTED : 0)};
    scene->keys.at[slot] = key ? *key : 0;
    if (!cull_scene_reserve_options(scene, slot, options) ||
        !(bounds ? start_row(scene, slot, bounds, options) : start_group(scene, slot))) {
        return false;
    }
    cull_collection_claim(&scene->collection, slot);
    if (key) {
        cull_id_map_insert(&scene->slots_by_key, *key, slot);
    }
    if (scene->frame) {
        scene->seen.at[slot] = 0;
    }
    scene_touch(scene, slot);
    cull_scene_set_options(scene, slot, options);
    cull_object_store_bounds(scene, slot, bounds);
    return true;
}

void cull_scene_remove(Scene *scene, uint32_t slot) {
    ASSERT(collection_has(&scene->collection, slot));
    if (scene_flag(scene, slot, OBJECT_GROUP)) {
        cull_group_dissolve(scene, slot);
    }
    cull_object_drop_options(scene, slot);
    if (scene_flag(scene, slot, OBJECT_GROUP)) {
        scene->group_count--;
    } else {
        cull_object_follow(scene, slot, NULL);
        cull_object_store_bounds(scene, slot, NULL);
        cull_index_remove(&scene->collection.index, slot);
        scene->keyless_count -= is_keyless_result(scene, slot);
        scene->unlisted_count -= scene_flag(scene, slot, OBJECT_UNLISTED);
    }
    if (!scene_flag(scene, slot, OBJECT_KEYLESS)) {
        cull_id_map_remove(&scene->slots_by_key, scene->keys.at[slot]);
    }
    cull_collection_release(&scene->collection, slot);
}

bool cull_scene_begin_frame(Scene *scene) {
    if (!ARRAY_RESERVE(scene->collection.memory, &scene->seen,
                       collection_whole_room(&scene->collection))) {
        return false;
    }
    scene->frame = scene->frame % UINT32_MAX + 1; // never 0
    return true;
}

void cull_scene_mark_seen(Scene *scene, const IdList *slots) {
    for (size_t i = 0; scene->frame && i < slots->count; i++) {
        scene->seen.at[slots->at[i]] = scene->frame;
    }
}
