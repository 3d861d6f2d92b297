#include "binding/geometry/buffer.h"
#include "binding/geometry/frustum.h"
#include "binding/instances/instances.h"
#include "binding/support/ledger.h"
#include "binding/support/query.h"
#include "core/pipeline/draws.h"

typedef struct {
    LuaSource source;
    Cells cells;
    LuaInstances *batch;
} LuaCells;

extern const Type CULL_CELLS;

enum { CELLS_BATCH = DRAWS_VALUES + 1, CELLS_VALUES = CELLS_BATCH };

static LuaCells *self(lua_State *L) {
    LuaCells *object = cull_read_self(L, &CULL_CELLS);
    check_open(L, object->batch);
    cull_instances_update(&object->batch->instances);
    if (object->batch->instances.version != object->cells.version) {
        cull_fail(L, "the instances have changed since these cells were made; call "
                     "instances:partition again");
    }
    return object;
}

typedef struct {
    double cell_size;
    uint32_t max_draws;
    int camera;
} PartitionOptions;

#define PARTITION_OPTIONS(ROW)                                                                     \
    ROW("cell_size", cell_size, 0, ANY_CALL, AS_NUMBER(SIZE_RANGE))                                \
    ROW("max_draws", max_draws, 0, ANY_CALL, AS_INTEGER(1, INT32_MAX))                             \
    ROW("camera", camera, 0, ANY_CALL, AS_VALUE)

DEFINE_OPTIONS(cull_partition_options, PartitionOptions, PARTITION_OPTIONS)

static void fit_to_budget(lua_State *L, uint32_t max_draws, const Frustums *camera,
                          const Instances *instances, Cells *cells) {
    uint32_t fewest = cull_cells_fewest_draws(instances);
    if (max_draws < fewest) {
        cull_fail(L, "max_draws is %lu; allow at least %lu, one for each geometry",
                  (unsigned long)max_draws, (unsigned long)fewest);
    }
    cells->max_draws = max_draws;
    cells->cell_size = cull_cells_size_for(instances, camera, max_draws);
}

static int instances_partition(lua_State *L) {
    take_arguments(L, 2);
    LuaInstances *batch = cull_read_self(L, &CULL_INSTANCES);
    PartitionOptions options;
    cull_partition_options_defaults(&options, ANY_CALL);
    cull_overlay_options(argument(L, 2, "options"), cull_partition_options(), ANY_CALL, &options);
    bool has_budget = options.max_draws > 0;
    if (has_budget == (options.cell_size > 0) || (!has_budget && options.camera)) {
        cull_fail(L, "options must be either {cell_size = n} or {max_draws = n, camera = frustum}");
    }
    Frustums camera;
    if (has_budget) {
        cull_read_camera(value_of(L, options.camera, "camera"), &camera);
    }
    LuaCells *made = cull_new_object(L, &CULL_CELLS, CELLS_VALUES);
    cull_cells_init(&made->cells, &made->source.owner.memory, cull_chosen_simd(L));
    source_open(&made->source, &made->cells.collection);
    made->batch = batch;
    lua_pushvalue(L, 1);
    cull_set_value(L, lua_gettop(L) - 1, CELLS_BATCH);
    cull_draws_open(L);

    check_open(L, batch);
    cull_instances_update(&batch->instances);
    if (has_budget) {
        fit_to_budget(L, options.max_draws, &camera, &batch->instances, &made->cells);
    } else {
        made->cells.cell_size = options.cell_size;
    }
    check_memory(L, cull_cells_build(&made->cells, &batch->instances));
    cull_ledger_settle(L, &made->source.owner.memory);
    return 1;
}

static int cells_write(lua_State *L) {
    take_arguments(L, 2);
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
    QueryOptions options;
    self(L);
    take_arguments(L, 3);
    cull_read_batch_camera(argument(L, 2, "camera"), &camera);
    cull_read_batch_query(argument(L, 3, "options"), CELLS_CULL, &camera, &options);

    LuaCells *object = self(L);
    Context *context = &object->source.context;
    Request request;
    uint32_t records = 0;
    options.query.sort = SORT_SLOT;
    cull_request_batch(L, &request, &object->cells.collection, &options.query, &camera);
    check_memory(L, cull_run(&request, context, NULL) == RUN_DONE &&
                        cull_draw_cells(&object->cells, context, &records));
    return cull_push_draws(L, records, &context->draws);
}

static int cells_cell_size(lua_State *L) {
    take_arguments(L, 1);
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

const Type CULL_CELLS = {.name = "Cells", .size = sizeof(LuaCells), .release = release};
const Api CULL_CELLS_API = {&CULL_CELLS, .describe = describe, .methods = METHODS};

static const luaL_Reg PARTITION[] = {{"partition", instances_partition}, {NULL, NULL}};
const Api CULL_INSTANCES_PARTITION = {&CULL_INSTANCES, .methods = PARTITION,
                                      .options = {cull_partition_options}};
