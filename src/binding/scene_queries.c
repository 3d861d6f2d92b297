// A scene's culls and queries.
#include "binding/bounds.h"
#include "binding/frustum.h"
#include "binding/scene.h"
#include "binding/support/list.h"
#include "binding/support/query.h"

typedef struct {
    QueryCall query;
    ItemsOut out;
} SceneCall;

static int finish(lua_State *L, Call *call) {
    const SceneCall *asked = (const SceneCall *)call;
    LuaScene *self = lua_touserdata(L, 1);
    const IdList *list = &self->source.context.hits.lists[0];
    if (self->source.context.has_keys) {
        cull_write_keys(L, *list, asked->out);
    } else {
        cull_write_items(L, 1, list, asked->out);
    }
    if (request_is_cull(&asked->query.request)) {
        cull_scene_mark_seen(&self->scene, list);
    }
    return cull_continuation_return(L, &self->source.owner,
                                    cull_push_list(L, asked->out.index, list->count));
}

static const Collection *begin(lua_State *L, SceneCall *call) {
    const LuaScene *self = cull_read_self(L, &CULL_SCENE);
    lua_settop(L, 4);
    begin_query(&call->query, &CULL_SCENE_SOURCE, finish, sizeof *call);
    return &self->scene.collection;
}

// Reads `out` and `query`, after which no Lua code runs.
static Query read_rest(lua_State *L, SceneCall *call) {
    Query query;
    call->out = cull_read_items_out(argument(L, 3, "out"));
    call->query.filter =
        cull_read_query_table(argument(L, 4, "query"), OPTIONS_THROUGH(KEY_EYE), &query);
    const LuaScene *self = lua_touserdata(L, 1);
    if (call->query.filter || self->scene.callback_count) {
        cull_continuation_reserve(L);
    }
    check_open(L, self);
    return query;
}

static int run(lua_State *L, SceneCall *call) {
    call->query.request.accepts_keys = true;
    return cull_run_query(L, &call->query);
}

static int scene_cull(lua_State *L) {
    SceneCall call;
    Frustums camera;
    const Collection *source = begin(L, &call);
    call.query.frustums = cull_read_camera(argument(L, 2, "camera"), &camera);
    Query query = read_rest(L, &call);
    cull_request_camera(&call.query.request, source, &query, &camera);
    cull_check_camera(L, &call.query.request);
    return run(L, &call);
}

static int scene_query_aabb(lua_State *L) {
    SceneCall call;
    const Collection *source = begin(L, &call);
    Aabb box = read_aabb(argument(L, 2, "box"));
    Query query = read_rest(L, &call);
    cull_request_box(&call.query.request, source, &query, &box);
    return run(L, &call);
}

static int scene_query_sphere(lua_State *L) {
    SceneCall call;
    const Collection *source = begin(L, &call);
    Sphere sphere = read_sphere(argument(L, 2, "sphere"));
    Query query = read_rest(L, &call);
    cull_request_sphere(&call.query.request, source, &query, &sphere);
    return run(L, &call);
}

static int scene_raycast(lua_State *L) {
    return cull_raycast(L, &CULL_SCENE_SOURCE);
}

static int scene_raycast_all(lua_State *L) {
    return cull_raycast_all(L, &CULL_SCENE_SOURCE);
}

const luaL_Reg CULL_SCENE_QUERIES[] = {
    {"cull", scene_cull},
    {"query_aabb", scene_query_aabb},
    {"query_sphere", scene_query_sphere},
    {"raycast", scene_raycast},
    {"raycast_all", scene_raycast_all},
    {NULL, NULL},
};
