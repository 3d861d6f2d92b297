#include "binding/readback.h"

#include "binding/geometry/bounds.h"
#include "binding/geometry/mesh.h"
#include "binding/instances/instances.h"
#include "binding/scene/scene.h"

// Making an object can run a finalizer, so one of each type is made before anything is read.
enum { SPARE_BOX = 3, SPARE_SPHERE, SPARE_MESH };

static void push_spares(lua_State *L) {
    take_arguments(L, SPARE_BOX - 1);
    cull_new_object(L, &CULL_AABB, 0);
    cull_new_object(L, &CULL_SPHERE, 0);
    cull_new_object(L, &CULL_MESH, 0);
}

static void push_bounds(lua_State *L, Shape shape, Mesh *mesh) {
    if (mesh) {
        lua_pushvalue(L, SPARE_MESH);
        cull_adopt_mesh(L, mesh);
    } else if (shape.is_sphere) {
        return_sphere(L, SPARE_SPHERE, shape.sphere);
    } else {
        return_aabb(L, SPARE_BOX, shape.box);
    }
}

// (scene, item) gives "group", or else "item" or "occluder" and its bounds.
static int bounds_of(lua_State *L) {
    push_spares(L);
    const Scene *scene =
        &((LuaScene *)cull_read_object(argument(L, 1, "scene"), &CULL_SCENE))->scene;
    uint32_t slot = cull_read_item(1, argument(L, 2, "item"));
    const char *kind = scene_flag(scene, slot, OBJECT_UNLISTED) ? "occluder" : "item";
    if (scene_flag(scene, slot, OBJECT_GROUP)) {
        kind = "group";
        lua_pushnil(L);
    } else if (scene_flag(scene, slot, OBJECT_FOLLOWS)) {
        cull_push_value(L, 1, SCENE_BATCHES);
        raw_element(L, -1, (size_t)slot + 1);
        if (((const Header *)lua_touserdata(L, -1))->closed) {
            push_bounds(L, (Shape){.box = AABB_EMPTY}, NULL);
        }
    } else {
        push_bounds(L, cull_object_given_shape(scene, slot), object_mesh(scene, slot));
    }
    lua_pushstring(L, kind);
    lua_insert(L, -2);
    return 2;
}

static const LuaInstances *read_batch(lua_State *L) {
    return cull_read_object(argument(L, 1, "instances"), &CULL_INSTANCES);
}

// (instances, number) gives that geometry's bounds, or nothing past the last.
static int geometry_of(lua_State *L) {
    push_spares(L);
    const Instances *batch = &read_batch(L)->instances;
    size_t place = (size_t)cull_read_integer(argument(L, 2, "number"), 1, INT32_MAX) - 1;
    if (place >= batch->geometries.count) {
        return 0;
    }
    push_bounds(L, batch->geometries.at[place], batch->meshes.at[place]);
    return 1;
}

// (instances) gives its options but for the transform, which is its item's, and the indices in use.
static int batch_of(lua_State *L) {
    take_arguments(L, 1);
    cull_push_batch_options(L, read_batch(L));
    lua_newtable(L);
    const Collection *instances = &read_batch(L)->instances.collection;
    size_t count = 0;
    for (uint32_t slot = 0; slot < instances->generations.count; slot++) {
        if (collection_has(instances, slot)) {
            push_integer(L, slot + 1);
            set_raw_element(L, -2, ++count);
        }
    }
    return 2;
}

// (mesh, vertices, indices) fills the two Buffers, with the triangles in the order given, and gives
// the mesh's side.
static int triangles_of(lua_State *L) {
    take_arguments(L, 3);
    const Mesh *mesh = ((LuaMesh *)cull_read_object(argument(L, 1, "mesh"), &CULL_MESH))->mesh;
    LuaBuffer *vertices = cull_read_object(argument(L, 2, "vertices"), &CULL_BUFFER);
    LuaBuffer *indices = cull_read_object(argument(L, 3, "indices"), &CULL_BUFFER);
    unsigned char *bytes = cull_buffer_resize(L, vertices, mesh->vertices.count, sizeof(vec3));
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        memcpy(bytes + i * sizeof(vec3), mesh->vertices.at[i], sizeof(vec3));
    }
    const size_t size = sizeof mesh->triangles.at->corners;
    bytes = cull_buffer_resize(L, indices, mesh->triangles.count, size);
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        memcpy(bytes + mesh->triangles.at[i].number * size, mesh->triangles.at[i].corners, size);
    }
    static const char *const names[] = {
        [SIDE_FRONT] = "front", [SIDE_BACK] = "back", [SIDE_BOTH] = "both"};
    lua_pushstring(L, names[mesh->side]);
    return 1;
}

// (owner, matrix) gives a matrix of a scene or a batch as sixteen numbers, column by column.
static int column_major(lua_State *L) {
    take_arguments(L, 2);
    const LuaScene *scene = cull_to_object(L, 1, &CULL_SCENE);
    Convention convention = scene ? scene->convention : read_batch(L)->convention;
    Mat4 matrix = cull_read_matrix(argument(L, 2, "matrix"), &convention);
    lua_newtable(L);
    cull_write_matrix(L, lua_gettop(L), &matrix, &CULL_OPENGL);
    return 1;
}

const luaL_Reg CULL_READBACKS[] = {
    {"bounds_of", bounds_of},       {"geometry_of", geometry_of},   {"batch_of", batch_of},
    {"triangles_of", triangles_of}, {"column_major", column_major}, {NULL, NULL},
};
