#include "binding/support/draws.h"

#include "binding/support/list.h"

void cull_draws_open(lua_State *L) {
    for (int position = 1; position <= DRAWS_VALUES; position++) {
        lua_newtable(L);
        cull_set_value(L, lua_gettop(L) - 1, position);
    }
}

int cull_push_draws(lua_State *L, size_t records, const Draws *draws) {
    cull_push_value(L, 1, DRAWS_SPARE);
    push_integer(L, (int64_t)records);
    cull_push_value(L, 1, DRAWS_SHOWN);
    int shown = lua_gettop(L);
    int spare = shown - 2;
    size_t written = 0;
    while (written < draws->count) { // read afresh, as making a table can run a finalizer
        Draw draw = draws->at[written++];
        if (raw_element(L, spare, written) == LUA_TNIL) {
            lua_pop(L, 1);
            lua_createtable(L, 0, 4);
            lua_pushvalue(L, -1);
            set_raw_element(L, spare, written);
        }
        if (draw.level) {
            cull_set_integer(L, "geometry", draw.geometry + 1);
            cull_set_integer(L, "lod", draw.level);
        }
        cull_set_integer(L, "first", draw.first);
        cull_set_integer(L, "count", draw.count);
        set_raw_element(L, shown, written);
    }
    cull_end_list(L, shown, written);
    return 2;
}
