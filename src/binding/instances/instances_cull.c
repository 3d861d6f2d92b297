// A batch's culls, explanations and rays.
#include "binding/geometry/buffer.h"
#include "binding/instances/instances.h"
#include "binding/scene/explanation.h"
#include "binding/support/query.h"
#include "binding/view/view.h"
#include "core/pipeline/draws.h"

typedef struct {
    CullCall base;
    LuaBuffer *buffer;
    bool wants_indices;
} InstancesCall;

static int finish(lua_State *L, Call *call) {
    const InstancesCall *cull = (const InstancesCall *)call;
    LuaInstances *self = lua_touserdata(L, 1);
    const Instances *instances = &self->instances;
    Context *context = &self->source.context;
    const IdList *survivors = &context->hits.lists[0];
    check_memory(L, cull_draw_instances(instances, context));
    if (cull->wants_indices) {
        cull_buffer_write_ids(L, cull->buffer, survivors->at, survivors->count);
    } else {
        cull_instances_pack(
            instances, survivors,
            cull_buffer_resize(L, cull->buffer, survivors->count, record_bytes(instances)));
    }
    return cull_continuation_return(L, cull_push_draws(L, survivors->count, &context->draws));
}

static int instances_cull(lua_State *L) {
    const LuaSource *self = cull_read_self(L, &CULL_INSTANCES);
    InstancesCall call;
    QueryOptions options;
    BatchCamera camera;
    take_arguments(L, 4);
    begin_cull(&call.base, &CULL_INSTANCES_SOURCE, finish, sizeof call);
    cull_read_batch_camera(argument(L, 2, "camera"), &camera);
    call.buffer = cull_read_object(argument(L, 3, "buffer"), &CULL_BUFFER);
    cull_read_batch_query(argument(L, 4, "options"), BATCH_CULL, &camera, &options);
    if (options.query.sort == SORT_KEY) {
        cull_fail(L, "sort is \"key\"; instances have no sort_key and always come by geometry, so "
                     "use \"near\" or \"far\"");
    }
    call.wants_indices = options.wants_indices;
    call.base.filter = options.filter;
    if (call.base.filter) {
        cull_continuation_reserve(L);
    }
    check_open(L, self);
    cull_request_batch(L, &call.base.request, self->collection, &options.query, &camera);
    return cull_run_call(L, &call.base);
}

static int instances_explain(lua_State *L) {
    const LuaSource *self = cull_read_self(L, &CULL_INSTANCES);
    take_arguments(L, 3);
    ExplainCall call;
    BatchCamera camera;
    cull_begin_explanation(&call);
    call.base.kind = &CULL_INSTANCES_SOURCE;
    cull_read_batch_camera(argument(L, 3, "camera"), &camera);
    cull_continuation_reserve(L);
    check_open(L, self);
    cull_request_batch(L, &call.base.request, self->collection, &QUERY_DEFAULTS, &camera);
    if (camera.view) {
        cull_push_value(L, camera.view, VIEW_SCENE);
        call.scene = lua_gettop(L);
        source_bring_up_to_date(lua_touserdata(L, call.scene));
    }
    return cull_explain_slot(L, &call, 0, cull_read_instance(1, argument(L, 2, "index")));
}

static int instances_raycast(lua_State *L) {
    return cull_raycast(L, &CULL_INSTANCES_SOURCE);
}

static int instances_raycast_all(lua_State *L) {
    return cull_raycast_all(L, &CULL_INSTANCES_SOURCE);
}

static const luaL_Reg DEFERRED[] = {
    {"cull", instances_cull},
    {"explain", instances_explain},
    {"raycast", instances_raycast},
    {"raycast_all", instances_raycast_all},
    {NULL, NULL},
};

const Api CULL_INSTANCES_QUERIES = {&CULL_INSTANCES, .deferred = DEFERRED};
