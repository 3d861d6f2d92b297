// Moves a whole scene. Its indexes keep their shape, and only their boxes are written again.
#include "core/store/scene.h"

// The others go along with a group. A group with no transform stays without, so that its members
// can still be placed in world coordinates.
static bool is_shifted_itself(const Scene *scene, uint32_t slot) {
    const Space *outer = space_round(scene, slot);
    const Space *space = extras_of(scene, slot)->space;
    return !(outer && outer->carries) &&
           (!scene_flag(scene, slot, OBJECT_GROUP) || (space && space->has_transform));
}

static Mat4 shifted_transform(const Scene *scene, uint32_t slot, Vec3 offset) {
    Mat4 own = cull_object_own_transform(scene, slot);
    mat4_set_column(&own, 3, vec3_add(mat4_column(&own, 3), offset));
    return own;
}

static bool stays_in_range(const Scene *scene, Vec3 offset) {
    if (MAX_COORDINATE + vec3_largest(offset) == MAX_COORDINATE) { // lost to rounding out there
        return true;
    }
    for (uint32_t slot = 0; slot < scene->collection.generations.count; slot++) {
        if (collection_has(&scene->collection, slot) && is_shifted_itself(scene, slot)) {
            Mat4 shifted = shifted_transform(scene, slot, offset);
            if (vec3_largest(mat4_column(&shifted, 3)) > MAX_COORDINATE) {
                return false;
            }
        }
    }
    return true;
}

// A batch under several items is moved through the first. All are marked, as their rows have gone
// along even if the offset is lost in their own rounding.
static void shift_groups_and_batches(Scene *scene, Vec3 offset) {
    for (uint32_t slot = 0; scene->has_spaces && slot < scene->collection.generations.count;
         slot++) {
        if (collection_has(&scene->collection, slot) && scene_flag(scene, slot, OBJECT_GROUP) &&
            is_shifted_itself(scene, slot)) {
            Mat4 shifted = shifted_transform(scene, slot, offset);
            cull_group_set_transform(scene, slot, &shifted);
            mark_space_stale(scene, scene->extras.at[slot].space);
        }
    }
    for (size_t i = 0; i < scene->followers.count; i++) {
        Follower *follower = scene->followers.at[i];
        if (follower == follower->instances->followers &&
            is_shifted_itself(scene, follower->slot)) {
            Mat4 shifted = shifted_transform(scene, follower->slot, offset);
            cull_instances_set_batch(follower->instances, &shifted);
        }
        follower_mark_stale(follower);
    }
}

// What the update will place goes along for now, so that it does not stretch its leaf.
static FloatBox row_box(const Scene *scene, uint32_t slot, Aabb bounds, Vec3 offset) {
    if (scene_flag(scene, slot, OBJECT_FOLLOWS | OBJECT_CARRIED)) {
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
        if (!(object->flags & (OBJECT_FOLLOWS | OBJECT_CARRIED))) {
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

bool cull_scene_translate(Scene *scene, Vec3 offset) {
    if (vec3_largest(offset) == 0) {
        return true;
    }
    ASSERT(!cull_scene_shares_batch_outside(scene));
    cull_scene_update(scene);
    if (!stays_in_range(scene, offset)) {
        return false;
    }
    scene->shift = vec3_add(scene->shift, offset);
    cull_index_translate(&scene->collection.index, offset, move_objects, scene);
    cull_index_translate(&scene->occluder_index, offset, move_occluders, scene);
    shift_groups_and_batches(scene, offset);
    cull_scene_update(scene);
    return true;
}
