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

static int return_explanation(lua_State *L, Call *call) {
    const Explanation why = ((const ExplainCall *)call)->why;
    if (why.reason == REASON_OCCLUDED && why.occluder != NO_ID) {
        cull_push_item(L, ((const ExplainCall *)call)->scene, why.occluder);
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
    return cull_continuation_return(L, 1);
}

static int ask_and_explain(lua_State *L, Continuation *continuation) {
    ExplainCall *call = (ExplainCall *)&continuation->call;
    int pushed = cull_ask_next(L, continuation, &(LuaSource *){NULL});
    if (!pushed) {
        call->why = cull_explain_end(&call->base.request, call->list, &continuation->questions);
    }
    return pushed;
}

void cull_begin_explanation(ExplainCall *call) {
    _Static_assert(sizeof *call <= MAX_CALL_BYTES, "a continuation must hold it");
    begin_cull(&call->base, &CULL_SCENE_SOURCE, return_explanation, sizeof *call);
}

int cull_run_explanation(lua_State *L, ExplainCall *call, int list, Argument item) {
    call->scene = call->base.source;
    return cull_explain_slot(L, call, list, cull_read_item(call->scene, item));
}

int cull_explain_slot(lua_State *L, ExplainCall *call, int list, uint32_t slot) {
    CullCall *query = &call->base;
    call->list = list;
    query->request.has_filter = query->filter != 0;
    source_bring_up_to_date(lua_touserdata(L, query->source));
    check_memory(
        L, cull_explain_begin(&query->request, list, slot, &cull_continuation_peek(L)->questions));
    return cull_continuation_start(L, cull_continuation_take(L, &query->call), ask_and_explain);
}

int cull_explain_plain_cull(lua_State *L) {
    const LuaScene *self = cull_read_self(L, &CULL_SCENE);
    lua_settop(L, 4);
    ExplainCall call;
    Frustums camera;
    cull_begin_explanation(&call);
    call.base.frustums = cull_read_camera(argument(L, 2, "camera"), &camera);
    Query query = cull_read_source_query(argument(L, 4, "query"), SCENE_CULL, &call.base);
    cull_continuation_reserve(L);
    check_open(L, self);
    cull_request_camera(&call.base.request, &self->scene.collection, &query, &camera);
    return cull_run_explanation(L, &call, 0, argument(L, 3, "item"));
}
