// Moves a whole scene. Its indexes keep their shape, and only their boxes are written again.
#include "core/store/scene.h"

static bool stays_in_range(const Scene *scene, Vec3 offset) {
    if (MAX_COORDINATE + vec3_largest(offset) == MAX_COORDINATE) { // lost to rounding out there
        return true;
    }
    bool stays = true;
    for (uint32_t slot = 0; slot < scene->collection.generations.count; slot++) {
        const Object *object = &scene->objects.at[slot];
        if (!USUALLY(vec3_largest(vec3_add(object->translation, offset)) <= MAX_COORDINATE)) {
            stays &= !collection_has(&scene->collection, slot) ||
                     object->flags & (OBJECT_GROUP | OBJECT_FOLLOWS);
        }
    }
    return stays;
}

// A follower stays where it is. Its row goes along for now, so that it does not stretch its leaf.
static FloatBox row_box(const Scene *scene, uint32_t slot, Aabb bounds, Vec3 offset) {
    if (scene_flag(scene, slot, OBJECT_FOLLOWS)) {
        bounds = (Aabb){vec3_add(bounds.min, offset), vec3_add(bounds.max, offset)};
    }
    return float_box_padded(&bounds);
}

static void move_objects(void *owner, Block *block, Vec3 offset) {
    Scene *scene = owner;
    const IdList slots = {block_ids(block, COLUMN_SLOTS), block->count, block->count};
    for (uint32_t row = 0; row < slots.count && row < LOOK_AHEAD; row++) {
        PREFETCH(&scene->objects.at[slots.at[row]]);
    }
    for (uint32_t row = 0; row < slots.count; row++) {
        uint32_t slot = slots.at[row];
        Object *object = &scene->objects.at[slot];
        PREFETCH(&scene->objects.at[id_ahead(slots, row)]);
        if (!(object->flags & OBJECT_FOLLOWS)) {
            object->translation = vec3_add(object->translation, offset);
            scene_touch(scene, slot);
            collection_update_sphere(&scene->collection, slot);
        }
        FloatBox box = row_box(scene, slot, object_bounds(scene, slot), offset);
        block_set_box(block, row, &box);
    }
}

static void move_occluders(void *owner, Block *block, Vec3 offset) {
    const Scene *scene = owner;
    for (uint32_t row = 0; row < block->count; row++) {
        uint32_t slot = block_ids(block, COLUMN_SLOTS)[row];
        if (collection_has(&scene->collection, slot) && scene_flag(scene, slot, OBJECT_OCCLUDER)) {
            FloatBox box = row_box(scene, slot, occluder_bounds(scene, slot), offset);
            block_set_box(block, row, &box);
        }
    }
}

static void bring_back(Scene *scene, uint32_t follower) {
    FloatBox box = object_row_box(scene, follower);
    cull_index_move(&scene->collection.index, follower, &box);
    if (scene_flag(scene, follower, OBJECT_OCCLUDER)) {
        cull_object_place_occluder(scene, follower);
    }
}

bool cull_scene_translate(Scene *scene, Vec3 offset) {
    if (vec3_largest(offset) == 0) {
        return true;
    }
    if (!stays_in_range(scene, offset)) {
        return false;
    }
    scene->shift = vec3_add(scene->shift, offset);
    cull_index_translate(&scene->collection.index, offset, move_objects, scene);
    cull_index_translate(&scene->occluder_index, offset, move_occluders, scene);
    for (size_t i = 0; i < scene->followers.count; i++) {
        bring_back(scene, scene->followers.at[i].slot);
    }
    return true;
}
