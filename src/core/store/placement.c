#include "core/store/placement.h"

void cull_object_place(Scene *scene, uint32_t slot) {
    ASSERT(!scene_flag(scene, slot, OBJECT_GROUP));
    FloatBox box = object_row_box(scene, slot);
    cull_index_slide(&scene->collection.index, slot, &box);
    collection_update_sphere(&scene->collection, slot);
    if (scene_flag(scene, slot, OBJECT_OCCLUDER)) {
        cull_object_place_occluder(scene, slot);
    }
    scene_touch(scene, slot);
}

bool cull_object_reserve_bounds(Scene *scene, uint32_t slot, const ItemBounds *bounds) {
    return (!bounds->instances || cull_object_reserve_follower(scene, slot)) &&
           cull_object_reserve_mesh(scene, slot, bounds->mesh) &&
           cull_object_reserve_shape(scene, slot, bounds);
}

static void change_batch(Scene *scene, uint32_t slot, Instances *batch) {
    Mat4 kept = batch ? MAT4_IDENTITY : cull_object_own_transform(scene, slot);
    const Space *space = space_round(scene, slot);
    cull_object_follow(scene, slot, batch);
    store_carried(scene, slot, !batch && space && space->carries);
    store_transform(scene, slot, affine_of(&kept));
}

bool cull_scene_set_bounds(Scene *scene, uint32_t slot, const ItemBounds *bounds) {
    ASSERT(!scene_flag(scene, slot, OBJECT_GROUP));
    const Instances *old = object_batch(scene, slot);
    if (!cull_object_reserve_bounds(scene, slot, bounds) || (old && !reserve_linear(scene, slot))) {
        return false;
    }
    if (old != bounds->instances) {
        change_batch(scene, slot, bounds->instances);
    }
    bool differs = !bounds->instances && cull_object_store_shape(scene, slot, bounds);
    cull_object_store_bounds(scene, slot, bounds);
    if (differs || old != bounds->instances) {
        cull_object_place(scene, slot);
        update_layers(scene, slot);
    }
    return true;
}

static void update_group(Scene *scene, Slides *slides, uint32_t top) {
    for (uint32_t slot = top; slot != NO_ID; slot = cull_scene_next_within(scene, top, slot)) {
        if (scene_flag(scene, slot, OBJECT_GROUP)) {
            ASSERT(!space_round(scene, slot) || !space_round(scene, slot)->is_stale);
            space_update(scene->extras.at[slot].space);
            scene->extras.at[slot].space->is_stale = false;
        } else if (scene_flag(scene, slot, OBJECT_FOLLOWS)) {
            follower_mark_stale(object_follower(scene, slot));
        } else {
            store_carried(scene, slot, space_round(scene, slot)->carries);
            queue_object(scene, slides, slot);
        }
    }
}

// Any other that is still stale comes later on the list.
static const Space *outermost_stale(const Space *space) {
    const Space *outermost = space;
    for (const Space *up = space->next_stale ? space->outer : NULL; up; up = up->outer) {
        outermost = up->is_stale ? up : outermost;
    }
    return outermost;
}

void cull_scene_update_groups(Scene *scene) {
    Slides slides;
    slides.count = 0;
    for (const Space *space = scene->stale_spaces; space; space = space->next_stale) {
        if (space->is_stale) {
            update_group(scene, &slides, outermost_stale(space)->slot);
        }
    }
    scene->stale_spaces = NULL;
    cull_index_slide_all(&scene->collection.index, &slides);
}

static void update_follower(Scene *scene, Follower *follower) {
    ASSERT(!scene->stale_spaces && object_follower(scene, follower->slot) == follower);
    const ItemBounds bounds = {.shape.box = cull_instances_bounds(follower->instances)};
    follower_unlink(follower, LIST_OF_STALE);
    follower->instances->has_told = false;
    cull_object_store_shape(scene, follower->slot, &bounds);
    cull_object_place(scene, follower->slot);
    update_layers(scene, follower->slot);
    scene->has_held_bytes = false;
}

void cull_scene_update(Scene *scene) {
    if (scene->stale_spaces) {
        cull_scene_update_groups(scene);
    }
    while (scene->inbox && scene->inbox->stale) {
        update_follower(scene, scene->inbox->stale);
    }
}
