// Where a scene's objects are: bounds, moves, and following a batch of instances.
#pragma once

#include "core/store/occluders.h"

// Moves its row to its world bounds, and stamps it.
void cull_object_place(Scene *scene, uint32_t slot);

// `instances` may be NULL. Room must have been reserved for one that is not.
bool cull_object_reserve_follower(Scene *scene, uint32_t slot);
void cull_object_follow(Scene *scene, uint32_t slot, Instances *instances);

// None of these takes a group.

bool cull_scene_set_bounds(Scene *scene, uint32_t slot, const ItemBounds *bounds);
bool cull_scene_set_transform(Scene *scene, uint32_t slot, const Mat4 *transform);
void cull_scene_set_position(Scene *scene, uint32_t slot, Vec3 position);

void cull_scene_apply_positions(Scene *scene, const Moves *moves);
bool cull_scene_apply_transforms(Scene *scene, const Moves *moves);

// Brings the followers up to date. Call it before reading any bounds.
void cull_scene_follow(Scene *scene);
