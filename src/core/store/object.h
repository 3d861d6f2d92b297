// One object of a scene: reading its stored form, and the steps that the scene's files share.
#pragma once

#include "core/store/scene.h"

static const Rules DEFAULT_RULES = {.cascade_mask = UINT32_MAX,
                                    .group = NO_ID,
                                    .first_member = NO_ID,
                                    .next_member = NO_ID,
                                    .previous_member = NO_ID,
                                    .partner = NO_ID};

static inline const Rules *rules_of(const Scene *scene, uint32_t slot) {
    return scene_flag(scene, slot, OBJECT_RULES) ? &scene->rules.at[slot] : &DEFAULT_RULES;
}

static inline bool reserve_rules(Scene *scene, uint32_t slot) {
    return ARRAY_RESERVE_BLANK(scene->collection.memory, &scene->rules,
                               collection_room(&scene->collection, slot));
}

// The entry must have been reserved.
static inline Rules *own_rules(Scene *scene, uint32_t slot) {
    if (!scene_flag(scene, slot, OBJECT_RULES)) {
        scene->objects.at[slot].flags |= OBJECT_RULES;
        scene->rules.at[slot] = DEFAULT_RULES;
    }
    return &scene->rules.at[slot];
}

static inline void set_flag(Object *object, uint32_t flag, bool on) {
    object->flags = on ? object->flags | flag : object->flags & ~flag;
}

// The layers on which it can be found.
static inline uint32_t shown_layers(const Object *object) {
    return object->flags & (OBJECT_UNSEEN | OBJECT_GROUP) ? 0 : object->layers;
}

// Tells the index of a change to the object's flags or layers.
static inline void update_layers(Scene *scene, uint32_t slot) {
    const Object *object = &scene->objects.at[slot];
    if (!(object->flags & OBJECT_GROUP)) {
        uint32_t layers = object->flags & (OBJECT_OVERRIDES | OBJECT_EMPTY | OBJECT_UNLISTED)
                              ? 0
                              : shown_layers(object);
        cull_index_set_layers(&scene->collection.index, slot, layers);
    }
    if (object->flags & OBJECT_OCCLUDER) {
        bool is_empty = aabb_is_empty(&scene->occluders.at[slot].shape.box);
        cull_index_set_layers(&scene->occluder_index, slot, is_empty ? 0 : shown_layers(object));
    }
}

Mat4 cull_object_transform(const Scene *scene, uint32_t slot);
PlacedShape cull_object_shape(const Scene *scene, uint32_t slot);

static inline bool is_plain_box(const Object *object) {
    return !(object->flags & (OBJECT_SPHERE | OBJECT_LINEAR | OBJECT_MARGIN));
}

static inline Aabb object_bounds(const Scene *scene, uint32_t slot) {
    const Object *object = &scene->objects.at[slot];
    if (is_plain_box(object)) {
        return (Aabb){vec3_add(vec3_from_floats(object->local.min), object->translation),
                      vec3_add(vec3_from_floats(object->local.max), object->translation)};
    }
    PlacedShape shape = cull_object_shape(scene, slot);
    return cull_shape_bounds(&shape);
}

// Each `store` changes the object alone, and says whether it differs from before.
bool cull_object_store_shape(Object *object, const Shape *shape);
bool cull_object_reserve_transform(Scene *scene, uint32_t slot, const Mat4 *transform);
bool cull_object_store_transform(Scene *scene, uint32_t slot, const Mat4 *transform);
bool cull_object_store_margin(Scene *scene, uint32_t slot, double margin);

// Moves its row to its world bounds, and stamps it.
void cull_object_place(Scene *scene, uint32_t slot);

static inline FloatBox object_row_box(const Scene *scene, uint32_t slot) {
    Aabb bounds = object_bounds(scene, slot);
    return float_box_padded(&bounds);
}

// `instances` may be NULL. Room must have been reserved for one that is not.
bool cull_object_reserve_follower(Scene *scene, uint32_t slot);
void cull_object_follow(Scene *scene, uint32_t slot, Instances *instances);

// Moves it into a group, or out of any with NO_ID, and passes on whether it is hidden.
void cull_object_join(Scene *scene, uint32_t slot, uint32_t group);

// Takes an object that is being removed off the lists and counts that its options put it on.
void cull_object_drop_options(Scene *scene, uint32_t slot);

// occluders.c

bool cull_object_reserve_mesh(Scene *scene, uint32_t slot, const Mesh *mesh);

// After its shape has been stored. `bounds` is NULL for an object that is being removed.
void cull_object_store_bounds(Scene *scene, uint32_t slot, const ItemBounds *bounds);

bool cull_object_reserve_occluder(Scene *scene, uint32_t slot, const ItemOptions *options);
void cull_object_set_occluder(Scene *scene, uint32_t slot, OccluderKind kind,
                              const Occluder *given);

// Moves its row in the occluders' index.
void cull_object_place_occluder(Scene *scene, uint32_t slot);

OccluderSet cull_scene_occluders(const Collection *collection);
void cull_scene_free_occluders(Scene *scene);

static inline Mesh *object_mesh(const Scene *scene, uint32_t slot) {
    return scene_flag(scene, slot, OBJECT_MESH) ? scene->meshes.at[slot] : NULL;
}

static inline PlacedShape occluder_shape(const Scene *scene, uint32_t slot) {
    return (PlacedShape){.local.box = scene->occluders.at[slot].shape.box,
                         .transform = cull_object_transform(scene, slot)};
}

// With its slack, so that a line through a seam finds the occluders on both sides.
static inline Aabb occluder_bounds(const Scene *scene, uint32_t slot) {
    PlacedShape shape = occluder_shape(scene, slot);
    shape.margin = vec3_largest(cull_shape_slack(&shape.local, &shape.transform));
    return cull_shape_bounds(&shape);
}
