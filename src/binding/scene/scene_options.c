// An item's options, to and from a table.
#include "binding/scene/scene.h"
#include "binding/support/ledger.h"
#include "binding/support/lod.h"
#include "binding/support/matrix.h"

static void read_transform(Argument matrix, const Option *option, void *fields) {
    *(Mat4 *)field_of(option, fields) =
        cull_read_transform(matrix, ((ItemEdit *)fields)->convention);
}

static bool push_transform(lua_State *L, const Option *option, const void *fields) {
    lua_newtable(L);
    cull_write_matrix(L, lua_gettop(L), field_of(option, fields),
                      ((const ItemEdit *)fields)->convention);
    return true;
}

static const OptionType TRANSFORM = {read_transform, push_transform, false};

#define ITEM_OPTIONS(ROW)                                                                          \
    ROW("transform", values.transform, MAT4_IDENTITY, ANY_CALL, AS(TRANSFORM),                     \
        FLAG(values.has_transform))                                                                \
    ROW("margin", values.margin, 0, ITEM_PLACED, AS_NUMBER(MARGIN_RANGE))                          \
    ROW("layers", values.layers, 1, ITEM_PLACED | ITEM_OCCLUDER, AS_MASK)                          \
    ROW("visible", values.visible, true, ANY_CALL, AS_BOOLEAN)                                     \
    ROW("group", group, 0, ANY_CALL, AS_VALUE)                                                     \
    ROW("cull", values.cull, true, ITEM_PLACED, AS_BOOLEAN)                                        \
    ROW("occludable", values.occludable, true, ITEM_PLACED, AS_BOOLEAN)                            \
    ROW("is_visible", callback, 0, ITEM_PLACED, AS_CALLBACK, FLAG(values.has_callback))            \
    ROW("cast_shadows", values.cast_shadows, true, ITEM_PLACED, AS_BOOLEAN)                        \
    ROW("cascade_mask", values.cascade_mask, UINT32_MAX, ITEM_PLACED, AS_MASK)                     \
    ROW("sort_key", values.sort_key, 0, ITEM_PLACED, AS_INTEGER(INT64_MIN, INT64_MAX))             \
    ROW("occluder", occluder, 0, ITEM_PLACED, AS_VALUE)                                            \
    ROW("proxy", proxy, 0, ITEM_GROUP, AS_VALUE)                                                   \
    ROW("proxy_distance", proxy_distance, 0, ITEM_GROUP, AS_VALUE)                                 \
    LOD_OPTIONS(ROW, values.lod, ITEM_PLACED)

DEFINE_OPTIONS(cull_item_options, ItemEdit, ITEM_OPTIONS)

static ItemKind kind_of(const Scene *scene, uint32_t slot) {
    if (scene_flag(scene, slot, OBJECT_GROUP)) {
        return ITEM_GROUP;
    }
    return scene_flag(scene, slot, OBJECT_UNLISTED) ? ITEM_OCCLUDER : ITEM_PLACED;
}

void cull_read_new_item(Argument table, const Convention *convention, ItemKind kind,
                        ItemEdit *edit) {
    edit->convention = convention;
    edit->values =
        (ItemOptions){.group = NO_ID,
                      .proxy = NO_ID,
                      .is_unlisted = kind == ITEM_OCCLUDER,
                      .occluder_kind = kind == ITEM_OCCLUDER ? OCCLUDER_OWN : OCCLUDER_NONE};
    cull_item_options_defaults(edit, kind);
    if (is_given(table)) {
        cull_overlay_options(table, cull_item_options(), kind, edit);
    }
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
    if (cull_scene_would_nest(scene, slot, found)) {
        cull_refuse(group,
                    "a group cannot be inside itself, so choose one that is outside this item");
    }
    uint32_t moved = scene_flag(scene, slot, OBJECT_PROXY) ? extras_of(scene, slot)->partner : slot;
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
    if (scene_flag(scene, found, OBJECT_PROXY) && extras_of(scene, found)->partner != group) {
        cull_refuse(proxy, "it is already the proxy of another group, so give each its own");
    }
    if (leads_to(proxy.L, extras_of(scene, found)->group, group)) {
        cull_refuse(
            proxy,
            "it would stand in for itself, which is a cycle, so pass an item outside the group");
    }
    return found;
}

// The two options are set together, and either clears both.
static void resolve_proxy(lua_State *L, uint32_t slot, ItemEdit *edit) {
    Argument proxy = argument(L, edit->proxy, "proxy");
    Argument distance = argument(L, edit->proxy_distance, "proxy_distance");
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

void cull_resolve_item_edit(lua_State *L, uint32_t slot, ItemEdit *edit) {
    if (edit->group) {
        edit->values.group = find_group(argument(L, edit->group, "group"), slot);
    }
    if (edit->occluder) {
        cull_resolve_occluder(argument(L, edit->occluder, "occluder"), &scene_of_call(L)->scene,
                              &edit->values);
    }
    resolve_proxy(L, slot, edit);
}

// These name what a metamethod may have taken away while the options were being read.
static void refresh_references(const Scene *scene, uint32_t slot, ItemEdit *edit) {
    ItemOptions now;
    cull_scene_options(scene, slot, &now);
    edit->values.transform = edit->values.has_transform ? edit->values.transform : now.transform;
    edit->values.group = now.group;
    edit->values.has_callback = edit->callback ? edit->values.has_callback : now.has_callback;
    edit->values.occluder_kind = now.occluder_kind;
    edit->values.occluder = now.occluder;
    edit->values.proxy = now.proxy;
    edit->values.proxy_distance = now.proxy_distance;
}

// Setting what `get` gave changes nothing, so a group is not given the identity that it lacked.
static void check_edit(lua_State *L, const Scene *scene, uint32_t slot, ItemEdit *edit) {
    ItemOptions *values = &edit->values;
    if (values->has_transform) {
        Mat4 own = cull_object_own_transform(scene, slot);
        values->has_transform = !affine_equal(affine_of(&values->transform), affine_of(&own));
    }
    if (values->has_transform || (scene_shares_batches(scene) && edit->group &&
                                  space_carries_now(space_of(scene, values->group)))) {
        cull_check_movable(L, scene, slot);
    }
    if (edit->occluder || values->margin < extras_of(scene, slot)->margin) {
        const ItemBounds bounds = {cull_object_given_shape(scene, slot), object_batch(scene, slot),
                                   object_mesh(scene, slot)};
        cull_check_occluder(L, scene, &bounds, values);
    }
}

int cull_scene_method_set(lua_State *L) {
    take_arguments(L, 3);
    LuaScene *self = cull_read_self(L, &CULL_SCENE);
    Scene *scene = &self->scene;
    uint32_t slot = cull_read_item(1, argument(L, 2, "item"));
    uint32_t generation = scene->collection.generations.at[slot];
    ItemEdit edit = {.convention = &self->convention};
    cull_scene_options(scene, slot, &edit.values);
    cull_overlay_options(cull_require_options(argument(L, 3, "options")), cull_item_options(),
                         kind_of(scene, slot), &edit);

    check_open(L, self);
    if (!collection_still_has(&scene->collection, slot, generation)) {
        cull_refuse(argument(L, 2, "item"), "it was removed while its options were being read");
    }
    refresh_references(scene, slot, &edit);
    cull_resolve_item_edit(L, slot, &edit);
    check_edit(L, scene, slot, &edit);
    check_memory(L, cull_scene_reserve_options(scene, slot, &edit.values));
    if (edit.callback) {
        cull_store_by_slot(L, 1, SCENE_CALLBACKS, slot,
                           edit.values.has_callback ? edit.callback : 0);
    }
    cull_scene_set_options(scene, slot, &edit.values);
    cull_ledger_settle(L, &self->source.owner.memory);
    return return_self(L);
}

// Returns the index of what it pushes, or 0 for nothing.
static int push_item_or_none(lua_State *L, uint32_t slot) {
    if (slot == NO_ID) {
        return 0;
    }
    cull_push_item(L, 1, slot);
    return lua_gettop(L);
}

int cull_scene_method_get(lua_State *L) {
    const LuaScene *self = cull_read_self(L, &CULL_SCENE);
    take_arguments(L, 2);
    uint32_t slot = cull_read_item(1, argument(L, 2, "item"));
    ItemEdit shown = {0};
    cull_scene_options(&self->scene, slot, &shown.values);
    ItemKind kind = kind_of(&self->scene, slot);
    shown.convention = &self->convention;
    shown.group = push_item_or_none(L, shown.values.group);
    shown.proxy = push_item_or_none(L, shown.values.proxy);
    lua_pushnumber(L, shown.values.proxy_distance);
    shown.proxy_distance = shown.proxy ? lua_gettop(L) : 0;
    shown.callback = CULL_SCENE_SOURCE.push_is_visible(L, 1, slot) ? lua_gettop(L) : 0;
    shown.occluder = cull_push_occluder(L, shown.values.occluder_kind);
    cull_push_options(L, cull_item_options(), kind, &shown);
    return 1;
}
