// An item's options, to and from a table.
#include "binding/geometry/bounds.h"
#include "binding/geometry/mesh.h"
#include "binding/scene/scene.h"
#include "binding/support/ledger.h"
#include "binding/support/list.h"
#include "binding/support/lod.h"
#include "binding/support/matrix.h"
#include "core/store/object.h"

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
    OCCLUDER,
    PROXY,
    PROXY_DISTANCE,
    LODS
};

static const char *const KEYS[] = {"transform",      "margin",      "layers",     "visible",
                                   "group",          "cull",        "is_visible", "cast_shadows",
                                   "cascade_mask",   "sort_key",    "occluder",   "proxy",
                                   "proxy_distance", LOD_KEY_NAMES, NULL};

static const uint32_t ALLOWED[] = {
    [ITEM_PLACED] = ALL_OPTIONS & ~(OPTION(PROXY) | OPTION(PROXY_DISTANCE)),
    [ITEM_GROUP] = OPTION(VISIBLE) | OPTION(GROUP) | OPTION(PROXY) | OPTION(PROXY_DISTANCE),
    [ITEM_OCCLUDER] = OPTION(TRANSFORM) | OPTION(VISIBLE) | OPTION(LAYERS) | OPTION(GROUP),
};

static ItemKind kind_of(const Scene *scene, uint32_t slot) {
    if (scene_flag(scene, slot, OBJECT_GROUP)) {
        return ITEM_GROUP;
    }
    return scene_flag(scene, slot, OBJECT_UNLISTED) ? ITEM_OCCLUDER : ITEM_PLACED;
}

static int64_t read_sort_key(Argument key) {
    return cull_read_integer(key, INT64_MIN, INT64_MAX);
}

static int index_of(Argument argument) {
    return argument.index;
}

void cull_read_item_edit(Argument table, const Convention *convention, ItemKind kind,
                         ItemEdit *edit) {
    edit->group = edit->callback = edit->occluder = edit->proxy = edit->proxy_distance = 0;
    if (!is_given(table)) {
        return;
    }
    Options options = cull_read_options(table, KEYS, ALLOWED[kind]);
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
    READ_OPTION(&options, OCCLUDER, index_of, edit->occluder);
    READ_OPTION(&options, PROXY, index_of, edit->proxy);
    READ_OPTION(&options, PROXY_DISTANCE, index_of, edit->proxy_distance);
    cull_read_lod(&options, LODS, &values->lod);
}

static LuaScene *scene_of_call(lua_State *L) {
    return lua_touserdata(L, 1);
}

// Whether the group `from` is in `to`, or stands in for something that is.
static bool leads_to(lua_State *L, uint32_t from, uint32_t to) {
    LuaScene *self = scene_of_call(L);
    bool leads = false;
    check_memory(L, to == NO_ID || cull_scene_leads_to(&self->scene, from, to,
                                                       &self->source.context.marks, &leads));
    return leads;
}

static uint32_t find_group(Argument group, uint32_t slot) {
    const Scene *scene = &scene_of_call(group.L)->scene;
    if (!is_set(group)) {
        return NO_ID;
    }
    uint32_t found = cull_read_group(1, group);
    if (slot == NO_ID) {
        return found;
    }
    if (cull_scene_holds(scene, slot, found)) {
        cull_refuse(group,
                    "a group cannot be inside itself, so choose one that is outside this item");
    }
    uint32_t moved = scene_flag(scene, slot, OBJECT_PROXY) ? rules_of(scene, slot)->partner : slot;
    if (scene->proxy_count && leads_to(group.L, found, moved)) {
        cull_refuse(
            group,
            "a proxy would then stand in for itself, which is a cycle, so choose another group");
    }
    return found;
}

static uint32_t find_proxy(Argument proxy, uint32_t group) {
    const Scene *scene = &scene_of_call(proxy.L)->scene;
    uint32_t found = cull_read_item(1, proxy);
    if (kind_of(scene, found) != ITEM_PLACED) {
        cull_refuse(proxy, "it is %s, which is never drawn, so pass an item from scene:add",
                    kind_of(scene, found) == ITEM_GROUP ? "a group" : "only an occluder");
    }
    if (scene_flag(scene, found, OBJECT_PROXY) && rules_of(scene, found)->partner != group) {
        cull_refuse(proxy, "it is already the proxy of another group, so give each its own");
    }
    if (leads_to(proxy.L, rules_of(scene, found)->group, group)) {
        cull_refuse(
            proxy,
            "it would stand in for itself, which is a cycle, so pass an item outside the group");
    }
    return found;
}

// The two options are set together, and either clears both.
static void resolve_proxy(lua_State *L, uint32_t slot, ItemEdit *edit) {
    Argument proxy = argument(L, edit->proxy, KEYS[PROXY]);
    Argument distance = argument(L, edit->proxy_distance, KEYS[PROXY_DISTANCE]);
    bool sets_proxy = edit->proxy && is_set(proxy);
    bool sets_distance = edit->proxy_distance && is_set(distance);
    bool clears = (edit->proxy && !sets_proxy) || (edit->proxy_distance && !sets_distance);
    ItemOptions *values = &edit->values;
    values->proxy = clears ? NO_ID : values->proxy;
    if (sets_proxy != sets_distance && values->proxy == NO_ID) {
        cull_fail(L, "proxy and proxy_distance go together; give both: the item that stands in for "
                     "the group, and from how far");
    }
    if (sets_proxy) {
        values->proxy = find_proxy(proxy, slot);
    }
    if (sets_distance) {
        values->proxy_distance = cull_read_length(distance);
    }
}

static void resolve_occluder(Argument occluder, ItemOptions *values) {
    static const char wanted[] = "true for its own bounds, a Mesh, an Aabb, or false for none";
    if (lua_isboolean(occluder.L, occluder.index)) {
        values->occluder_kind = is_set(occluder) ? OCCLUDER_OWN : OCCLUDER_NONE;
        return;
    }
    Shape shape = cull_read_bounds(occluder, wanted, &values->occluder.mesh);
    if (shape.is_sphere) {
        cull_refuse(occluder, "pass %s", wanted);
    }
    values->occluder_kind = OCCLUDER_GIVEN;
    values->occluder.box = shape.box;
}

void cull_resolve_item_edit(lua_State *L, uint32_t slot, ItemEdit *edit) {
    if (edit->group) {
        edit->values.group = find_group(argument(L, edit->group, KEYS[GROUP]), slot);
    }
    if (edit->occluder) {
        resolve_occluder(argument(L, edit->occluder, KEYS[OCCLUDER]), &edit->values);
    }
    resolve_proxy(L, slot, edit);
}

void cull_check_own_occluder(lua_State *L, bool is_solid) {
    if (!is_solid) {
        cull_fail(L, "a Sphere or an Instances cannot be its own occluder; give an Aabb or a Mesh "
                     "as its bounds, or one that lies within it as the option occluder");
    }
}

// These name what a metamethod may have taken away while the options were being read.
static void refresh_references(const Scene *scene, uint32_t slot, ItemEdit *edit) {
    ItemOptions now;
    cull_scene_options(scene, slot, &now);
    edit->values.group = now.group;
    edit->values.has_callback = edit->callback ? edit->values.has_callback : now.has_callback;
    edit->values.occluder_kind = now.occluder_kind;
    edit->values.occluder = now.occluder;
    edit->values.proxy = now.proxy;
    edit->values.proxy_distance = now.proxy_distance;
}

int cull_scene_method_set(lua_State *L) {
    LuaScene *self = cull_read_self(L, &CULL_SCENE);
    Scene *scene = &self->scene;
    uint32_t slot = cull_read_item(1, argument(L, 2, "item"));
    uint32_t generation = scene->collection.generations.at[slot];
    ItemEdit edit;
    cull_scene_options(scene, slot, &edit.values);
    cull_read_item_edit(cull_require_options(argument(L, 3, "options")), &self->convention,
                        kind_of(scene, slot), &edit);

    check_open(L, self);
    if (!collection_still_has(&scene->collection, slot, generation)) {
        cull_refuse(argument(L, 2, "item"), "it was removed while its options were being read");
    }
    refresh_references(scene, slot, &edit);
    cull_resolve_item_edit(L, slot, &edit);
    if (edit.values.occluder_kind == OCCLUDER_OWN) {
        cull_check_own_occluder(L, !scene_flag(scene, slot, OBJECT_SPHERE | OBJECT_FOLLOWS));
    }
    check_memory(L, cull_scene_reserve_options(scene, slot, &edit.values));
    if (edit.callback) {
        cull_store_by_slot(L, 1, SCENE_CALLBACKS, slot,
                           edit.values.has_callback ? edit.callback : 0);
    }
    cull_scene_set_options(scene, slot, &edit.values);
    cull_ledger_settle(L, &self->source.owner.memory);
    return return_self(L);
}

static void set_item_field(lua_State *L, int key, uint32_t slot) {
    if (slot != NO_ID) {
        cull_push_item(L, 1, slot);
        lua_setfield(L, -2, KEYS[key]);
    }
}

// What refers to the scene, and so must be set before any Lua code can run. `spare` is an empty
// Mesh.
static void set_reference_fields(lua_State *L, uint32_t slot, const ItemOptions *values,
                                 int spare) {
    set_item_field(L, GROUP, values->group);
    set_item_field(L, PROXY, values->proxy);
    if (CULL_SCENE_SOURCE.push_is_visible(L, 1, slot)) {
        lua_setfield(L, -2, KEYS[IS_VISIBLE]);
    }
    if (values->occluder_kind == OCCLUDER_GIVEN && values->occluder.mesh) {
        lua_pushvalue(L, spare);
        cull_adopt_mesh(L, values->occluder.mesh);
        lua_setfield(L, -2, KEYS[OCCLUDER]);
    }
}

static void set_drawn_fields(lua_State *L, const ItemOptions *values) {
    cull_set_number(L, KEYS[MARGIN], values->margin);
    cull_set_boolean(L, KEYS[CULL], values->cull);
    cull_set_boolean(L, KEYS[CAST_SHADOWS], values->cast_shadows);
    cull_set_integer(L, KEYS[CASCADE_MASK], values->cascade_mask);
    cull_set_integer(L, KEYS[SORT_KEY_OPTION], values->sort_key);
    cull_set_lod_fields(L, &values->lod);
    if (values->occluder_kind == OCCLUDER_OWN) {
        cull_set_boolean(L, KEYS[OCCLUDER], true);
    } else if (values->occluder_kind == OCCLUDER_GIVEN && !values->occluder.mesh) {
        ((LuaAabb *)cull_new_object(L, &CULL_AABB, 0))->box = values->occluder.box;
        lua_setfield(L, -2, KEYS[OCCLUDER]);
    }
}

static uint32_t read_options_of_item(lua_State *L, ItemOptions *values) {
    const LuaScene *self = cull_read_self(L, &CULL_SCENE);
    uint32_t slot = cull_read_item(1, argument(L, 2, "item"));
    cull_scene_options(&self->scene, slot, values);
    return slot;
}

int cull_scene_method_get(lua_State *L) {
    enum { RESULT = 3, SPARE_MESH };
    ItemOptions values;
    lua_settop(L, 2);
    lua_newtable(L);
    uint32_t slot = read_options_of_item(L, &values);
    if (values.occluder.mesh) {
        cull_new_object(L, &CULL_MESH, 0);
        slot = read_options_of_item(L, &values); // a finalizer may have run
        lua_pushvalue(L, RESULT);
    }
    const LuaScene *self = scene_of_call(L);
    ItemKind kind = kind_of(&self->scene, slot);
    set_reference_fields(L, slot, &values, SPARE_MESH);
    cull_set_boolean(L, KEYS[VISIBLE], values.visible);
    if (values.proxy != NO_ID) {
        cull_set_number(L, KEYS[PROXY_DISTANCE], values.proxy_distance);
    }
    if (kind != ITEM_GROUP) {
        cull_set_integer(L, KEYS[LAYERS], values.layers);
        lua_newtable(L);
        cull_write_matrix(L, lua_gettop(L), &values.transform, &self->convention);
        lua_setfield(L, -2, KEYS[TRANSFORM]);
    }
    if (kind == ITEM_PLACED) {
        set_drawn_fields(L, &values);
    }
    return 1;
}
