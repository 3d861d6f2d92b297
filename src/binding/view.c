#include "binding/view.h"

#include "binding/frustum.h"
#include "binding/support/query.h"

static double read_hysteresis(Argument share) {
    return cull_read_number(share, 0, nextafter(1, 0),
                            "a share of the distance, from 0 to below 1");
}

static void apply_options(lua_State *L, int view, int table) {
    static const int callbacks[][2] = {
        {KEY_FILTER, VIEW_FILTER}, {KEY_ON_ENTER, VIEW_ON_ENTER}, {KEY_ON_LEAVE, VIEW_ON_LEAVE}};
    LuaView *object = lua_touserdata(L, view);
    Query query = object->view.query;
    Options options = cull_read_options(argument(L, table, "options"), CULL_QUERY_KEYS,
                                        OPTIONS_THROUGH(KEY_ON_LEAVE));
    cull_read_query(&options, &query);
    READ_OPTION(&options, KEY_MIN_SCREEN_SIZE, cull_read_margin, query.min_screen_size);
    READ_OPTION(&options, KEY_LOD_SCALE, cull_read_margin, query.lod_scale);
    READ_OPTION(&options, KEY_HYSTERESIS, read_hysteresis, query.hysteresis);
    cull_read_callback(option(&options, KEY_ON_ENTER));
    cull_read_callback(option(&options, KEY_ON_LEAVE));

    check_open(L, object);
    object->view.query = query;
    for (int i = 0; i < 3; i++) {
        Argument callback = option(&options, callbacks[i][0]);
        if (is_given(callback)) {
            lua_pushvalue(L, callback.index);
            cull_set_value(L, view, callbacks[i][1]);
        }
    }
}

static int view_new(lua_State *L) {
    lua_settop(L, 2);
    cull_read_object(argument(L, 1, "scene"), &CULL_SCENE);
    LuaView *made = cull_new_object(L, &CULL_VIEW, VIEW_VALUES);
    made->view.memory = &made->owner.memory;
    made->view.query = QUERY_DEFAULTS;
    lua_pushvalue(L, 1);
    cull_set_value(L, 3, VIEW_SCENE);
    lua_newtable(L);
    cull_set_value(L, 3, VIEW_LODS);
    lua_newtable(L);
    cull_set_value(L, 3, VIEW_MEMBERS);
    apply_options(L, 3, 2);
    lua_settop(L, 3);
    return 1;
}

static int view_set(lua_State *L) {
    cull_read_self(L, &CULL_VIEW);
    cull_require_options(argument(L, 2, "options"));
    apply_options(L, 1, 2);
    return return_self(L);
}

int cull_view_latest_camera(lua_State *L) {
    const View *view =
        &((const LuaView *)cull_read_object(argument(L, 1, "view"), &CULL_VIEW))->view;
    lua_newtable(L);
    for (int i = 0; i < view->camera.count; i++) {
        ((LuaFrustum *)cull_new_object(L, &CULL_FRUSTUM, 0))->frustum = view->frustums[i];
        lua_rawseti(L, -2, i + 1);
    }
    return view->camera.count > 0;
}

static int describe(lua_State *L) {
    const LuaView *object = cull_read_self(L, &CULL_VIEW);
    lua_pushfstring(L, "View(%d visible)", (int)object->view.slots.count);
    return 1;
}

static void release(void *object) {
    LuaView *self = object;
    cull_view_free(&self->view);
    ARRAY_FREE(&self->owner.memory, &self->written);
}

static const luaL_Reg CONSTRUCTORS[] = {{"new", view_new}, {NULL, NULL}};
static const luaL_Reg METHODS[] = {{"set", view_set}, {NULL, NULL}};

const Type CULL_VIEW = {
    .name = "View",
    .size = sizeof(LuaView),
    .release = release,
    .describe = describe,
    .constructors = CONSTRUCTORS,
    .methods = METHODS,
    .deferred = CULL_VIEW_CULLS,
};
