#include "binding/support/ephemeron.h"

#if LUA_VERSION_NUM == 501

// The owner refers to the table weakly, and a keeper that nothing refers to holds it. So each
// collection first finds what is unreachable without the table. Then it revives the keeper, and the
// table with it, for a finalizer that hands the table to a new keeper.
typedef struct {
    const Header *owner, *other; // which the table holds
} Keeper;

// Pops its table and then its metatable.
static void drop_keeper(lua_State *L, Keeper keeper) {
    *(Keeper *)lua_newuserdata(L, sizeof keeper) = keeper;
    lua_insert(L, -3);
    lua_setuservalue(L, -3);
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
}

static int hand_over(lua_State *L) {
    const Keeper *keeper = lua_touserdata(L, 1);
    if (!keeper->owner->closed && !keeper->other->closed) {
        lua_getmetatable(L, 1);
        lua_getuservalue(L, 1);
        drop_keeper(L, *keeper);
    }
    return 0;
}

static void add_key(lua_State *L, int table, int key) {
    lua_pushvalue(L, key);
    lua_pushboolean(L, true);
    lua_rawset(L, table);
}

void cull_hold_ephemerally(lua_State *L, int owner, int other) {
    int table = lua_gettop(L);
    add_key(L, table, owner);
    add_key(L, table, other);
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, hand_over);
    lua_setfield(L, -2, "__gc");
    lua_pushvalue(L, table);
    drop_keeper(L, (Keeper){lua_touserdata(L, owner), lua_touserdata(L, other)});
    cull_push_weak_table(L, "v");
    lua_setuservalue(L, owner);
    cull_set_value(L, owner, 1);
}

#else

void cull_hold_ephemerally(lua_State *L, int owner, int other) {
    (void)other;
    cull_set_value(L, owner, 1);
}

#endif
