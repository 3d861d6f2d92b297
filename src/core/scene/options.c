// An item's options, to and from its flags and rules.
#include "core/scene/object.h"

void cull_item_defaults(ItemOptions *options) {
    *options = (ItemOptions){.transform = MAT4_IDENTITY,
                             .layers = 1,
                             .cascade_mask = UINT32_MAX,
                             .group = NO_ID,
                             .visible = true,
                             .cull = true,
                             .cast_shadows = true,
                             .ladder = LADDER_NONE};
}

void cull_scene_options(const Scene *scene, uint32_t slot, ItemOptions *options) {
    const Object *object = &scene->objects.at[slot];
    const Rules *rules = rules_of(scene, slot);
    *options = (ItemOptions){
        .transform = cull_object_transform(scene, slot),
        .margin = rules->margin,
        .sort_key = rules->sort_key,
        .layers = object->layers,
        .cascade_mask = rules->cascade_mask,
        .group = rules->group,
        .visible = !(object->flags & OBJECT_HIDDEN),
        .cull = !(object->flags & OBJECT_UNCULLED),
        .cast_shadows = !(object->flags & OBJECT_NO_SHADOW),
        .has_callback = object->flags & OBJECT_CALLBACK,
        .ladder = object->ladder ? scene->ladders.shared.at[object->ladder].ladder : LADDER_NONE,
    };
}

static bool goes_aside(const ItemOptions *options) {
    return !options->cull || options->has_callback;
}

static bool needs_rules(const ItemOptions *options) {
    return options->margin > 0 || options->sort_key != 0 || options->cascade_mask != UINT32_MAX ||
           options->group != NO_ID || goes_aside(options);
}

bool cull_scene_reserve_options(Scene *scene, uint32_t slot, const ItemOptions *options) {
    Memory *memory = scene->collection.memory;
    return cull_object_reserve_transform(scene, slot, &options->transform) &&
           (!needs_rules(options) || reserve_rules(scene, slot)) &&
           (!goes_aside(options) ||
            ARRAY_RESERVE(memory, &scene->side_list, scene->side_list.count + 1)) &&
           (ladder_is_none(&options->ladder) || cull_ladders_reserve(&scene->ladders, memory));
}

static void set_aside(Scene *scene, uint32_t slot, bool aside) {
    IdList *list = &scene->side_list;
    if (aside == scene_flag(scene, slot, OBJECT_ASIDE)) {
        return;
    }
    if (aside) {
        scene->rules.at[slot].side_place = (uint32_t)list->count;
        list->at[list->count++] = slot;
    } else {
        uint32_t last = list->at[--list->count];
        list->at[scene->rules.at[slot].side_place] = last;
        scene->rules.at[last].side_place = scene->rules.at[slot].side_place;
    }
}

static void count_flags(Scene *scene, uint32_t slot, int change) {
    scene->choosy_count += scene_flag(scene, slot, OBJECT_CHOOSY) ? (uint32_t)change : 0;
    scene->callback_count += scene_flag(scene, slot, OBJECT_CALLBACK) ? (uint32_t)change : 0;
}

static void set_flags(Scene *scene, uint32_t slot, const ItemOptions *options) {
    Object *object = &scene->objects.at[slot];
    set_aside(scene, slot, goes_aside(options));
    count_flags(scene, slot, -1);
    set_flag(object, OBJECT_HIDDEN, !options->visible);
    set_flag(object, OBJECT_UNCULLED, !options->cull);
    set_flag(object, OBJECT_CALLBACK, options->has_callback);
    set_flag(object, OBJECT_NO_SHADOW, !options->cast_shadows);
    set_flag(object, OBJECT_SOME_CASCADES, options->cascade_mask != UINT32_MAX);
    count_flags(scene, slot, 1);
}

void cull_scene_set_options(Scene *scene, uint32_t slot, const ItemOptions *options) {
    Object *object = &scene->objects.at[slot];
    if (needs_rules(options) || (object->flags & OBJECT_RULES)) {
        Rules *rules = own_rules(scene, slot);
        rules->sort_key = options->sort_key;
        rules->cascade_mask = options->cascade_mask;
    }
    uint32_t ladder = cull_ladders_acquire(&scene->ladders, &options->ladder);
    cull_ladders_release(&scene->ladders, object->ladder);
    object->ladder = ladder;
    object->layers = options->layers;
    set_flags(scene, slot, options);

    bool moved = cull_object_store_transform(scene, slot, &options->transform);
    if (cull_object_store_margin(scene, slot, options->margin) || moved) {
        cull_object_place(scene, slot);
    } else if (scene->has_figures) {
        cull_object_refigure(scene, slot);
    }
    cull_object_join(scene, slot, options->group);
}

void cull_object_drop_options(Scene *scene, uint32_t slot) {
    set_aside(scene, slot, false);
    count_flags(scene, slot, -1);
    cull_ladders_release(&scene->ladders, scene->objects.at[slot].ladder);
    if (rules_of(scene, slot)->group != NO_ID) {
        cull_object_join(scene, slot, NO_ID);
    }
}
