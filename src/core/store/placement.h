// Where a scene's objects are. An item moves at once. A group or a batch is only marked, and what
// is in it moves at the next update.
#pragma once

#include "core/store/followers.h"
#include "core/store/groups.h"
#include "core/store/occluders.h"

// Moves its row to its world bounds, and stamps it.
void cull_object_place(Scene *scene, uint32_t slot);

// The same, for loops.
FORCE_INLINE void queue_object(Scene *scene, Slides *slides, uint32_t slot) {
    const Object *object = &scene->objects.at[slot];
    if (object->flags & OBJECT_SPHERE) {
        queue_move(&scene->collection, slides, slot);
    } else {
        AabbLanes bounds =
            affine_box(object_transform(scene, slot), vec3_from_floats(object->local.min),
                       vec3_from_floats(object->local.max));
        if (object->flags & OBJECT_MARGIN) {
            bounds = lanes_expanded(bounds, scene->extras.at[slot].margin);
        }
        queue_box_move(&scene->collection, slides, slot, bounds, object->lod);
    }
    if (object->flags & OBJECT_OCCLUDER) {
        cull_object_place_occluder(scene, slot);
    }
    scene_touch(scene, slot);
}

// Of an object that is no group. An item takes the transform of a batch that it comes to follow,
// and keeps it afterwards.
bool cull_object_reserve_bounds(Scene *scene, uint32_t slot, const ItemBounds *bounds);
bool cull_scene_set_bounds(Scene *scene, uint32_t slot, const ItemBounds *bounds);

// Brings the groups' members up to date; the second then does so for the items of batches.
void cull_scene_update_groups(Scene *scene);
void cull_scene_update(Scene *scene);
