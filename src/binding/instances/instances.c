#include "binding/instances/instances.h"

#include "binding/geometry/bounds.h"
#include "binding/geometry/mesh.h"
#include "binding/support/ledger.h"
#include "binding/support/list.h"
#include "binding/support/lod.h"

static LuaInstances *self(lua_State *L) {
    return cull_read_self(L, &CULL_INSTANCES);
}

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

static uint32_t read_slot(lua_State *L) {
    self(L);
    return cull_read_instance(1, argument(L, 2, "index"));
}

static void add_geometry(Argument bounds, const char *wanted, Instances *instances) {
    Mesh *mesh = NULL;
    Shape shape = cull_read_bounds(bounds, wanted, &mesh);
    instances->geometries.at[instances->geometries.count++] = shape;
    instances->meshes.at[instances->meshes.count++] = cull_mesh_retain(mesh);
}

static void read_geometries(Argument bounds, Instances *instances) {
    lua_State *L = bounds.L;
    bool is_array = lua_istable(L, bounds.index);
    uint32_t count = is_array ? cull_read_array(bounds, 1, MAX_GEOMETRIES, "bounds") : 1;
    check_memory(L, ARRAY_RESERVE(instances->collection.memory, &instances->geometries, count));
    check_memory(L, ARRAY_RESERVE(instances->collection.memory, &instances->meshes, count));
    if (!is_array) {
        add_geometry(bounds, "an Aabb or a Sphere, or an array of them; a Mesh will do too",
                     instances);
    }
    for (uint32_t i = 0; is_array && i < count; i++) {
        add_geometry(push_element(bounds, i + 1), "an Aabb or a Sphere, or a Mesh", instances);
        lua_pop(L, 1);
    }
}

typedef struct {
    Convention convention;
    double margin;
    int transform; // on the stack, until the convention is known
    uint32_t extra, capacity;
    Lod lod;
} BatchOptions;

enum { MAKING_BATCH = 1 << 0, SAVING_BATCH = 1 << 1 };

#define BATCH_OPTIONS(ROW)                                                                         \
    ROW("convention", convention, CULL_OPENGL, MAKING_BATCH, AS(CULL_AS_CONVENTION))               \
    ROW("margin", margin, 0, ANY_CALL, AS_NUMBER(MARGIN_RANGE))                                    \
    ROW("transform", transform, 0, MAKING_BATCH, AS_VALUE)                                         \
    ROW("extra", extra, 0, ANY_CALL, AS_INTEGER(0, MAX_EXTRA))                                     \
    ROW("capacity", capacity, 0, MAKING_BATCH, AS_INTEGER(0, MAX_OBJECTS))                         \
    LOD_OPTIONS(ROW, lod, ANY_CALL)

DEFINE_OPTIONS(cull_batch_options, BatchOptions, BATCH_OPTIONS)

void cull_push_batch_options(lua_State *L, const LuaInstances *object) {
    const Instances *instances = &object->instances;
    BatchOptions options = {.margin = instances->margin, .extra = instances->extra};
    options.lod = collection_lod(&instances->collection, instances->collection.common_lod);
    cull_push_options(L, cull_batch_options(), SAVING_BATCH, &options);
}

static int instances_new(lua_State *L) {
    take_arguments(L, 2);
    BatchOptions options;
    cull_batch_options_defaults(&options, ANY_CALL);
    cull_overlay_options(argument(L, 2, "options"), cull_batch_options(), ANY_CALL, &options);
    LuaInstances *made = cull_new_object(L, &CULL_INSTANCES, DRAWS_VALUES);
    Instances *instances = &made->instances;
    cull_instances_init(instances, &made->source.owner.memory, cull_chosen_simd(L));
    source_open(&made->source, &instances->collection);
    cull_draws_open(L);
    read_geometries(argument(L, 1, "bounds"), instances);
    made->convention = options.convention;
    instances->margin = options.margin;
    instances->extra = options.extra;
    check_memory(L, cull_instances_reserve(instances, options.capacity));
    check_memory(L, cull_collection_set_common_lod(&instances->collection, &options.lod));
    if (options.transform) {
        Mat4 batch =
            cull_read_transform(argument(L, options.transform, "transform"), &made->convention);
        cull_instances_set_batch(instances, &batch);
    }
    cull_ledger_settle(L, &made->source.owner.memory);
    return 1;
}

typedef struct {
    const Instances *batch;
    Traits traits;
    const float *data; // `values`, or NULL if none were given
    float values[MAX_EXTRA];
} InstanceEdit;

static void read_geometry(Argument number, const Option *option, void *fields) {
    (void)option;
    InstanceEdit *edit = fields;
    edit->traits.geometry =
        (uint16_t)(cull_read_integer(number, 1, (int64_t)edit->batch->geometries.count) - 1);
}

static bool push_geometry(lua_State *L, const Option *option, const void *fields) {
    (void)option;
    push_integer(L, ((const InstanceEdit *)fields)->traits.geometry + 1);
    return true;
}

static void read_data(Argument data, const Option *option, void *fields) {
    (void)option;
    InstanceEdit *edit = fields;
    uint32_t count = edit->batch->extra;
    cull_read_array(data, count, count, "numbers, as the option extra says");
    for (uint32_t i = 0; i < count; i++) {
        edit->values[i] = (float)cull_read_number(push_element(data, i + 1), -FLT_MAX, FLT_MAX,
                                                  "a finite float32 number");
        lua_pop(data.L, 1);
    }
    edit->data = edit->values;
}

static bool push_data(lua_State *L, const Option *option, const void *fields) {
    (void)option;
    const InstanceEdit *edit = fields;
    lua_newtable(L);
    for (uint32_t i = 0; i < edit->batch->extra; i++) {
        lua_pushnumber(L, edit->values[i]);
        set_raw_element(L, -2, i + 1);
    }
    return true;
}

static const OptionType GEOMETRY = {read_geometry, push_geometry, false};
static const OptionType DATA = {read_data, push_data, false};

#define INSTANCE_OPTIONS(ROW)                                                                      \
    ROW("geometry", traits.geometry, 0, ANY_CALL, AS(GEOMETRY))                                    \
    ROW("data", data, NULL, ANY_CALL, AS(DATA))                                                    \
    ROW("visible", traits.visible, true, ANY_CALL, AS_BOOLEAN)

DEFINE_OPTIONS(cull_instance_options, InstanceEdit, INSTANCE_OPTIONS)

// `slot` is NO_ID for an instance being added.
static void read_edit(Argument table, const Instances *instances, uint32_t slot,
                      InstanceEdit *edit) {
    edit->batch = instances;
    edit->traits = (Traits){0};
    cull_instance_options_defaults(edit, ANY_CALL);
    if (slot != NO_ID) {
        edit->traits = instances->traits.at[slot];
    }
    cull_overlay_options(table, cull_instance_options(), ANY_CALL, edit);
}

static int instances_add(lua_State *L) {
    take_arguments(L, 3);
    LuaInstances *object = self(L);
    Instances *instances = &object->instances;
    Mat4 transform = cull_read_transform(argument(L, 2, "matrix"), &object->convention);
    InstanceEdit edit;
    read_edit(argument(L, 3, "options"), instances, NO_ID, &edit);
    check_open(L, object);
    if (instances->collection.count == MAX_OBJECTS) {
        cull_fail(L, "the batch has %lu instances, which is the limit; use a second one",
                  (unsigned long)MAX_OBJECTS);
    }
    uint32_t slot = 0;
    check_memory(L, cull_instances_add(instances, &transform, edit.traits, edit.data, &slot));
    cull_ledger_settle(L, &object->source.owner.memory);
    push_integer(L, slot + 1);
    return 1;
}

static int instances_set(lua_State *L) {
    take_arguments(L, 3);
    Instances *instances = &self(L)->instances;
    uint32_t slot = read_slot(L);
    InstanceEdit edit;
    read_edit(cull_require_options(argument(L, 3, "options")), instances, slot, &edit);
    cull_instances_set(instances, read_slot(L), edit.traits, edit.data);
    return return_self(L);
}

static int instances_get(lua_State *L) {
    take_arguments(L, 2);
    const LuaInstances *object = self(L);
    const Instances *instances = &object->instances;
    uint32_t slot = read_slot(L);
    InstanceEdit shown = {.batch = instances, .traits = instances->traits.at[slot]};
    const float *record = record_of(instances, slot);
    Mat4 transform;
    for (uint32_t i = 0; i < MATRIX_FLOATS; i++) {
        transform.at[i] = record[i];
    }
    memcpy(shown.values, record + MATRIX_FLOATS, instances->extra * sizeof *record);
    cull_push_options(L, cull_instance_options(), ANY_CALL, &shown);
    lua_newtable(L);
    cull_write_matrix(L, lua_gettop(L), &transform, &object->convention);
    lua_setfield(L, -2, "transform");
    return 1;
}

static int instances_set_transform(lua_State *L) {
    take_arguments(L, 3);
    LuaInstances *object = self(L);
    Mat4 transform = cull_read_transform(argument(L, 3, "matrix"), &object->convention);
    cull_instances_set_transform(&object->instances, read_slot(L), &transform);
    return return_self(L);
}

static int instances_set_transforms(lua_State *L) {
    LuaInstances *object = cull_read_moves(L, &CULL_INSTANCES_SOURCE, "indices", TRANSFORM_NUMBERS);
    cull_instances_apply_transforms(&object->instances, &object->source.moves);
    cull_ledger_settle(L, &object->source.owner.memory);
    return return_self(L);
}

static int instances_set_batch_transform(lua_State *L) {
    take_arguments(L, 2);
    Mat4 batch = cull_read_transform(argument(L, 2, "matrix"), &self(L)->convention);
    cull_instances_set_batch(&self(L)->instances, &batch);
    return return_self(L);
}

static int instances_remove(lua_State *L) {
    take_arguments(L, 2);
    Instances *instances = &self(L)->instances;
    cull_instances_remove(instances, read_slot(L));
    return return_self(L);
}

static int instances_shrink(lua_State *L) {
    take_arguments(L, 1);
    LuaInstances *object = self(L);
    source_free_working_memory(&object->source);
    cull_instances_shrink(&object->instances);
    return return_self(L);
}

static int instances_bounds(lua_State *L) {
    take_arguments(L, 2);
    return return_aabb(L, 2, cull_instances_bounds(&self(L)->instances));
}

static int instances_length(lua_State *L) {
    push_integer(L, self(L)->instances.collection.count);
    return 1;
}

static int describe(lua_State *L) {
    const Instances *instances = &self(L)->instances;
    int geometries = (int)instances->geometries.count;
    lua_pushfstring(L, "Instances(%d of %d %s)", (int)instances->collection.count, geometries,
                    geometries == 1 ? "geometry" : "geometries");
    return 1;
}

static void release(void *object) {
    cull_instances_free(&((LuaInstances *)object)->instances);
    source_free_working_memory(object);
}

static const luaL_Reg CONSTRUCTORS[] = {{"new", instances_new}, {NULL, NULL}};

static const luaL_Reg METHODS[] = {
    {"add", instances_add},
    {"set", instances_set},
    {"get", instances_get},
    {"set_transform", instances_set_transform},
    {"set_transforms", instances_set_transforms},
    {"set_batch_transform", instances_set_batch_transform},
    {"remove", instances_remove},
    {"shrink", instances_shrink},
    {"bounds", instances_bounds},
    {NULL, NULL},
};

const Type CULL_INSTANCES = {.name = "Instances", .size = sizeof(LuaInstances), .release = release};
const Api CULL_INSTANCES_API = {&CULL_INSTANCES,
                                .describe = describe,
                                .length = instances_length,
                                .constructors = CONSTRUCTORS,
                                .methods = METHODS,
                                .options = {cull_batch_options, cull_instance_options}};
