#include "core/store/options.h"

void cull_scene_options(const Scene *scene, uint32_t slot, ItemOptions *options) {
    const Object *object = &scene->objects.at[slot];
    const Extras *extras = extras_of(scene, slot);
    *options = (ItemOptions){
        .transform = cull_object_own_transform(scene, slot),
        .margin = extras->margin,
        .sort_key = extras->sort_key,
        .layers = object->layers,
        .cascade_mask = extras->cascade_mask,
        .group = extras->group,
        .visible = !(object->flags & OBJECT_HIDDEN),
        .cull = !(object->flags & OBJECT_UNCULLED),
        .occludable = !(object->flags & OBJECT_UNOCCLUDED),
        .cast_shadows = !(object->flags & OBJECT_NO_SHADOW),
        .has_callback = object->flags & OBJECT_CALLBACK,
        .lod = collection_lod(&scene->collection, object->lod),
        .is_unlisted = object->flags & OBJECT_UNLISTED,
        .proxy = object->flags & OBJECT_GROUP ? extras->partner : NO_ID,
        .proxy_distance = extras->proxy_distance,
    };
    options->occluder_kind = cull_object_occluder_kind(scene, slot);
    if (options->occluder_kind != OCCLUDER_NONE) {
        options->occluder = scene->occluders.at[slot].shape;
    }
}

static bool has_override(const ItemOptions *options) {
    return !options->cull || !options->occludable || options->has_callback;
}

static bool needs_extras(const ItemOptions *options) {
    return options->margin > 0 || options->sort_key != 0 || options->cascade_mask != UINT32_MAX ||
           options->group != NO_ID || has_override(options);
}

bool cull_scene_reserve_options(Scene *scene, uint32_t slot, const ItemOptions *options) {
    Memory *memory = scene->collection.memory;
    if (options->has_transform && scene_flag(scene, slot, OBJECT_GROUP) &&
        !cull_scene_reserve_spaces(scene)) {
        return false;
    }
    bool may_be_carried = scene->has_spaces && options->group != NO_ID;
    return ((!may_be_carried && affine_only_translates(affine_of(&options->transform))) ||
            reserve_linear(scene, slot)) &&
           (!needs_extras(options) || reserve_extras(scene, slot)) &&
           (options->proxy == NO_ID || reserve_extras(scene, options->proxy)) &&
           (options->occluder_kind == OCCLUDER_NONE ||
            cull_object_reserve_occluder(scene, slot, mat4_column(&options->transform, 3))) &&
           (!has_override(options) ||
            ARRAY_RESERVE(memory, &scene->overrides, scene->overrides.count + 1)) &&
           (lod_is_none(&options->lod) ||
            cull_lod_table_reserve(&scene->collection.lod_table, memory));
}

static void list_override(Scene *scene, uint32_t slot, bool is_listed) {
    IdList *list = &scene->overrides;
    if (is_listed == scene_flag(scene, slot, OBJECT_OVERRIDES)) {
        return;
    }
    if (is_listed) {
        scene->extras.at[slot].override_place = (uint32_t)list->count;
        list->at[list->count++] = slot;
    } else {
        ASSERT(list->at[scene->extras.at[slot].override_place] == slot);
        uint32_t last = list->at[--list->count];
        list->at[scene->extras.at[slot].override_place] = last;
        scene->extras.at[last].override_place = scene->extras.at[slot].override_place;
    }
}

static void count_flags(Scene *scene, uint32_t slot, int change) {
    scene->shadow_mask_count += scene_flag(scene, slot, OBJECT_SHADOW_MASKS) ? (uint32_t)change : 0;
    scene->callback_count += scene_flag(scene, slot, OBJECT_CALLBACK) ? (uint32_t)change : 0;
}

static void set_flags(Scene *scene, uint32_t slot, const ItemOptions *options) {
    Object *object = &scene->objects.at[slot];
    list_override(scene, slot, has_override(options));
    count_flags(scene, slot, -1);
    set_flag(object, OBJECT_HIDDEN, !options->visible);
    set_flag(object, OBJECT_UNCULLED, !options->cull);
    set_flag(object, OBJECT_UNOCCLUDED, !options->occludable);
    set_flag(object, OBJECT_CALLBACK, options->has_callback);
    set_flag(object, OBJECT_NO_SHADOW, !options->cast_shadows);
    set_flag(object, OBJECT_SOME_CASCADES, options->cascade_mask != UINT32_MAX);
    count_flags(scene, slot, 1);
}

// For a group or a proxy.
static void part_from_partner(Scene *scene, uint32_t slot) {
    const uint32_t pair[] = {slot, extras_of(scene, slot)->partner};
    if (pair[1] == NO_ID) {
        return;
    }
    for (int i = 0; i < 2; i++) {
        scene->extras.at[pair[i]].partner = NO_ID;
        scene->extras.at[pair[i]].proxy_distance = 0;
        set_flag(&scene->objects.at[pair[i]], OBJECT_PROXY, false);
    }
    scene->proxy_count--;
    scene->nesting_version++;
}

static void set_proxy(Scene *scene, uint32_t group, const ItemOptions *options) {
    part_from_partner(scene, group);
    if (options->proxy != NO_ID) {
        ASSERT(!scene_flag(scene, options->proxy, OBJECT_PROXY | OBJECT_GROUP));
        scene->extras.at[group].partner = options->proxy;
        scene->extras.at[group].proxy_distance = options->proxy_distance;
        own_extras(scene, options->proxy)->partner = group;
        set_flag(&scene->objects.at[options->proxy], OBJECT_PROXY, true);
        scene->proxy_count++;
        scene->nesting_version++;
    }
}

void cull_scene_set_options(Scene *scene, uint32_t slot, const ItemOptions *options) {
    Object *object = &scene->objects.at[slot];
    if (needs_extras(options) || (object->flags & OBJECT_EXTRAS)) {
        Extras *extras = own_extras(scene, slot);
        extras->sort_key = options->sort_key;
        extras->cascade_mask = options->cascade_mask;
    }
    uint32_t lod = cull_lod_table_acquire(&scene->collection.lod_table, &options->lod);
    cull_lod_table_release(&scene->collection.lod_table, object->lod);
    object->lod = lod;
    object->layers = options->layers;
    set_flags(scene, slot, options);
    if (object->flags & OBJECT_GROUP) {
        set_proxy(scene, slot, options);
    }
    cull_object_set_occluder(scene, slot, options->occluder_kind, &options->occluder);

    bool changes_group = options->group != extras_of(scene, slot)->group;
    cull_object_join(scene, slot, options->group);
    bool moved = changes_group && scene->has_spaces && cull_object_change_space(scene, slot);
    moved |= cull_object_store_margin(scene, slot, options->margin);
    if (options->has_transform || !(object->flags & (OBJECT_GROUP | OBJECT_FOLLOWS))) {
        moved |= cull_object_set_transform(scene, slot, &options->transform);
    }
    moved ? cull_object_place(scene, slot) : collection_update_sphere(&scene->collection, slot);
}

void cull_object_drop_options(Scene *scene, uint32_t slot) {
    list_override(scene, slot, false);
    part_from_partner(scene, slot);
    cull_object_set_occluder(scene, slot, OCCLUDER_NONE, NULL);
    count_flags(scene, slot, -1);
    cull_lod_table_release(&scene->collection.lod_table, scene->objects.at[slot].lod);
    if (extras_of(scene, slot)->group != NO_ID) {
        cull_object_join(scene, slot, NO_ID);
    }
}
