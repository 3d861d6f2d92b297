// A batch's culls and rays, and its indices as their items.
#include "binding/geometry/buffer.h"
#include "binding/instances/instances.h"
#include "binding/support/query.h"
#include "core/pipeline/draws.h"

static Collection *collection_of(void *object) {
    return &((LuaInstances *)object)->instances.collection;
}

uint32_t cull_read_instance(int instances, Argument index) {
    int64_t number = 0;
    if (!to_integer(index.L, index.index, &number) ||
        !collection_has(collection_of(lua_touserdata(index.L, instances)), (uint64_t)number - 1)) {
        cull_refuse(index,
                    "pass an index that instances:add returned, and that has not been removed");
    }
    return (uint32_t)(number - 1);
}

static void find_movers(int instances, Argument indices, IdList *slots) {
    const Collection *collection = collection_of(lua_touserdata(indices.L, instances));
    for (uint32_t i = 0; i < slots->count; i++) {
        if (!collection_has(collection, slots->at[i])) {
            cull_fail(indices.L,
                      "%s holds %lu, which is no instance; indices in a Buffer count from 0",
                      indices.name, (unsigned long)slots->at[i]);
        }
    }
}

static void push_index(lua_State *L, int instances, uint32_t slot) {
    (void)instances;
    push_integer(L, slot + 1);
}

const SourceType CULL_INSTANCES_SOURCE = {
    .type = &CULL_INSTANCES,
    .push_item = push_index,
    .read_mover = cull_read_instance,
    .find_movers = find_movers,
};

typedef struct {
    QueryCall query;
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
    return cull_continuation_return(L, &self->source.owner,
                                    cull_push_draws(L, survivors->count, &context->draws));
}

static int instances_cull(lua_State *L) {
    const LuaSource *self = cull_read_self(L, &CULL_INSTANCES);
    InstancesCall call;
    QueryOptions options;
    BatchCamera camera;
    take_arguments(L, 4);
    begin_query(&call.query, &CULL_INSTANCES_SOURCE, finish, sizeof call);
    cull_read_batch_camera(argument(L, 2, "camera"), &camera);
    call.buffer = cull_read_object(argument(L, 3, "buffer"), &CULL_BUFFER);
    cull_read_batch_query(argument(L, 4, "options"), BATCH_CULL, &camera, &options);
    if (options.query.sort == SORT_KEY) {
        cull_fail(L, "sort is \"key\"; instances have no sort_key and always come by geometry, so "
                     "use \"near\" or \"far\"");
    }
    call.wants_indices = options.wants_indices;
    call.query.filter = options.filter;
    if (call.query.filter) {
        cull_continuation_reserve(L);
    }
    check_open(L, self);
    cull_request_batch(L, &call.query.request, self->collection, &options.query, &camera);
    return cull_run_query(L, &call.query);
}

static int instances_raycast(lua_State *L) {
    return cull_raycast(L, &CULL_INSTANCES_SOURCE);
}

static int instances_raycast_all(lua_State *L) {
    return cull_raycast_all(L, &CULL_INSTANCES_SOURCE);
}

const luaL_Reg CULL_INSTANCES_QUERIES[] = {
    {"cull", instances_cull},
    {"raycast", instances_raycast},
    {"raycast_all", instances_raycast_all},
    {NULL, NULL},
};
