#include "binding/geometry/buffer.h"
#include "binding/geometry/frustum.h"
#include "binding/instances/instances.h"
#include "binding/support/ledger.h"
#include "binding/support/query.h"
#include "core/pipeline/draws.h"

typedef struct {
    LuaSource source;
    Cells cells;
    const LuaInstances *batch;
} LuaCells;

enum { CELLS_BATCH = DRAWS_VALUES + 1, CELLS_VALUES = CELLS_BATCH };

static LuaCells *self(lua_State *L) {
    LuaCells *object = cull_read_self(L, &CULL_CELLS);
    check_open(L, object->batch);
    if (object->batch->instances.version != object->cells.version) {
        cull_fail(L, "the instances have changed since these cells were made; call "
                     "instances:partition again");
    }
    return object;
}

static void fit_to_budget(Argument max_draws, const Frustums *camera, const Instances *instances,
                          Cells *cells) {
    cells->max_draws = (uint32_t)cull_read_integer(max_draws, 1, INT32_MAX);
    uint32_t fewest = cull_cells_fewest_draws(instances);
    if (cells->max_draws < fewest) {
        cull_refuse(max_draws, "allow at least %lu, one for each geometry", (unsigned long)fewest);
    }
    cells->cell_size = cull_cells_size_for(instances, camera, cells->max_draws);
}

int cull_instances_method_partition(lua_State *L) {
    enum { CELL_SIZE, MAX_DRAWS, CAMERA };
    static const char *const keys[] = {"cell_size", "max_draws", "camera", NULL};
    const LuaInstances *batch = cull_read_self(L, &CULL_INSTANCES);
    Options options = cull_read_options(argument(L, 2, "options"), keys, ALL_OPTIONS);
    bool has_budget = is_given(option(&options, MAX_DRAWS));
    if (has_budget == is_given(option(&options, CELL_SIZE)) ||
        (!has_budget && is_given(option(&options, CAMERA)))) {
        cull_fail(L, "options must be either {cell_size = n} or {max_draws = n, camera = frustum}");
    }
    Frustums camera;
    if (has_budget) {
        cull_read_camera(option(&options, CAMERA), &camera);
    }
    LuaCells *made = cull_new_object(L, &CULL_CELLS, CELLS_VALUES);
    cull_cells_init(&made->cells, &made->source.owner.memory, cull_chosen_simd(L));
    source_open(&made->source, &made->cells.collection);
    made->batch = batch;
    lua_pushvalue(L, 1);
    cull_set_value(L, lua_gettop(L) - 1, CELLS_BATCH);
    cull_draws_open(L);

    check_open(L, batch);
    if (has_budget) {
        fit_to_budget(option(&options, MAX_DRAWS), &camera, &batch->instances, &made->cells);
    } else {
        made->cells.cell_size = cull_read_size(option(&options, CELL_SIZE));
    }
    check_memory(L, cull_cells_build(&made->cells, &batch->instances));
    cull_ledger_settle(L, &made->source.owner.memory);
    return 1;
}

static int cells_write(lua_State *L) {
    const LuaCells *object = self(L);
    const Instances *instances = &object->batch->instances;
    const IdList *order = &object->cells.order;
    LuaBuffer *buffer = cull_read_object(argument(L, 2, "buffer"), &CULL_BUFFER);
    cull_instances_pack(instances, order,
                        cull_buffer_resize(L, buffer, order->count, record_bytes(instances)));
    push_integer(L, (int64_t)order->count);
    cull_ledger_settle(L, &buffer->owner.memory);
    return 1;
}

static int cells_cull(lua_State *L) {
    BatchCamera camera;
    Query query = QUERY_DEFAULTS;
    self(L);
    lua_settop(L, 3);
    cull_read_batch_camera(argument(L, 2, "camera"), &camera);
    if (!lua_isnil(L, 3)) {
        Options options = cull_read_options(argument(L, 3, "options"), CULL_QUERY_KEYS,
                                            OPTION(KEY_EYE) | OPTION(KEY_MEASURE));
        cull_read_batch_query(&options, &camera, &query);
    }

    LuaCells *object = self(L);
    Context *context = &object->source.context;
    Request request;
    uint32_t records = 0;
    query.sort = SORT_SLOT;
    cull_request_batch(L, &request, &object->cells.collection, &query, &camera);
    check_memory(L, cull_run(&request, context, NULL) == RUN_DONE &&
                        cull_draw_cells(&object->cells, context, &records));
    return cull_push_draws(L, records, &context->draws);
}

static int cells_cell_size(lua_State *L) {
    lua_pushnumber(L, self(L)->cells.cell_size);
    return 1;
}

static int describe(lua_State *L) {
    const Cells *cells = &((const LuaCells *)cull_read_self(L, &CULL_CELLS))->cells;
    lua_pushfstring(L, "Cells(%d of size %s)", (int)cells->cells.count,
                    cull_number_phrase(cells->cell_size).text);
    return 1;
}

static void release(void *object) {
    cull_cells_free(&((LuaCells *)object)->cells);
    source_free_working_memory(object);
}

static const luaL_Reg METHODS[] = {
    {"write", cells_write},
    {"cull", cells_cull},
    {"cell_size", cells_cell_size},
    {NULL, NULL},
};

const Type CULL_CELLS = {
    .name = "Cells",
    .size = sizeof(LuaCells),
    .release = release,
    .describe = describe,
    .methods = METHODS,
};
