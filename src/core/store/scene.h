// A scene: objects with bounds, transforms and options. This header brings in all that it offers.
#pragma once

#include "core/store/options.h"

void cull_scene_init(Scene *scene, Memory *memory, Simd simd, bool flat);

// Keeps room for so many objects, until it shrinks. It must be new.
bool cull_scene_reserve(Scene *scene, uint32_t capacity);

// Leaves it empty and usable. The next object to be added takes its room again.
void cull_scene_clear(Scene *scene);

// Adds at the slot that the collection has reserved. `key` is NULL for a keyless item, and
// `bounds` for a group.
bool cull_scene_add(Scene *scene, uint32_t slot, const uint32_t *key, const ItemBounds *bounds,
                    const ItemOptions *options);
void cull_scene_remove(Scene *scene, uint32_t slot);

bool cull_scene_begin_frame(Scene *scene);
void cull_scene_mark_seen(Scene *scene, const IdList *slots);

static inline bool scene_was_seen(const Scene *scene, uint32_t slot) {
    return scene->frame && scene->seen.at[slot] == scene->frame;
}

// What is stamped from now on is after the epoch that this returns.
static inline uint64_t scene_end_epoch(Scene *scene) {
    cull_scene_update(scene);
    return scene->epoch++;
}

// translate.c

// False, with nothing moved, if that would put an object past MAX_COORDINATE. None of its batches
// may be in another scene.
bool cull_scene_translate(Scene *scene, Vec3 offset);

// shrink.c

// Gives back what memory it can, while every object keeps its slot.
void cull_scene_shrink(Scene *scene);

// held.c

// The memory of the meshes and batches that it keeps alive.
size_t cull_scene_held_bytes(Scene *scene);
