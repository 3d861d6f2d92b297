#include "binding/scene.h"

#include "binding/bounds.h"
#include "binding/instances.h"
#include "binding/support/ledger.h"
#include "binding/support/list.h"
#include "binding/support/vector.h"

static LuaScene *self(lua_State *L) {
    return cull_read_self(L, &CULL_SCENE);
}

static uint32_t read_placed(lua_State *L) {
    self(L);
    return cull_read_placed_item(1, argument(L, 2, "item"));
}

static int settle_and_return_self(lua_State *L, const LuaScene *object) {
    cull_ledger_settle(L, &object->source.owner.memory);
    return return_self(L);
}

static void push_empty_values(lua_State *L) {
    lua_createtable(L, SCENE_VALUES, 0);
    for (int table = 1; table <= SCENE_VALUES; table++) {
        lua_newtable(L);
        lua_rawseti(L, -2, table);
    }
}

static int scene_new(lua_State *L) {
    enum { INDEX, CONVENTION };
    static const char *const keys[] = {"index", "convention", NULL};
    static const char *const indexes[] = {"octree", "flat", NULL};
    Options options = cull_read_options(argument(L, 1, "options"), keys, ALL_OPTIONS);
    bool flat = is_given(option(&options, INDEX)) &&
                cull_read_choice(option(&options, INDEX), indexes) == 1;
    LuaScene *made = cull_new_object(L, &CULL_SCENE, 0);
    cull_scene_init(&made->scene, &made->source.owner.memory, cull_chosen_simd(L), flat);
    source_open(&made->source, &made->scene.collection);
    READ_OPTION(&options, CONVENTION, cull_read_convention, made->convention);
    push_empty_values(L);
    lua_setuservalue(L, -2);
    return 1;
}

static ItemBounds read_bounds(Argument bounds) {
    LuaInstances *batch = cull_to_object(bounds.L, bounds.index, &CULL_INSTANCES);
    if (batch) {
        check_open(bounds.L, batch);
        return (ItemBounds){.instances = &batch->instances};
    }
    return (ItemBounds){.shape = cull_read_shape(bounds, "an Aabb, a Sphere or an Instances")};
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

// Pops the slot, or false or nil, of the keyless item at index 2.
static void set_slot_of_item(lua_State *L) {
    cull_push_value(L, 1, SCENE_SLOTS);
    lua_pushvalue(L, 2);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    lua_pop(L, 2);
}

static void forget_values(lua_State *L, uint32_t slot, uint32_t flags) {
    if (flags & OBJECT_KEYLESS) {
        lua_pushnil(L);
        set_slot_of_item(L);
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
        set_slot_of_item(L);
        cull_store_by_slot(L, 1, SCENE_ITEMS, slot, 2);
    }
    return OBJECT_CALLBACK | OBJECT_FOLLOWS | (has_key ? 0 : OBJECT_KEYLESS);
}

// `bounds` is NULL for a group.
static int add_item(lua_State *L, LuaScene *object, const ItemBounds *bounds, int options) {
    ItemEdit edit;
    edit.values = ITEM_DEFAULTS;
    cull_read_item_edit(argument(L, options, "options"), &object->convention, !bounds, &edit);

    check_open(L, object);
    check_new_item(L, &object->scene);
    cull_find_edit_group(L, NO_ID, &edit);
    uint32_t key = 0;
    uint32_t slot = 0;
    bool has_key = cull_item_key(L, 2, &key);
    check_memory(L, cull_collection_reserve(&object->scene.collection, &slot));
    uint32_t stored = store_values(L, slot, has_key, bounds && bounds->instances, &edit);
    bool added = cull_scene_add(&object->scene, slot, has_key ? &key : NULL, bounds, &edit.values);
    if (!added) {
        forget_values(L, slot, stored);
    } else if (!has_key) {
        push_integer(L, slot);
        set_slot_of_item(L);
    }
    check_memory(L, added);
    return settle_and_return_self(L, object);
}

static int scene_add(lua_State *L) {
    LuaScene *object = self(L);
    ItemBounds bounds = read_bounds(argument(L, 3, "bounds"));
    return add_item(L, object, &bounds, 4);
}

static int scene_add_group(lua_State *L) {
    LuaScene *object = self(L);
    lua_settop(L, 3);
    return add_item(L, object, NULL, 3);
}

static int scene_remove(lua_State *L) {
    Scene *scene = &self(L)->scene;
    uint32_t slot = cull_read_item(1, argument(L, 2, "item"));
    forget_values(L, slot, scene->objects.at[slot].flags);
    cull_scene_remove(scene, slot);
    return return_self(L);
}

static void release(void *object) {
    LuaScene *scene = object;
    cull_scene_clear(&scene->scene);
    source_free_working_memory(&scene->source);
}

static int scene_clear(lua_State *L) {
    self(L);
    push_empty_values(L);
    release(self(L));
    lua_setuservalue(L, 1);
    return return_self(L);
}

// A batch is anchored before C points at it, and let go after.
static int scene_set_bounds(lua_State *L) {
    LuaScene *object = self(L);
    uint32_t slot = read_placed(L);
    ItemBounds bounds = read_bounds(argument(L, 3, "bounds"));
    bool followed = scene_flag(&object->scene, slot, OBJECT_FOLLOWS);
    if (bounds.instances && !followed) {
        cull_store_by_slot(L, 1, SCENE_BATCHES, slot, 3);
    }
    check_memory(L, cull_scene_set_bounds(&object->scene, slot, &bounds));
    if (followed) {
        cull_store_by_slot(L, 1, SCENE_BATCHES, slot, bounds.instances ? 3 : 0);
    }
    return settle_and_return_self(L, object);
}

static int scene_set_transform(lua_State *L) {
    LuaScene *object = self(L);
    Mat4 transform = cull_read_transform(argument(L, 3, "matrix"), &object->convention);
    check_memory(L, cull_scene_set_transform(&object->scene, read_placed(L), &transform));
    return settle_and_return_self(L, object);
}

static int scene_set_position(lua_State *L) {
    LuaScene *object = self(L);
    Vec3 position = cull_next_point(&(Cursor){L, 3}, "position");
    check_open(L, object);
    cull_scene_set_position(&object->scene, cull_read_placed_item(1, argument(L, 2, "item")),
                            position);
    return return_self(L);
}

static int scene_set_positions(lua_State *L) {
    LuaScene *object = cull_read_moves(L, &CULL_SCENE_SOURCE, "items", POSITION_NUMBERS);
    cull_scene_apply_positions(&object->scene, &object->source.moves);
    return return_self(L);
}

static int scene_set_transforms(lua_State *L) {
    LuaScene *object = cull_read_moves(L, &CULL_SCENE_SOURCE, "items", TRANSFORM_NUMBERS);
    check_memory(L, cull_scene_apply_transforms(&object->scene, &object->source.moves));
    return settle_and_return_self(L, object);
}

static int scene_touch_item(lua_State *L) {
    Scene *scene = &self(L)->scene;
    scene_touch(scene, read_placed(L));
    return return_self(L);
}

static int scene_has(lua_State *L) {
    self(L);
    return return_boolean(L, cull_find_item(L, 1, 2) != NO_ID);
}

static int scene_length(lua_State *L) {
    push_integer(L, self(L)->scene.collection.count);
    return 1;
}

static int scene_items(lua_State *L) {
    self(L);
    lua_settop(L, 2);
    cull_read_out(argument(L, 2, "out"));
    const Collection *collection = &self(L)->scene.collection;
    size_t count = 0;
    for (uint32_t slot = 0; slot < collection->generations.count; slot++) {
        if (collection_has(collection, slot)) {
            cull_push_item(L, 1, slot);
            set_raw_element(L, 2, ++count);
        }
    }
    cull_end_list(L, 2, count);
    return cull_push_list(L, 2, count);
}

static int scene_world_bounds(lua_State *L) {
    Scene *scene = &self(L)->scene;
    uint32_t slot = cull_read_item(1, argument(L, 2, "item"));
    if (scene_flag(scene, slot, OBJECT_FOLLOWS)) {
        cull_scene_follow(scene);
    }
    return return_aabb(L, 3, collection_bounds(&scene->collection, slot));
}

static int scene_stats(lua_State *L) {
    const LuaScene *object = self(L);
    lua_createtable(L, 0, 5);
    const Collection *collection = &object->scene.collection;
    cull_set_integer(L, "items", collection->count);
    cull_set_integer(L, "nodes", collection->index.branch_count);
    cull_set_integer(L, "bytes", (int64_t)object->source.owner.memory.bytes);
    cull_set_integer(L, "nodes_visited", (int64_t)object->source.context.hits.work.nodes_visited);
    cull_set_integer(L, "boxes_tested", (int64_t)object->source.context.hits.work.boxes_tested);
    return 1;
}

static int scene_begin_frame(lua_State *L) {
    check_memory(L, cull_scene_begin_frame(&self(L)->scene));
    return return_self(L);
}

static int scene_visible_this_frame(lua_State *L) {
    const Scene *scene = &self(L)->scene;
    return return_boolean(L, scene_was_seen(scene, cull_read_item(1, argument(L, 2, "item"))));
}

static int describe(lua_State *L) {
    const Collection *collection = &self(L)->scene.collection;
    lua_pushfstring(L, "Scene(%d items, %s)", (int)collection->count,
                    collection->index.flat ? "flat" : "octree");
    return 1;
}

static const luaL_Reg CONSTRUCTORS[] = {{"new", scene_new}, {NULL, NULL}};

static const luaL_Reg METHODS[] = {
    {"add", scene_add},
    {"add_group", scene_add_group},
    {"remove", scene_remove},
    {"clear", scene_clear},
    {"set", cull_scene_method_set},
    {"get", cull_scene_method_get},
    {"set_bounds", scene_set_bounds},
    {"set_transform", scene_set_transform},
    {"set_position", scene_set_position},
    {"set_positions", scene_set_positions},
    {"set_transforms", scene_set_transforms},
    {"touch", scene_touch_item},
    {"has", scene_has},
    {"items", scene_items},
    {"world_bounds", scene_world_bounds},
    {"stats", scene_stats},
    {"begin_frame", scene_begin_frame},
    {"visible_this_frame", scene_visible_this_frame},
    {NULL, NULL},
};

const Type CULL_SCENE = {
    .name = "Scene",
    .size = sizeof(LuaScene),
    .release = release,
    .describe = describe,
    .length = scene_length,
    .constructors = CONSTRUCTORS,
    .methods = METHODS,
    .deferred = CULL_SCENE_QUERIES,
};
