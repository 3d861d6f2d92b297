#include "binding/scene/scene.h"

#include "binding/geometry/bounds.h"
#include "binding/support/ledger.h"
#include "binding/support/list.h"

static LuaScene *self(lua_State *L) {
    return cull_read_self(L, &CULL_SCENE);
}

typedef struct {
    bool is_flat;
    Convention convention;
    uint32_t capacity;
} SceneOptions;

static const char *const INDEXES[] = {"octree", "flat", NULL};

#define SCENE_OPTIONS(ROW)                                                                         \
    ROW("index", is_flat, false, ANY_CALL, AS_CHOICE(INDEXES))                                     \
    ROW("convention", convention, CULL_OPENGL, ANY_CALL, AS(CULL_AS_CONVENTION))                   \
    ROW("capacity", capacity, 0, ANY_CALL, AS_INTEGER(0, MAX_OBJECTS))

DEFINE_OPTIONS(cull_scene_new_options, SceneOptions, SCENE_OPTIONS)

static int scene_new(lua_State *L) {
    take_arguments(L, 1);
    SceneOptions options;
    cull_scene_new_options_defaults(&options, ANY_CALL);
    cull_overlay_options(argument(L, 1, "options"), cull_scene_new_options(), ANY_CALL, &options);
    LuaScene *made = cull_new_object(L, &CULL_SCENE, 0);
    cull_scene_init(&made->scene, &made->source.owner.memory, cull_chosen_simd(L), options.is_flat);
    source_open(&made->source, &made->scene.collection);
    made->convention = options.convention;
    check_memory(L, cull_scene_reserve(&made->scene, options.capacity));
    made->shard_count = cull_shards_for(options.capacity);
    cull_push_scene_values(L, made->shard_count);
    lua_setuservalue(L, -2);
    cull_ledger_settle(L, &made->source.owner.memory);
    return 1;
}

static int scene_clear(lua_State *L) {
    take_arguments(L, 1);
    cull_push_scene_values(L, self(L)->shard_count);
    CULL_SCENE.release(self(L));
    lua_setuservalue(L, 1);
    return return_self(L);
}

static int scene_touch_item(lua_State *L) {
    take_arguments(L, 2);
    Scene *scene = &self(L)->scene;
    scene_touch(scene, cull_read_placed_item(1, argument(L, 2, "item")));
    return return_self(L);
}

static int scene_has(lua_State *L) {
    take_arguments(L, 2);
    self(L);
    return return_boolean(L, cull_find_item(L, 1, 2) != NO_ID);
}

static int scene_length(lua_State *L) {
    push_integer(L, self(L)->scene.collection.count);
    return 1;
}

static int scene_items(lua_State *L) {
    self(L);
    take_arguments(L, 2);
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
    take_arguments(L, 3);
    Scene *scene = &self(L)->scene;
    uint32_t slot = cull_read_item(1, argument(L, 2, "item"));
    cull_scene_update(scene);
    return return_aabb(L, 3, collection_bounds(&scene->collection, slot));
}

static int scene_stats(lua_State *L) {
    take_arguments(L, 1);
    LuaScene *object = self(L);
    size_t held = cull_scene_held_bytes(&object->scene);
    lua_createtable(L, 0, 5);
    const Collection *collection = &object->scene.collection;
    cull_set_integer(L, "items", collection->count);
    cull_set_integer(L, "nodes", collection->index.branch_count);
    cull_set_integer(L, "bytes", (int64_t)(object->source.owner.memory.bytes + held));
    cull_set_integer(L, "nodes_visited", (int64_t)object->source.context.hits.work.nodes_visited);
    cull_set_integer(L, "boxes_tested", (int64_t)object->source.context.hits.work.boxes_tested);
    return 1;
}

static int scene_begin_frame(lua_State *L) {
    take_arguments(L, 1);
    check_memory(L, cull_scene_begin_frame(&self(L)->scene));
    return return_self(L);
}

static int scene_visible_this_frame(lua_State *L) {
    take_arguments(L, 2);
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
    {"add", cull_scene_method_add},
    {"add_group", cull_scene_method_add_group},
    {"add_occluder", cull_scene_method_add_occluder},
    {"remove", cull_scene_method_remove},
    {"remove_group", cull_scene_method_remove_group},
    {"members", cull_scene_method_members},
    {"clear", scene_clear},
    {"shrink", cull_scene_method_shrink},
    {"set", cull_scene_method_set},
    {"get", cull_scene_method_get},
    {"set_bounds", cull_scene_method_set_bounds},
    {"set_transform", cull_scene_method_set_transform},
    {"set_position", cull_scene_method_set_position},
    {"set_positions", cull_scene_method_set_positions},
    {"set_transforms", cull_scene_method_set_transforms},
    {"translate", cull_scene_method_translate},
    {"touch", scene_touch_item},
    {"has", scene_has},
    {"items", scene_items},
    {"world_bounds", scene_world_bounds},
    {"world_transform", cull_scene_method_world_transform},
    {"stats", scene_stats},
    {"begin_frame", scene_begin_frame},
    {"visible_this_frame", scene_visible_this_frame},
    {NULL, NULL},
};

const Api CULL_SCENE_API = {&CULL_SCENE,
                            .describe = describe,
                            .length = scene_length,
                            .constructors = CONSTRUCTORS,
                            .methods = METHODS,
                            .deferred = CULL_SCENE_QUERIES,
                            .options = {cull_scene_new_options, cull_item_options}};
