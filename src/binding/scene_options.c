// An item's options, to and from a table.
#include "binding/scene.h"
#include "binding/support/ledger.h"
#include "binding/support/list.h"
#include "binding/support/matrix.h"
#include "binding/support/query.h"

enum {
    TRANSFORM,
    MARGIN,
    LAYERS,
    VISIBLE,
    GROUP,
    CULL,
    IS_VISIBLE,
    CAST_SHADOWS,
    CASCADE_MASK,
    SORT_KEY_OPTION,
    LODS,
    MAX_DISTANCE
};

static const char *const KEYS[] = {
    "transform",    "margin",       "layers",   "visible", "group",        "cull", "is_visible",
    "cast_shadows", "cascade_mask", "sort_key", "lods",    "max_distance", NULL};

static int64_t read_sort_key(Argument key) {
    return cull_read_integer(key, INT64_MIN, INT64_MAX);
}

static int index_of(Argument argument) {
    return argument.index;
}

void cull_read_item_edit(Argument table, const Convention *convention, bool is_group,
                         ItemEdit *edit) {
    edit->group = edit->callback = 0;
    if (!is_given(table)) {
        return;
    }
    Options options =
        cull_read_options(table, KEYS, is_group ? OPTION(VISIBLE) | OPTION(GROUP) : ALL_OPTIONS);
    ItemOptions *values = &edit->values;
    if (is_given(option(&options, TRANSFORM))) {
        values->transform = cull_read_transform(option(&options, TRANSFORM), convention);
    }
    READ_OPTION(&options, MARGIN, cull_read_margin, values->margin);
    READ_OPTION(&options, LAYERS, cull_read_mask, values->layers);
    READ_OPTION(&options, VISIBLE, cull_read_boolean, values->visible);
    READ_OPTION(&options, GROUP, index_of, edit->group);
    READ_OPTION(&options, CULL, cull_read_boolean, values->cull);
    READ_OPTION(&options, IS_VISIBLE, cull_read_callback, values->has_callback);
    READ_OPTION(&options, IS_VISIBLE, index_of, edit->callback);
    READ_OPTION(&options, CAST_SHADOWS, cull_read_boolean, values->cast_shadows);
    READ_OPTION(&options, CASCADE_MASK, cull_read_mask, values->cascade_mask);
    READ_OPTION(&options, SORT_KEY_OPTION, read_sort_key, values->sort_key);
    cull_read_lod(option(&options, LODS), option(&options, MAX_DISTANCE), &values->lod);
}

void cull_find_edit_group(lua_State *L, uint32_t slot, ItemEdit *edit) {
    const Scene *scene = &((const LuaScene *)lua_touserdata(L, 1))->scene;
    if (!edit->group) {
        return;
    }
    Argument group = argument(L, edit->group, "group");
    edit->values.group = NO_ID;
    if (!is_set(group)) {
        return;
    }
    uint32_t found = cull_find_item(L, 1, group.index);
    if (found == NO_ID || !scene_flag(scene, found, OBJECT_GROUP)) {
        cull_refuse(group, "it is not a group of this scene, so make it one with scene:add_group");
    }
    if (slot != NO_ID && cull_scene_holds(scene, slot, found)) {
        cull_refuse(group,
                    "a group cannot be inside itself, so choose one that is outside this item");
    }
    edit->values.group = found;
}

int cull_scene_method_set(lua_State *L) {
    LuaScene *self = cull_read_self(L, &CULL_SCENE);
    Scene *scene = &self->scene;
    uint32_t slot = cull_read_item(1, argument(L, 2, "item"));
    uint32_t generation = scene->collection.generations.at[slot];
    ItemEdit edit;
    ItemOptions now;
    cull_scene_options(scene, slot, &edit.values);
    cull_read_item_edit(cull_require_options(argument(L, 3, "options")), &self->convention,
                        scene_flag(scene, slot, OBJECT_GROUP), &edit);

    check_open(L, self);
    if (!collection_still_has(&scene->collection, slot, generation)) {
        cull_refuse(argument(L, 2, "item"), "it was removed while its options were being read");
    }
    cull_scene_options(scene, slot, &now); // these two name what a metamethod may have taken away
    edit.values.group = now.group;
    edit.values.has_callback = edit.callback ? edit.values.has_callback : now.has_callback;
    cull_find_edit_group(L, slot, &edit);
    check_memory(L, cull_scene_reserve_options(scene, slot, &edit.values));
    if (edit.callback) {
        cull_store_by_slot(L, 1, SCENE_CALLBACKS, slot,
                           edit.values.has_callback ? edit.callback : 0);
    }
    cull_scene_set_options(scene, slot, &edit.values);
    cull_ledger_settle(L, &self->source.owner.memory);
    return return_self(L);
}

static void set_placed_fields(lua_State *L, const ItemOptions *values,
                              const Convention *convention) {
    lua_newtable(L);
    cull_write_matrix(L, lua_gettop(L), &values->transform, convention);
    lua_setfield(L, -2, KEYS[TRANSFORM]);
    cull_set_number(L, KEYS[MARGIN], values->margin);
    cull_set_integer(L, KEYS[LAYERS], values->layers);
    cull_set_boolean(L, KEYS[CULL], values->cull);
    cull_set_boolean(L, KEYS[CAST_SHADOWS], values->cast_shadows);
    cull_set_integer(L, KEYS[CASCADE_MASK], values->cascade_mask);
    cull_set_integer(L, KEYS[SORT_KEY_OPTION], values->sort_key);
    if (values->lod.threshold_count) {
        cull_set_numbers(L, KEYS[LODS], values->lod.thresholds,
                         (size_t)values->lod.threshold_count);
    }
    if (isfinite(values->lod.max_distance)) {
        cull_set_number(L, KEYS[MAX_DISTANCE], values->lod.max_distance);
    }
}

int cull_scene_method_get(lua_State *L) {
    lua_settop(L, 2);
    lua_newtable(L);
    const LuaScene *self = cull_read_self(L, &CULL_SCENE);
    uint32_t slot = cull_read_item(1, argument(L, 2, "item"));
    bool is_group = scene_flag(&self->scene, slot, OBJECT_GROUP);
    ItemOptions values;
    cull_scene_options(&self->scene, slot, &values);
    if (values.group != NO_ID) {
        cull_push_item(L, 1, values.group);
        lua_setfield(L, -2, KEYS[GROUP]);
    }
    if (CULL_SCENE_SOURCE.push_is_visible(L, 1, slot)) {
        lua_setfield(L, -2, KEYS[IS_VISIBLE]);
    }
    cull_set_boolean(L, KEYS[VISIBLE], values.visible);
    if (!is_group) {
        set_placed_fields(L, &values, &self->convention);
    }
    return 1;
}
