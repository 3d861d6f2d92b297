// Moves items, batches and groups, but nothing of which cull_scene_holds_shared_batch is true.
#pragma once

#include "core/store/spaces.h"

// Room must have been reserved: a space for a group, or a Linear for an item that turns. True if it
// must be placed.
bool cull_object_set_transform(Scene *scene, uint32_t slot, const Mat4 *transform);

bool cull_scene_set_transform(Scene *scene, uint32_t slot, const Mat4 *transform);
bool cull_scene_set_position(Scene *scene, uint32_t slot, Vec3 position);
bool cull_scene_apply_transforms(Scene *scene, const Moves *moves);
bool cull_scene_apply_positions(Scene *scene, const Moves *moves);
