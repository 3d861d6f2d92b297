// Adds items to a scene, replaces their bounds and removes them, with the Lua values that each
// holds.
#include "binding/geometry/mesh.h"
#include "binding/instances/instances.h"
#include "binding/scene/scene.h"
#include "binding/support/ledger.h"
#include "binding/support/list.h"

static LuaScene *self(lua_State *L) {
    return cull_read_self(L, &CULL_SCENE);
}

// At index 3. Call it once no more Lua code will run.
static ItemBounds read_bounds(lua_State *L, ItemKind kind) {
    static const char solids[] = "a Mesh, an Aabb or a Sphere";
    Argument given = argument(L, 3, kind == ITEM_OCCLUDER ? "shape" : "bounds");
    LuaInstances *batch = cull_to_object(L, 3, &CULL_INSTANCES);
    ItemBounds bounds = {0};
    if (batch && kind == ITEM_PLACED) {
        check_open(L, batch);
        bounds.instances = &batch->instances;
        return bounds;
    }
    bounds.shape = cull_read_bounds(
        given, kind == ITEM_OCCLUDER ? solids : "an Aabb, a Sphere or an Instances, or a Mesh",
        &bounds.mesh);
    return bounds;
}

static void check_new_item(lua_State *L, const Scene *scene) {
    Argument item = argument(L, 2, "item");
    if (!is_set(item) || !lua_rawequal(L, 2, 2)) {
        cull_refuse(item, "pass any value but nil, false and NaN");
    }
    if (cull_find_item(L, 1, 2) != NO_ID) {
        cull_refuse(item,
                    "it is already in the scene, so change it with scene:set, or remove it first");
    }
    if (scene->collection.count == MAX_OBJECTS) {
        cull_fail(L,
                  "the scene has %lu items, which is the limit; use Instances, or a second scene",
                  (unsigned long)MAX_OBJECTS);
    }
}

// Pops the slot, or false or nil, of the keyless item at an index.
static void set_slot_of_item(lua_State *L, int item) {
    cull_push_value(L, 1, SCENE_SLOTS);
    cull_push_shard(L, -1, ((LuaScene *)lua_touserdata(L, 1))->shard_count, item);
    lua_pushvalue(L, item);
    lua_pushvalue(L, -4);
    lua_rawset(L, -3);
    lua_pop(L, 3);
}

static void forget_values(lua_State *L, int item, uint32_t slot, uint32_t flags) {
    if (flags & OBJECT_KEYLESS) {
        lua_pushnil(L);
        set_slot_of_item(L, item);
        cull_store_by_slot(L, 1, SCENE_ITEMS, slot, 0);
    }
    if (flags & OBJECT_CALLBACK) {
        cull_store_by_slot(L, 1, SCENE_CALLBACKS, slot, 0);
    }
    if (flags & OBJECT_FOLLOWS) {
        cull_store_by_slot(L, 1, SCENE_BATCHES, slot, 0);
    }
}

// Any of these stores can raise for want of memory. Only the last is believed without a flag.
static uint32_t store_values(lua_State *L, uint32_t slot, bool has_key, bool follows,
                             const ItemEdit *edit) {
    if (edit->values.has_callback) {
        cull_store_by_slot(L, 1, SCENE_CALLBACKS, slot, edit->callback);
    }
    if (follows) {
        cull_store_by_slot(L, 1, SCENE_BATCHES, slot, 3);
    }
    if (!has_key) {
        lua_pushboolean(L, false);
        set_slot_of_item(L, 2);
        cull_store_by_slot(L, 1, SCENE_ITEMS, slot, 2);
    }
    return OBJECT_CALLBACK | OBJECT_FOLLOWS | (has_key ? 0 : OBJECT_KEYLESS);
}

static void insert_item(lua_State *L, Scene *scene, const ItemBounds *bounds,
                        const ItemEdit *edit) {
    uint32_t key = 0;
    uint32_t slot = 0;
    bool has_key = cull_item_key(L, 2, &key);
    check_memory(L, cull_collection_reserve(&scene->collection, &slot));
    uint32_t stored = store_values(L, slot, has_key, bounds && bounds->instances, edit);
    bool added = cull_scene_add(scene, slot, has_key ? &key : NULL, bounds, &edit->values);
    if (!added) {
        forget_values(L, 2, slot, stored);
    } else if (!has_key) {
        push_integer(L, slot);
        set_slot_of_item(L, 2);
    }
    check_memory(L, added);
}

static int add_item(lua_State *L, ItemKind kind) {
    LuaScene *object = self(L);
    int options = kind == ITEM_GROUP ? 3 : 4;
    take_arguments(L, options);
    ItemEdit edit;
    cull_read_new_item(argument(L, options, "options"), &object->convention, kind, &edit);

    check_open(L, object);
    ItemBounds bounds = kind == ITEM_GROUP ? (ItemBounds){0} : read_bounds(L, kind);
    check_new_item(L, &object->scene);
    cull_resolve_item_edit(L, NO_ID, &edit);
    cull_check_occluder(L, &object->scene, &bounds, &edit.values);
    if (bounds.instances) {
        cull_check_sharing(L, &object->scene, bounds.instances, &edit.values);
    }
    insert_item(L, &object->scene, kind == ITEM_GROUP ? NULL : &bounds, &edit);
    cull_ledger_settle(L, &object->source.owner.memory);
    return return_self(L);
}

int cull_scene_method_add(lua_State *L) {
    return add_item(L, ITEM_PLACED);
}

int cull_scene_method_add_group(lua_State *L) {
    return add_item(L, ITEM_GROUP);
}

int cull_scene_method_add_occluder(lua_State *L) {
    return add_item(L, ITEM_OCCLUDER);
}

static void remove_item(lua_State *L, Scene *scene, uint32_t slot) {
    cull_push_item(L, 1, slot);
    forget_values(L, lua_gettop(L), slot, scene->objects.at[slot].flags);
    lua_pop(L, 1);
    cull_scene_remove(scene, slot);
}

int cull_scene_method_remove(lua_State *L) {
    take_arguments(L, 2);
    Scene *scene = &self(L)->scene;
    remove_item(L, scene, cull_read_item(1, argument(L, 2, "item")));
    return return_self(L);
}

// From the innermost members outward, so that no group is removed while it holds anything.
int cull_scene_method_remove_group(lua_State *L) {
    take_arguments(L, 2);
    Scene *scene = &self(L)->scene;
    uint32_t top = cull_read_group(1, argument(L, 2, "group"));
    for (uint32_t slot = top; slot != NO_ID;) {
        const Extras *extras = extras_of(scene, slot);
        if (extras->first_member != NO_ID) {
            slot = extras->first_member;
            continue;
        }
        uint32_t outer = slot == top ? NO_ID : extras->group;
        if (scene_flag(scene, slot, OBJECT_GROUP) && extras->partner != NO_ID) {
            remove_item(L, scene, extras->partner);
        }
        remove_item(L, scene, slot);
        slot = outer;
    }
    return return_self(L);
}

static void check_new_bounds(lua_State *L, const Scene *scene, uint32_t slot,
                             const ItemBounds *bounds) {
    ItemOptions values;
    cull_scene_options(scene, slot, &values);
    if (values.occluder_kind == OCCLUDER_EACH && bounds->instances != object_batch(scene, slot)) {
        cull_fail(L,
                  "the item has an occluder for each geometry of its batch; set occluder to false "
                  "before the bounds change");
    }
    cull_check_occluder(L, scene, bounds, &values);
    if (bounds->instances && bounds->instances != object_batch(scene, slot)) {
        cull_check_sharing(L, scene, bounds->instances, &values);
    }
}

// A batch is anchored before C points at it, and let go after.
int cull_scene_method_set_bounds(lua_State *L) {
    take_arguments(L, 3);
    LuaScene *object = self(L);
    uint32_t slot = cull_read_placed_item(1, argument(L, 2, "item"));
    ItemBounds bounds = read_bounds(
        L, scene_flag(&object->scene, slot, OBJECT_UNLISTED) ? ITEM_OCCLUDER : ITEM_PLACED);
    if (bounds.instances || scene_flag(&object->scene, slot, OBJECT_OCCLUDER)) {
        check_new_bounds(L, &object->scene, slot, &bounds);
    }
    bool followed = scene_flag(&object->scene, slot, OBJECT_FOLLOWS);
    if (bounds.instances && !followed) {
        cull_store_by_slot(L, 1, SCENE_BATCHES, slot, 3);
    }
    check_memory(L, cull_scene_set_bounds(&object->scene, slot, &bounds));
    if (followed) {
        cull_store_by_slot(L, 1, SCENE_BATCHES, slot, bounds.instances ? 3 : 0);
    }
    cull_ledger_settle(L, &object->source.owner.memory);
    return return_self(L);
}

int cull_scene_method_members(lua_State *L) {
    self(L);
    take_arguments(L, 3);
    cull_read_out(argument(L, 3, "out"));
    const Scene *scene = &self(L)->scene;
    size_t count = 0;
    for (uint32_t slot =
             extras_of(scene, cull_read_group(1, argument(L, 2, "group")))->first_member;
         slot != NO_ID; slot = extras_of(scene, slot)->next_member) {
        cull_push_item(L, 1, slot);
        set_raw_element(L, 3, ++count);
    }
    cull_end_list(L, 3, count);
    return cull_push_list(L, 3, count);
}
