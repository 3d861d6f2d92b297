// The tables in which a scene keeps its Lua values, and `scene:shrink`, which makes them anew.
#include "binding/scene/scene.h"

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

void cull_push_scene_values(lua_State *L, uint32_t shard_count) {
    lua_createtable(L, SCENE_VALUES, 0);
    make_tables(L, 1, DRAWS_VALUES);
    lua_createtable(L, (int)shard_count, 0);
    make_tables(L, 1, (int)shard_count);
    lua_rawseti(L, -2, SCENE_SLOTS);
    make_tables(L, SCENE_ITEMS, SCENE_VALUES);
}

// Copies the entries of some tables, from the list below the top to the one on top.
static void copy_tables(lua_State *L, int first, int last) {
    for (int table = first; table <= last; table++) {
        lua_rawgeti(L, -1, table);
        lua_rawgeti(L, -3, table);
        for (lua_pushnil(L); lua_next(L, -2);) {
            lua_pushvalue(L, -2);
            lua_insert(L, -2);
            lua_rawset(L, -5);
        }
        lua_pop(L, 2);
    }
}

// A Lua table never shrinks as its entries go. All the copies are filled before any takes an old
// table's place, so running out of memory changes nothing.
int cull_scene_method_shrink(lua_State *L) {
    enum { SELF = 1, NEW_VALUES, OLD_VALUES };
    LuaScene *self = cull_read_self(L, &CULL_SCENE);
    take_arguments(L, 1);
    cull_push_scene_values(L, self->shard_count);
    check_open(L, self);
    lua_getuservalue(L, SELF);
    lua_pushvalue(L, NEW_VALUES);
    copy_tables(L, SCENE_ITEMS, SCENE_VALUES);
    lua_rawgeti(L, OLD_VALUES, SCENE_SLOTS);
    lua_rawgeti(L, NEW_VALUES, SCENE_SLOTS);
    copy_tables(L, 1, (int)self->shard_count);

    source_free_working_memory(&self->source);
    cull_scene_shrink(&self->scene);
    lua_pushvalue(L, NEW_VALUES);
    lua_setuservalue(L, SELF);
    return return_self(L);
}
