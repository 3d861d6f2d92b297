// Gives back a scene's unused memory. Slots stay, so a column ends at the last object that uses it.
#include "core/store/scene.h"

// An edit that ran out of memory may have left one.
static void drop_waiting_occluder_rows(Scene *scene) {
    for (uint32_t slot = 0; slot < scene->occluders.capacity; slot++) {
        OccluderEntry *entry = &scene->occluders.at[slot];
        if (entry->has_row && !(collection_has(&scene->collection, slot) &&
                                scene_flag(scene, slot, OBJECT_OCCLUDER))) {
            cull_index_remove(&scene->occluder_index, slot);
            entry->has_row = false;
        }
    }
}

static void pack_lods(Scene *scene) {
    Collection *collection = &scene->collection;
    cull_lod_table_plan_packing(&collection->lod_table);
    for (uint32_t slot = 0; slot < collection->generations.count; slot++) {
        if (collection_has(collection, slot)) {
            Object *object = &scene->objects.at[slot];
            object->lod = lod_table_packed_id(&collection->lod_table, object->lod);
            collection_update_sphere(collection, slot);
        }
    }
    cull_lod_table_pack(&collection->lod_table, collection->memory);
}

// The length that a column needs for the objects with a flag.
static size_t length_for(const Scene *scene, uint32_t flag) {
    uint32_t length = (uint32_t)scene->collection.generations.count;
    while (length > 0 && !(collection_has(&scene->collection, length - 1) &&
                           scene_flag(scene, length - 1, flag))) {
        length--;
    }
    return length;
}

void cull_scene_shrink(Scene *scene) {
    Memory *memory = scene->collection.memory;
    drop_waiting_occluder_rows(scene);
    cull_collection_shrink(&scene->collection);
    pack_lods(scene);
    size_t count = scene->collection.generations.count;
    cull_index_shrink(&scene->occluder_index, length_for(scene, OBJECT_OCCLUDER));
    cull_id_map_trim(&scene->slots_by_key, memory);
    ARRAY_TRIM(memory, &scene->objects, count);
    ARRAY_TRIM(memory, &scene->keys, count);
    ARRAY_TRIM(memory, &scene->seen, count);
    ARRAY_TRIM(memory, &scene->residues, length_for(scene, OBJECT_INEXACT));
    ARRAY_TRIM(memory, &scene->linears,
               length_for(scene, OBJECT_LINEAR | (scene->has_spaces ? OBJECT_EXTRAS : 0)));
    ARRAY_TRIM(memory, &scene->extras, length_for(scene, OBJECT_EXTRAS));
    ARRAY_TRIM(memory, &scene->meshes, length_for(scene, OBJECT_MESH));
    ARRAY_TRIM(memory, &scene->occluders, length_for(scene, OBJECT_OCCLUDER));
    ARRAY_FREE(memory, &scene->shortcuts);
    ARRAY_TRIM(memory, &scene->overrides, scene->overrides.count);
    cull_scene_trim_followers(scene);
}
