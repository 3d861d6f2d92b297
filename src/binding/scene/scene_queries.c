// A scene's culls and queries.
#include "binding/geometry/bounds.h"
#include "binding/geometry/frustum.h"
#include "binding/scene/scene.h"
#include "binding/support/list.h"
#include "binding/support/vector.h"

typedef struct {
    QueryCall query;
    ItemsOut out;
    int out_distances; // or 0
} SceneCall;

static void write_distances(lua_State *L, int table, const Ranking *hits) {
    Filler filler = filler_of(L, table);
    for (size_t i = 0; i < hits->count; i++) {
        lua_pushnumber(L, number_of_rank(hits->at[i].rank));
        fill(filler, i);
    }
    cull_end_list(L, table, hits->count);
}

static int finish(lua_State *L, Call *call) {
    const SceneCall *asked = (const SceneCall *)call;
    LuaScene *self = lua_touserdata(L, 1);
    const IdList *list = &self->source.context.hits.lists[0];
    if (self->source.context.has_keys) {
        cull_write_keys(L, *list, asked->out);
    } else {
        cull_write_items(L, 1, list, asked->out);
    }
    if (request_is_cull(&asked->query.request) && asked->query.request.query.marks_visible) {
        cull_scene_mark_seen(&self->scene, list);
    }
    int results = cull_push_list(L, asked->out.index, list->count);
    if (asked->out_distances) {
        write_distances(L, asked->out_distances, &self->source.context.ranking);
        lua_pushvalue(L, asked->out_distances);
        results++;
    }
    return cull_continuation_return(L, &self->source.owner, results);
}

static const Collection *begin(lua_State *L, SceneCall *call, int most_arguments) {
    const LuaScene *self = cull_read_self(L, &CULL_SCENE);
    lua_settop(L, most_arguments);
    call->out_distances = 0;
    begin_query(&call->query, &CULL_SCENE_SOURCE, finish, sizeof *call);
    return &self->scene.collection;
}

// Reads `out` and `query`, after which no Lua code runs.
static Query read_rest(lua_State *L, int out, unsigned taker, SceneCall *call) {
    cull_refuse_own_options_in(argument(L, out, "out"), cull_query_options(), taker);
    call->out = cull_read_items_out(argument(L, out, "out"));
    return cull_read_source_query(argument(L, out + 1, "query"), taker, &call->query);
}

static int run(lua_State *L, SceneCall *call) {
    cull_check_request(L, &call->query.request);
    call->query.request.accepts_keys = true;
    return cull_run_query(L, &call->query);
}

static int scene_cull(lua_State *L) {
    SceneCall call;
    Frustums camera;
    const Collection *source = begin(L, &call, 4);
    call.query.frustums = cull_read_camera(argument(L, 2, "camera"), &camera);
    Query query = read_rest(L, 3, SCENE_CULL, &call);
    cull_request_camera(&call.query.request, source, &query, &camera);
    return run(L, &call);
}

static int scene_query_aabb(lua_State *L) {
    SceneCall call;
    const Collection *source = begin(L, &call, 4);
    Aabb box = read_aabb(argument(L, 2, "box"));
    Query query = read_rest(L, 3, SCENE_OVERLAP, &call);
    cull_request_box(&call.query.request, source, &query, &box);
    return run(L, &call);
}

static int scene_query_sphere(lua_State *L) {
    SceneCall call;
    const Collection *source = begin(L, &call, 4);
    Sphere sphere = read_sphere(argument(L, 2, "sphere"));
    Query query = read_rest(L, 3, SCENE_OVERLAP, &call);
    cull_request_sphere(&call.query.request, source, &query, &sphere);
    return run(L, &call);
}

static int scene_nearest(lua_State *L) {
    SceneCall call;
    const Collection *source = begin(L, &call, 8);
    Cursor cursor = {L, 2};
    Vec3 point = cull_next_point(&cursor, "point");
    int64_t count = cull_read_integer(argument(L, cursor.next, "count"), 0, INT32_MAX);
    call.out_distances = cursor.next + 3;
    cull_read_out_distances(L, call.out_distances, cursor.next + 1);
    Query query = read_rest(L, cursor.next + 1, SCENE_PROXIMITY, &call);
    cull_request_nearest(&call.query.request, source, &query, point, (uint32_t)count);
    return cull_run_query(L, &call.query);
}

static int finish_sight(lua_State *L, Call *call) {
    (void)call;
    const LuaSource *source = lua_touserdata(L, 1);
    const IdList *blockers = &source->context.hits.lists[0];
    lua_pushboolean(L, blockers->count == 0);
    if (blockers->count) {
        cull_push_item(L, 1, blockers->at[0]);
    }
    return cull_continuation_return(L, &source->owner, blockers->count ? 2 : 1);
}

static int scene_line_of_sight(lua_State *L) {
    SceneCall call;
    const Collection *source = begin(L, &call, 8);
    Cursor cursor = {L, 2};
    Vec3 from = cull_next_point(&cursor, "from");
    Vec3 to = cull_next_point(&cursor, "to");
    Query query =
        cull_read_source_query(argument(L, cursor.next, "query"), SCENE_SIGHT, &call.query);
    call.query.call.finish = finish_sight;
    cull_request_sight(&call.query.request, source, &query, from, to);
    return cull_run_query(L, &call.query);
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
    {"nearest", scene_nearest},
    {"line_of_sight", scene_line_of_sight},
    {"raycast", scene_raycast},
    {"raycast_all", scene_raycast_all},
    {NULL, NULL},
};
