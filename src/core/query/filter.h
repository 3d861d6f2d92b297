// The first rule of every cull and query: what is hidden, on other layers or outside the group is
// passed over. An index judges the first two for the objects that it finds. The user's callback
// of the same name is no part of it: see shortlist.h and pipeline/questions.h.
#pragma once

#include "core/store/groups.h"

typedef struct {
    uint32_t layers;
    bool has_group;
    uint32_t group; // its slot, or NO_ID for one that is gone
} Filter;

typedef enum { FILTER_PASSED, FILTER_HIDDEN, FILTER_LAYERS, FILTER_GROUP } FilterVerdict;

static inline FilterVerdict filter_judge(const Filter *filter, const Scene *scene, uint32_t slot) {
    const Object *object = &scene->objects.at[slot];
    if (object->flags & (OBJECT_UNSEEN | OBJECT_GROUP) ||
        (object->flags & OBJECT_PROXY &&
         scene_flag(scene, extras_of(scene, slot)->partner, OBJECT_UNSEEN))) {
        return FILTER_HIDDEN;
    }
    if (!(object->layers & filter->layers)) {
        return FILTER_LAYERS;
    }
    bool is_outside =
        filter->has_group && !cull_scene_holds(scene, filter->group, extras_of(scene, slot)->group);
    return is_outside ? FILTER_GROUP : FILTER_PASSED;
}

// The slot of a group that a callback may have removed since, or NO_ID.
static inline uint32_t group_if_present(const Collection *source, uint32_t group) {
    return collection_has(source, group) && scene_flag(as_scene(source), group, OBJECT_GROUP)
               ? group
               : NO_ID;
}

// Going through a small group's members beats a walk of the index that would find mostly others.
static inline bool filter_has_small_group(const Filter *filter, const Scene *scene) {
    enum { MOST_MEMBERS = 256 };
    uint32_t slot = filter->group;
    for (int count = 0; filter->has_group && slot != NO_ID && count <= MOST_MEMBERS; count++) {
        slot = cull_scene_next_within(scene, filter->group, slot);
    }
    return filter->has_group && slot == NO_ID;
}
