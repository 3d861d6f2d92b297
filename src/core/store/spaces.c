#include "core/store/spaces.h"

static bool is_group(const Scene *scene, uint32_t slot) {
    return collection_has(&scene->collection, slot) && scene_flag(scene, slot, OBJECT_GROUP);
}

bool cull_group_open_space(Scene *scene, uint32_t slot) {
    Space *space = cull_allocate(scene->collection.memory, sizeof *space);
    if (space) {
        *space = (Space){.own = MAT4_IDENTITY, .world = MAT4_IDENTITY, .slot = slot};
    }
    scene->extras.at[slot].space = space;
    return space != NULL;
}

static void close_space(Scene *scene, uint32_t slot) {
    cull_free(scene->collection.memory, scene->extras.at[slot].space, sizeof(Space));
    scene->extras.at[slot].space = NULL;
}

void cull_scene_free_spaces(Scene *scene) {
    for (uint32_t slot = 0; scene->has_spaces && slot < scene->collection.generations.count;
         slot++) {
        if (is_group(scene, slot)) {
            close_space(scene, slot);
        }
    }
    scene->has_spaces = false;
    scene->stale_spaces = NULL;
}

// Any member may come to be carried at an update, which cannot fail, so each has room for that.
bool cull_scene_reserve_spaces(Scene *scene) {
    const uint32_t slots = (uint32_t)scene->collection.generations.count;
    if (scene->has_spaces) {
        return true;
    }
    scene->has_spaces = ARRAY_RESERVE_BLANK(scene->collection.memory, &scene->linears, slots);
    for (uint32_t slot = 0; scene->has_spaces && slot < slots; slot++) {
        if (is_group(scene, slot) && !cull_group_open_space(scene, slot)) {
            cull_scene_free_spaces(scene);
        }
    }
    for (uint32_t slot = 0; scene->has_spaces && slot < slots; slot++) {
        if (collection_has(&scene->collection, slot)) {
            cull_object_change_space(scene, slot);
        }
    }
    return scene->has_spaces;
}

// An empty group has no work to put off, and what is then added to it goes straight to its place.
static void note_move(Scene *scene, Space *space) {
    bool is_empty = scene->extras.at[space->slot].first_member == NO_ID;
    is_empty ? space_update(space) : mark_space_stale(scene, space);
}

void cull_group_set_transform(Scene *scene, uint32_t slot, const Mat4 *transform) {
    ASSERT(!cull_scene_holds_shared_batch(scene, slot));
    Space *space = scene->extras.at[slot].space;
    if (!space->has_transform || !affine_equal(affine_of(transform), affine_of(&space->own))) {
        space->own = affine_matrix(affine_of(transform));
        space->has_transform = true;
        note_move(scene, space);
    }
}

// Where `carries` is out of date, a space above is stale, and its update will come this way.
bool cull_object_change_space(Scene *scene, uint32_t slot) {
    Space *outer = space_round(scene, slot);
    bool is_carried = outer && outer->carries;
    Space *space = extras_of(scene, slot)->space;
    if (space) {
        space->outer = outer;
        if (is_carried || space->carries) {
            note_move(scene, space);
        }
        return false;
    }
    if (scene_flag(scene, slot, OBJECT_FOLLOWS)) {
        Follower *follower = object_follower(scene, slot);
        follower->space = outer;
        if (is_carried || !mat4_equal(&follower->instances->world, &follower->instances->own)) {
            follower_mark_stale(follower);
        }
        return false;
    }
    bool was_carried = scene_flag(scene, slot, OBJECT_CARRIED);
    store_carried(scene, slot, is_carried);
    return is_carried || was_carried;
}

// Its world transform becomes its own, so nothing that is in it moves.
static void set_down(Scene *scene, uint32_t slot, const Space *outer) {
    Mat4 own = cull_object_own_transform(scene, slot);
    Mat4 world = nested_transform(&outer->world, &own);
    Space *space = scene->extras.at[slot].space;
    if (space) {
        space->own = world;
        space->has_transform = true;
    } else if (scene_flag(scene, slot, OBJECT_FOLLOWS)) {
        Instances *batch = object_batch(scene, slot);
        cull_instances_update(batch);
        batch->own = batch->world;
    } else {
        store_carried(scene, slot, false);
        store_transform(scene, slot, affine_of(&world));
        cull_object_place(scene, slot);
    }
}

void cull_group_dissolve(Scene *scene, uint32_t group) {
    cull_scene_update_groups(scene);
    const Space *space = scene->extras.at[group].space;
    for (uint32_t slot; (slot = scene->extras.at[group].first_member) != NO_ID;) {
        if (space && space->carries) {
            set_down(scene, slot, space);
        }
        cull_object_join(scene, slot, NO_ID);
        if (scene->extras.at[slot].space) {
            scene->extras.at[slot].space->outer = NULL;
        } else if (scene_flag(scene, slot, OBJECT_FOLLOWS)) {
            object_follower(scene, slot)->space = NULL;
        }
    }
    close_space(scene, group);
}
