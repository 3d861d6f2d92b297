// A scene's culls and queries.
#include "binding/geometry/bounds.h"
#include "binding/geometry/frustum.h"
#include "binding/scene/scene.h"
#include "binding/support/list.h"
#include "binding/support/vector.h"

typedef struct {
    CullCall base;
    ItemsOut out;
} SceneCall;

static int push_items(lua_State *L, const IdList *list, bool has_keys, ItemsOut out) {
    has_keys ? cull_write_keys(L, *list, out) : cull_write_items(L, 1, list, out);
    return cull_push_list(L, out.index, list->count);
}

static int finish_cull(lua_State *L, Call *call) {
    const SceneCall *cull = (const SceneCall *)call;
    LuaScene *self = lua_touserdata(L, 1);
    const Context *context = &self->source.context;
    int results = push_items(L, &context->hits.lists[0], context->has_keys, cull->out);
    if (cull->base.request.query.marks_visible) {
        cull_scene_mark_seen(&self->scene, &context->hits.lists[0]);
    }
    return cull_continuation_return(L, results);
}

static int scene_cull(lua_State *L) {
    const LuaScene *self = cull_read_self(L, &CULL_SCENE);
    SceneCall call;
    Frustums camera;
    take_arguments(L, 4);
    begin_cull(&call.base, &CULL_SCENE_SOURCE, finish_cull, sizeof call);
    call.base.frustums = cull_read_camera(argument(L, 2, "camera"), &camera);
    call.out = cull_read_items_out(argument(L, 3, "out"));
    Query query = cull_read_source_query(argument(L, 4, "query"), SCENE_CULL, &call.base);
    cull_request_camera(&call.base.request, &self->scene.collection, &query, &camera);
    cull_check_request(L, &call.base.request);
    call.base.request.accepts_keys = true;
    return cull_run_call(L, &call.base);
}

static int finish_lookup(lua_State *L, Call *call) {
    const LookupCall *asked = (const LookupCall *)call;
    const LuaSource *source = lua_touserdata(L, 1);
    const Collector *found = &source->collector;
    int results = push_items(L, &found->hits.lists[0], found->has_keys,
                             (ItemsOut){asked->out, asked->buffer});
    if (asked->out_distances) {
        cull_push_distances(L, asked->out_distances, found);
    }
    return cull_continuation_return(L, results + (asked->out_distances != 0));
}

static Cursor begin_lookup(lua_State *L, LookupCall *call, ProbeKind kind) {
    cull_read_self(L, &CULL_SCENE);
    call->lookup.probe.kind = kind;
    call->out_distances = 0;
    return (Cursor){L, 2};
}

// Reads `out` and `query`, after which no Lua code runs.
static void read_rest(lua_State *L, int out, unsigned taker, LookupCall *call) {
    const ItemsOut items = cull_read_items_out(argument(L, out, "out"));
    call->out = items.index;
    call->buffer = items.buffer;
    cull_read_lookup(argument(L, out + 1, "query"), taker, &CULL_SCENE_SOURCE, call);
}

static int scene_query_aabb(lua_State *L) {
    take_arguments(L, 4);
    LookupCall call;
    begin_lookup(L, &call, PROBE_BOX);
    call.lookup.probe.box = read_aabb(argument(L, 2, "box"));
    read_rest(L, 3, SCENE_OVERLAP, &call);
    return cull_run_lookup(L, &call, finish_lookup);
}

static int scene_query_sphere(lua_State *L) {
    take_arguments(L, 4);
    LookupCall call;
    begin_lookup(L, &call, PROBE_SPHERE);
    call.lookup.probe.sphere = read_sphere(argument(L, 2, "sphere"));
    read_rest(L, 3, SCENE_OVERLAP, &call);
    return cull_run_lookup(L, &call, finish_lookup);
}

static int scene_nearest(lua_State *L) {
    LookupCall call;
    Cursor cursor = begin_lookup(L, &call, PROBE_POINT);
    call.lookup.probe.ray.origin = cull_next_point(&cursor, "point");
    take_arguments(L, cursor.next + 3);
    uint32_t count = (uint32_t)cull_read_integer(argument(L, cursor.next, "count"), 0, INT32_MAX);
    call.out_distances = cursor.next + 3;
    cull_read_out_distances(L, call.out_distances, cursor.next + 1);
    read_rest(L, cursor.next + 1, SCENE_PROXIMITY, &call);
    call.lookup.max_count = count < call.lookup.max_count ? count : call.lookup.max_count;
    return cull_run_lookup(L, &call, finish_lookup);
}

static int finish_sight(lua_State *L, Call *call) {
    (void)call;
    const LuaSource *source = lua_touserdata(L, 1);
    const IdList *blockers = &source->collector.hits.lists[0];
    lua_pushboolean(L, blockers->count == 0);
    if (blockers->count) {
        cull_push_item(L, 1, blockers->at[0]);
    }
    return cull_continuation_return(L, blockers->count ? 2 : 1);
}

static int scene_line_of_sight(lua_State *L) {
    LookupCall call;
    Cursor cursor = begin_lookup(L, &call, PROBE_SIGHT);
    Vec3 from = cull_next_point(&cursor, "from");
    call.lookup.probe = cull_probe_of_sight(from, cull_next_point(&cursor, "to"));
    take_arguments(L, cursor.next);
    cull_read_lookup(argument(L, cursor.next, "query"), SCENE_SIGHT, &CULL_SCENE_SOURCE, &call);
    call.lookup.max_count = 1;
    return cull_run_lookup(L, &call, finish_sight);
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
