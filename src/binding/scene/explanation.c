#include "binding/scene/explanation.h"

#include "binding/geometry/frustum.h"
#include "binding/scene/scene.h"
#include "binding/support/list.h"

static const char *const REASONS[] = {
    [REASON_VISIBLE] = "visible",
    [REASON_HIDDEN] = "hidden",
    [REASON_LAYERS] = "layers",
    [REASON_FRUSTUM] = "frustum",
    [REASON_CALLBACK] = "callback",
    [REASON_DISTANCE] = "distance",
    [REASON_SCREEN_SIZE] = "screen_size",
    [REASON_FILTER] = "filter",
    [REASON_NO_SHADOW] = "no_shadow",
    [REASON_CASCADE_MASK] = "cascade_mask",
    [REASON_GROUP] = "group",
    [REASON_PROXY] = "proxy",
    [REASON_POLICY] = "policy",
    [REASON_OCCLUDED] = "occluded",
    [REASON_RECEIVERS] = "receivers",
    [REASON_BUDGET] = "budget",
};

int cull_return_explanation(lua_State *L, Call *call) {
    const QueryCall *query = (const QueryCall *)call;
    const LuaSource *source = lua_touserdata(L, query->source);
    const Explanation why = cull_explain(&query->request, &source->context);
    if (why.reason == REASON_OCCLUDED) {
        query->kind->push_item(L, query->source, why.occluder);
    } else {
        lua_pushnil(L);
    }
    lua_createtable(L, 0, 4);
    lua_insert(L, -2);
    lua_setfield(L, -2, "occluder");
    cull_set_boolean(L, "visible", why.reason == REASON_VISIBLE);
    cull_set_string(L, "reason", REASONS[why.reason]);
    if (why.reason == REASON_FRUSTUM) {
        cull_set_number(L, "margin", why.margin);
    }
    if (why.reason == REASON_FRUSTUM && why.plane >= 0) {
        cull_set_string(L, "plane",
                        why.plane_name ? why.plane_name
                                       : cull_phrase("plane %d", why.plane + 1).text);
    }
    lua_rawgeti(L, SHARED, SHARED_EXPLANATION);
    lua_setmetatable(L, -2);
    return cull_continuation_return(L, lua_touserdata(L, 1), 1);
}

int cull_explain_plain_cull(lua_State *L) {
    const LuaScene *self = cull_read_self(L, &CULL_SCENE);
    lua_settop(L, 4);
    QueryCall call;
    Frustums camera;
    begin_query(&call, &CULL_SCENE_SOURCE, cull_return_explanation, sizeof call);
    call.frustums = cull_read_camera(argument(L, 2, "camera"), &camera);
    Query query = cull_read_source_query(argument(L, 4, "query"), SCENE_CULL, &call);
    cull_request_camera(&call.request, &self->scene.collection, &query, &camera);
    call.request.only = cull_read_item(1, argument(L, 3, "item"));
    return cull_run_query(L, &call);
}
