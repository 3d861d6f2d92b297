// Closes the gaps that removals have left between a scene's slots. The objects keep their order,
// so each column can be packed in place.
#include "core/store/object.h"

bool cull_scene_plan_shrink(const Scene *scene, IdList *new_slots) {
    const Collection *collection = &scene->collection;
    if (!ARRAY_RESERVE_BLANK(collection->memory, new_slots, collection->generations.count)) {
        return false;
    }
    new_slots->count = collection->generations.count;
    for (uint32_t slot = 0, next = 0; slot < new_slots->count; slot++) {
        new_slots->at[slot] = collection_has(collection, slot) ? next++ : NO_ID;
    }
    return true;
}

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

// The stamp makes shadow passes, which remember slots, count as changed.
static void move_object(Scene *scene, uint32_t from, uint32_t to) {
    Collection *collection = &scene->collection;
    scene->objects.at[to] = scene->objects.at[from];
    scene->keys.at[to] = scene->keys.at[from];
    scene_touch(scene, to);
    collection->generations.at[to] = collection->generations.at[from];
    collection->generations.at[from] = VACANT;
    if (scene->frame) {
        scene->seen.at[to] = scene->seen.at[from];
    }
    if (scene_flag(scene, to, OBJECT_LINEAR)) {
        memcpy(scene->linears.at[to], scene->linears.at[from], sizeof(mat3));
    }
    if (scene_flag(scene, to, OBJECT_RULES)) {
        scene->rules.at[to] = scene->rules.at[from];
    }
    if (scene_flag(scene, to, OBJECT_MESH)) {
        scene->meshes.at[to] = scene->meshes.at[from];
        scene->meshes.at[from] = NULL;
    }
    if (scene_flag(scene, to, OBJECT_OCCLUDER)) {
        scene->occluders.at[to] = scene->occluders.at[from];
        scene->occluders.at[from] = (OccluderEntry){0};
    }
}

static void renumber_links(Scene *scene, uint32_t slot, const IdList *new_slots) {
    Rules *rules = &scene->rules.at[slot];
    uint32_t *const links[] = {&rules->group, &rules->first_member, &rules->next_member,
                               &rules->previous_member, &rules->partner};
    for (size_t i = 0; i < sizeof links / sizeof *links; i++) {
        *links[i] = new_slot_of(new_slots, *links[i]);
    }
    if (scene_flag(scene, slot, OBJECT_OVERRIDES)) {
        scene->overrides.at[rules->override_place] = slot;
    }
    if (scene_flag(scene, slot, OBJECT_FOLLOWS)) {
        scene->followers.at[rules->follower_place].slot = slot;
    }
}

static void renumber(Scene *scene, const IdList *new_slots) {
    for (uint32_t from = 0; from < new_slots->count; from++) {
        uint32_t to = new_slots->at[from];
        if (to != NO_ID && to != from) {
            move_object(scene, from, to);
        }
        if (to != NO_ID && scene_flag(scene, to, OBJECT_RULES)) {
            renumber_links(scene, to, new_slots);
        }
    }
    cull_id_map_renumber(&scene->slots_by_key, new_slots->at);
    cull_index_renumber(&scene->collection.index, COLUMN_SLOTS, new_slots->at);
    cull_index_renumber(&scene->occluder_index, COLUMN_SLOTS, new_slots->at);
    cull_index_renumber(&scene->occluder_index, COLUMN_KEYS, new_slots->at);
    scene->collection.renumberings++;
}

static void pack_lods(Scene *scene) {
    Collection *collection = &scene->collection;
    cull_lod_table_plan_packing(&collection->lod_table);
    for (uint32_t slot = 0; slot < collection->count; slot++) {
        Object *object = &scene->objects.at[slot];
        object->lod = lod_table_packed_id(&collection->lod_table, object->lod);
        collection_update_sphere(collection, slot);
    }
    cull_lod_table_pack(&collection->lod_table, collection->memory);
}

// The length that a column needs for the objects with a flag.
static size_t length_for(const Scene *scene, uint32_t flag) {
    uint32_t length = scene->collection.count;
    while (length > 0 && !scene_flag(scene, length - 1, flag)) {
        length--;
    }
    return length;
}

static void trim(Scene *scene) {
    Memory *memory = scene->collection.memory;
    size_t count = scene->collection.count;
    cull_collection_shrink(&scene->collection);
    cull_index_shrink(&scene->occluder_index, length_for(scene, OBJECT_OCCLUDER));
    cull_id_map_trim(&scene->slots_by_key, memory);
    ARRAY_TRIM(memory, &scene->objects, count);
    ARRAY_TRIM(memory, &scene->keys, count);
    ARRAY_TRIM(memory, &scene->seen, count);
    ARRAY_TRIM(memory, &scene->linears, length_for(scene, OBJECT_LINEAR));
    ARRAY_TRIM(memory, &scene->rules, length_for(scene, OBJECT_RULES));
    ARRAY_TRIM(memory, &scene->meshes, length_for(scene, OBJECT_MESH));
    ARRAY_TRIM(memory, &scene->occluders, length_for(scene, OBJECT_OCCLUDER));
    ARRAY_TRIM(memory, &scene->overrides, scene->overrides.count);
    ARRAY_TRIM(memory, &scene->followers, scene->followers.count);
}

void cull_scene_shrink(Scene *scene, const IdList *new_slots) {
    drop_waiting_occluder_rows(scene);
    renumber(scene, new_slots);
    pack_lods(scene);
    trim(scene);
}
