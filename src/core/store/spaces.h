// The spaces of a scene's groups. A scene has none until one of its groups is given a transform.
#pragma once

#include "core/store/placement.h"

// Gives every group a space, unless they have one.
bool cull_scene_reserve_spaces(Scene *scene);
void cull_scene_free_spaces(Scene *scene);

// For a new group, in no other yet.
bool cull_group_open_space(Scene *scene, uint32_t slot);

static inline void mark_space_stale(Scene *scene, Space *space) {
    if (!space->is_stale) {
        space->is_stale = true;
        space->next_stale = scene->stale_spaces;
        scene->stale_spaces = space;
    }
}

void cull_group_set_transform(Scene *scene, uint32_t slot, const Mat4 *transform);

// Before it is removed. Its members stay where they are in the world, in no group.
void cull_group_dissolve(Scene *scene, uint32_t group);

// Call it after the object has changed groups. True if it must be placed.
bool cull_object_change_space(Scene *scene, uint32_t slot);
