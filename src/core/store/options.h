// An item's options, to and from its flags and columns.
#pragma once

#include "core/store/transforms.h"

typedef struct {
    Mat4 transform;
    bool has_transform; // else a group or a batch keeps what it has
    double margin;
    int64_t sort_key;
    uint32_t layers, cascade_mask;
    uint32_t group; // the slot of a group that is not inside this item, or NO_ID
    bool visible, cull, occludable, cast_shadows, has_callback;
    Lod lod;

    OccluderKind occluder_kind;
    Occluder occluder; // if it is given; the scene takes a reference of its own
    bool is_unlisted;  // it cannot change

    uint32_t proxy; // a group's: an item that no other group has, or NO_ID
    double proxy_distance;
} ItemOptions;

void cull_scene_options(const Scene *scene, uint32_t slot, ItemOptions *options);

// Setting is in two steps, of which only the first can fail.
bool cull_scene_reserve_options(Scene *scene, uint32_t slot, const ItemOptions *options);
void cull_scene_set_options(Scene *scene, uint32_t slot, const ItemOptions *options);

// Takes an object that is being removed off the lists and counts that its options put it on.
void cull_object_drop_options(Scene *scene, uint32_t slot);
