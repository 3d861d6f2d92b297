// The tables in which a scene keeps its Lua values, and `scene:shrink`, which gives their entries
// other slots.
#include "binding/support/list.h"
#include "binding/view/view.h"

static void push_weak_set(lua_State *L) {
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    cull_set_string(L, "__mode", "k");
    lua_setmetatable(L, -2);
}

uint32_t cull_shards_for(size_t capacity) {
    // Between two powers of two, since Lua rehashes a nearly full table again and again.
    enum { ITEMS_IN_SHARD = 1536, MAX_SHARDS = 512 };
    size_t wanted = capacity / ITEMS_IN_SHARD + 1;
    return wanted < MAX_SHARDS ? (uint32_t)wanted : MAX_SHARDS;
}

// Into the list on top.
static void make_tables(lua_State *L, int first, int last) {
    for (int table = first; table <= last; table++) {
        lua_newtable(L);
        lua_rawseti(L, -2, table);
    }
}

void cull_push_scene_values(lua_State *L, int scene, uint32_t shard_count) {
    lua_createtable(L, SCENE_VALUES, 0);
    lua_createtable(L, (int)shard_count, 0);
    make_tables(L, 1, (int)shard_count);
    lua_rawseti(L, -2, SCENE_SLOTS);
    make_tables(L, SCENE_ITEMS, SCENE_BATCHES);
    scene ? (void)cull_push_value(L, scene, SCENE_VIEWS) : push_weak_set(L);
    lua_rawseti(L, -2, SCENE_VIEWS);
}

void cull_enrol_view(lua_State *L, int scene, int view) {
    cull_push_value(L, scene, SCENE_VIEWS);
    lua_pushvalue(L, view);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

// The stack of a shrink. All new tables are filled before any takes an old one's place, so running
// out of memory changes nothing.
enum { SELF = 1, NEW_VALUES, VIEWS, SPARE_TABLES, NEW_MEMBERS, OLD_VALUES };

static size_t count_views(lua_State *L) {
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, VIEWS); lua_pop(L, 1)) {
        count++;
    }
    return count;
}

// One for each view. Making them can run a finalizer, and that can make a view.
static void make_spare_tables(lua_State *L) {
    for (size_t made = 0, wanted; made < (wanted = count_views(L));) {
        while (made < wanted) {
            lua_newtable(L);
            set_raw_element(L, SPARE_TABLES, ++made);
        }
    }
}

// From the table below the top to the one on top.
static void copy_entry(lua_State *L, uint32_t slot, uint32_t new_slot) {
    if (raw_element(L, -2, (size_t)slot + 1) == LUA_TNIL) {
        lua_pop(L, 1);
    } else {
        set_raw_element(L, -2, (size_t)new_slot + 1);
    }
}

static void copy_table(lua_State *L, const Scene *scene, int table, uint32_t flag) {
    lua_rawgeti(L, OLD_VALUES, table);
    lua_rawgeti(L, NEW_VALUES, table);
    for (uint32_t slot = 0, new_slot = 0; slot < scene->collection.generations.count; slot++) {
        if (collection_has(&scene->collection, slot) && scene_flag(scene, slot, flag)) {
            copy_entry(L, slot, new_slot);
        }
        new_slot += collection_has(&scene->collection, slot);
    }
    lua_pop(L, 2);
}

static void file_items(lua_State *L, uint32_t shard_count) {
    lua_rawgeti(L, NEW_VALUES, SCENE_SLOTS);
    lua_rawgeti(L, NEW_VALUES, SCENE_ITEMS);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        cull_push_shard(L, -4, shard_count, -1);
        lua_insert(L, -2);
        push_integer(L, (int64_t)lua_tointeger(L, -3) - 1);
        lua_rawset(L, -3);
    }
    lua_pop(L, 2);
}

// The items that have entered the view, as copy_entry copies them.
static void copy_members(lua_State *L, View *view) {
    const Collection *collection = view->latest.source;
    cull_view_forget_removed(view);
    for (uint32_t slot = 0, new_slot = 0; slot < view->latest.states.capacity; slot++) {
        if (view->latest.states.at[slot].announced_level) {
            copy_entry(L, slot, new_slot);
        }
        new_slot += collection_has(collection, slot);
    }
    for (size_t i = 0; i < view->leaving.count; i++) {
        if (view->leaving.at[i].is_gone) {
            copy_entry(L, view->leaving.at[i].slot, slot_of_gone(collection, i));
        }
    }
}

static void copy_views(lua_State *L) {
    size_t used = 0;
    for (lua_pushnil(L); lua_next(L, VIEWS); lua_settop(L, OLD_VALUES + 1)) {
        LuaView *object = lua_touserdata(L, OLD_VALUES + 1);
        if (!object->owner.header.closed && object->view.latest.source) {
            lua_pushvalue(L, OLD_VALUES + 1);
            cull_push_value(L, OLD_VALUES + 1, VIEW_MEMBERS);
            raw_element(L, SPARE_TABLES, ++used);
            copy_members(L, &object->view);
            lua_remove(L, -2);
            lua_rawset(L, NEW_MEMBERS);
        }
    }
}

static void renumber_views(lua_State *L, const IdList *new_slots) {
    for (lua_pushnil(L); lua_next(L, NEW_MEMBERS);) {
        cull_set_value(L, OLD_VALUES + 1, VIEW_MEMBERS);
        cull_view_renumber(&((LuaView *)lua_touserdata(L, -1))->view, new_slots);
    }
}

int cull_scene_method_shrink(lua_State *L) {
    LuaScene *self = cull_read_self(L, &CULL_SCENE);
    Scene *scene = &self->scene;
    lua_settop(L, SELF);
    cull_push_scene_values(L, SELF, self->shard_count);
    lua_newtable(L);
    lua_newtable(L);
    check_open(L, self);
    cull_push_value(L, SELF, SCENE_VIEWS);
    lua_insert(L, VIEWS);
    make_spare_tables(L);

    check_open(L, self);
    lua_getuservalue(L, SELF);
    copy_table(L, scene, SCENE_ITEMS, OBJECT_KEYLESS);
    copy_table(L, scene, SCENE_CALLBACKS, OBJECT_CALLBACK);
    copy_table(L, scene, SCENE_BATCHES, OBJECT_FOLLOWS);
    file_items(L, self->shard_count);
    copy_views(L);
    IdList new_slots = {0};
    check_memory(L, cull_scene_plan_shrink(scene, &new_slots));

    renumber_views(L, &new_slots);
    source_free_working_memory(&self->source);
    cull_scene_shrink(scene, &new_slots);
    ARRAY_FREE(scene->collection.memory, &new_slots);
    lua_pushvalue(L, NEW_VALUES);
    lua_setuservalue(L, SELF);
    return return_self(L);
}
