#include "binding/instances/instances.h"

#include "binding/geometry/bounds.h"
#include "binding/geometry/mesh.h"
#include "binding/support/ledger.h"
#include "binding/support/list.h"
#include "binding/support/lod.h"

static LuaInstances *self(lua_State *L) {
    return cull_read_self(L, &CULL_INSTANCES);
}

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

static uint32_t read_extra(Argument count) {
    return (uint32_t)cull_read_integer(count, 0, MAX_EXTRA);
}

static int instances_new(lua_State *L) {
    enum { CONVENTION, MARGIN, TRANSFORM, EXTRA, CAPACITY, LODS };
    static const char *const keys[] = {"convention", "margin",      "transform", "extra",
                                       "capacity",   LOD_KEY_NAMES, NULL};
    lua_settop(L, 2);
    Options options = cull_read_options(argument(L, 2, "options"), keys, ALL_OPTIONS);
    LuaInstances *made = cull_new_object(L, &CULL_INSTANCES, DRAWS_VALUES);
    Instances *instances = &made->instances;
    cull_instances_init(instances, &made->source.owner.memory, cull_chosen_simd(L));
    source_open(&made->source, &instances->collection);
    cull_draws_open(L);
    read_geometries(argument(L, 1, "bounds"), instances);
    READ_OPTION(&options, CONVENTION, cull_read_convention, made->convention);
    READ_OPTION(&options, MARGIN, cull_read_margin, instances->margin);
    READ_OPTION(&options, EXTRA, read_extra, instances->extra);
    Lod lod = LOD_NONE;
    cull_read_lod(&options, LODS, &lod);
    check_memory(L, cull_instances_reserve(instances, read_capacity(option(&options, CAPACITY))));
    check_memory(L, cull_collection_set_common_lod(&instances->collection, &lod));
    if (is_given(option(&options, TRANSFORM))) {
        Mat4 batch = cull_read_transform(option(&options, TRANSFORM), &made->convention);
        cull_instances_set_batch(instances, &batch);
    }
    cull_ledger_settle(L, &made->source.owner.memory);
    return 1;
}

typedef struct {
    Traits traits;
    const float *data; // `values`, or NULL if none were given
    float values[MAX_EXTRA];
} InstanceEdit;

static void read_edit(Argument table, const Instances *instances, Traits traits,
                      InstanceEdit *edit) {
    enum { GEOMETRY, DATA, VISIBLE };
    static const char *const keys[] = {"geometry", "data", "visible", NULL};
    Options options = cull_read_options(table, keys, ALL_OPTIONS);
    Argument geometry = option(&options, GEOMETRY);
    Argument data = option(&options, DATA);
    edit->traits = traits;
    READ_OPTION(&options, VISIBLE, cull_read_boolean, edit->traits.visible);
    if (is_given(geometry)) {
        edit->traits.geometry =
            (uint16_t)(cull_read_integer(geometry, 1, (int64_t)instances->geometries.count) - 1);
    }
    edit->data = is_given(data) ? edit->values : NULL;
    uint32_t count = edit->data ? cull_read_array(data, instances->extra, instances->extra,
                                                  "numbers, as the option extra says")
                                : 0;
    for (uint32_t i = 0; i < count; i++) {
        edit->values[i] = (float)cull_read_number(push_element(data, i + 1), -FLT_MAX, FLT_MAX,
                                                  "a finite float32 number");
        lua_pop(table.L, 1);
    }
}

static int instances_add(lua_State *L) {
    LuaInstances *object = self(L);
    Instances *instances = &object->instances;
    Mat4 transform = cull_read_transform(argument(L, 2, "matrix"), &object->convention);
    InstanceEdit edit;
    read_edit(argument(L, 3, "options"), instances, (Traits){.visible = true}, &edit);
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
    Instances *instances = &self(L)->instances;
    uint32_t slot = read_slot(L);
    InstanceEdit edit;
    read_edit(cull_require_options(argument(L, 3, "options")), instances,
              instances->traits.at[slot], &edit);
    cull_instances_set(instances, read_slot(L), edit.traits, edit.data);
    return return_self(L);
}

static int instances_get(lua_State *L) {
    const LuaInstances *object = self(L);
    const Instances *instances = &object->instances;
    uint32_t slot = read_slot(L);
    Traits traits = instances->traits.at[slot];
    Mat4 transform;
    double data[MAX_EXTRA];
    const float *record = record_of(instances, slot);
    for (uint32_t i = 0; i < record_floats(instances); i++) {
        *(i < MATRIX_FLOATS ? &transform.at[i] : &data[i - MATRIX_FLOATS]) = record[i];
    }
    lua_createtable(L, 0, 4);
    cull_set_integer(L, "geometry", traits.geometry + 1);
    cull_set_boolean(L, "visible", traits.visible);
    cull_set_numbers(L, "data", data, instances->extra);
    lua_newtable(L);
    cull_write_matrix(L, lua_gettop(L), &transform, &object->convention);
    lua_setfield(L, -2, "transform");
    return 1;
}

static int instances_set_transform(lua_State *L) {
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
    Mat4 batch = cull_read_transform(argument(L, 2, "matrix"), &self(L)->convention);
    cull_instances_set_batch(&self(L)->instances, &batch);
    return return_self(L);
}

static int instances_remove(lua_State *L) {
    Instances *instances = &self(L)->instances;
    cull_instances_remove(instances, read_slot(L));
    return return_self(L);
}

static int instances_shrink(lua_State *L) {
    LuaInstances *object = self(L);
    source_free_working_memory(&object->source);
    cull_instances_shrink(&object->instances);
    return return_self(L);
}

static int instances_bounds(lua_State *L) {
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
    {"partition", cull_instances_method_partition},
    {NULL, NULL},
};

const Type CULL_INSTANCES = {
    .name = "Instances",
    .size = sizeof(LuaInstances),
    .release = release,
    .describe = describe,
    .length = instances_length,
    .constructors = CONSTRUCTORS,
    .methods = METHODS,
    .deferred = CULL_INSTANCES_QUERIES,
};
