// The items of a scene whose bounds are a batch. Such an item has no transform but the batch's: it
// is stored as the batch's box in world space.
#pragma once

#include "core/store/object.h"

bool cull_object_reserve_follower(Scene *scene, uint32_t slot);

// Room must have been reserved, unless `instances` is NULL. A batch that is let go stays where it
// is in the world.
void cull_object_follow(Scene *scene, uint32_t slot, Instances *instances);

// Whether one of the scene's batches is in another scene too.
bool cull_scene_shares_batch_outside(const Scene *scene);

// Gives back the room that no follower needs.
void cull_scene_trim_followers(Scene *scene);
