// The meshes that a scene's objects refer to, and their occluders, with an index of those.
#pragma once

#include "core/store/object.h"

typedef enum {
    OCCLUDER_NONE,
    OCCLUDER_OWN,
    OCCLUDER_GIVEN,
    OCCLUDER_EACH,   // a batch's: the shapes that it has, one for each geometry
    OCCLUDER_STAGED, // the same, from the scene's `staged_occluders`
} OccluderKind;

bool cull_object_reserve_mesh(Scene *scene, uint32_t slot, const Mesh *mesh);

// After its shape has been stored. `bounds` is NULL for an object that is being removed.
void cull_object_store_bounds(Scene *scene, uint32_t slot, const ItemBounds *bounds);

// Whether it lies within bounds and their margin, but for rounding. Both have one transform.
bool cull_occluder_fits(const Occluder *occluder, const PlacedShape *bounds);

bool cull_object_reserve_occluder(Scene *scene, uint32_t slot, Vec3 position);
void cull_object_set_occluder(Scene *scene, uint32_t slot, OccluderKind kind,
                              const Occluder *given);

OccluderKind cull_object_occluder_kind(const Scene *scene, uint32_t slot);

// Moves its row in the occluders' index.
void cull_object_place_occluder(Scene *scene, uint32_t slot);

OccluderSet cull_scene_occluders(const Collection *collection);
void cull_scene_free_occluders(Scene *scene);
