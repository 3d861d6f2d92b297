#include "binding/geometry/mesh.h"

#include "binding/geometry/bounds.h"
#include "binding/geometry/buffer.h"
#include "binding/geometry/mesh_sources.h"
#include "binding/support/ledger.h"
#include "binding/support/list.h"
#include "binding/support/vector.h"
#include "core/mesh/raycast.h"

// Notes that the object on top stands for its mesh.
static void remember(lua_State *L, Mesh *mesh) {
    lua_rawgeti(L, SHARED, SHARED_MESHES);
    lua_pushlightuserdata(L, mesh);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

void cull_adopt_mesh(lua_State *L, Mesh *mesh) {
    ((LuaMesh *)lua_touserdata(L, -1))->mesh = cull_mesh_retain(mesh);
    lua_rawgeti(L, SHARED, SHARED_MESHES);
    lua_pushlightuserdata(L, mesh);
    lua_rawget(L, -2);
    const LuaMesh *own = lua_touserdata(L, -1);
    if (own && own->mesh == mesh) {
        lua_replace(L, -3);
        lua_pop(L, 1);
    } else {
        lua_pop(L, 2);
        remember(L, mesh);
    }
}

Shape cull_read_bounds(Argument bounds, const char *wanted, Mesh **mesh) {
    const LuaMesh *object = cull_to_object(bounds.L, bounds.index, &CULL_MESH);
    *mesh = object ? object->mesh : NULL;
    if (!object) {
        return cull_read_shape(bounds, wanted);
    }
    check_open(bounds.L, object);
    return (Shape){.box = object->mesh->bounds};
}

// Returns the empty object on top, with the mesh that was made for it.
static int return_mesh(lua_State *L, LuaMesh *made, Mesh *mesh) {
    made->mesh = mesh;
    check_memory(L, mesh != NULL);
    remember(L, mesh);
    cull_ledger_settle(L, &made->owner.memory);
    return 1;
}

static int mesh_new(lua_State *L) {
    MeshSource source = cull_read_mesh_source(L);
    LuaMesh *made = cull_new_object(L, &CULL_MESH, 0);
    return return_mesh(L, made, cull_mesh_new(&made->owner.memory, &source));
}

static int mesh_from_heights(lua_State *L) {
    HeightField field = cull_read_height_field(L);
    LuaMesh *made = cull_new_object(L, &CULL_MESH, 0);
    return return_mesh(L, made, cull_mesh_from_heights(&made->owner.memory, &field));
}

static int mesh_from_voxels(lua_State *L) {
    Voxels voxels = cull_read_voxels(L);
    LuaMesh *made = cull_new_object(L, &CULL_MESH, 0);
    return return_mesh(L, made, cull_mesh_from_voxels(&made->owner.memory, &voxels));
}

static const Mesh *self(lua_State *L) {
    return ((const LuaMesh *)cull_read_self(L, &CULL_MESH))->mesh;
}

static int mesh_bounds(lua_State *L) {
    take_arguments(L, 2);
    return return_aabb(L, 2, self(L)->bounds);
}

static void write_narrow_indices(lua_State *L, LuaBuffer *buffer, IdList indices) {
    for (size_t i = 0; i < indices.count; i++) {
        if (indices.at[i] > UINT16_MAX) {
            cull_fail(L, "index_size is 2, and the index %lu does not fit; pass 4",
                      (unsigned long)indices.at[i]);
        }
    }
    unsigned char *bytes = cull_buffer_resize(L, buffer, indices.count, sizeof(uint16_t));
    for (size_t i = 0; i < indices.count; i++) {
        uint16_t index = (uint16_t)indices.at[i];
        memcpy(bytes + i * sizeof index, &index, sizeof index);
    }
}

static int mesh_indices(lua_State *L) {
    take_arguments(L, 3);
    const LuaMesh *object = cull_read_self(L, &CULL_MESH);
    Argument out = argument(L, 2, "out"), index_size = argument(L, 3, "index_size");
    LuaBuffer *buffer = cull_to_object(L, out.index, &CULL_BUFFER);
    if (!buffer) {
        if (is_given(index_size)) {
            cull_refuse(index_size, "leave it out, or pass a Buffer as out");
        }
        cull_read_out(out);
    }
    check_open(L, object);
    IdList indices = object->mesh->indices;
    if (!buffer) {
        Filler filler = filler_of(L, out.index);
        for (size_t i = 0; i < indices.count; i++) {
            push_integer(L, (int64_t)indices.at[i] + 1);
            fill(filler, i);
        }
        cull_end_list(L, out.index, indices.count);
    } else if (cull_read_index_size(index_size) == sizeof(uint16_t)) {
        write_narrow_indices(L, buffer, indices);
    } else {
        cull_buffer_write_ids(L, buffer, indices.at, indices.count);
    }
    return cull_push_list(L, out.index, indices.count);
}

static int mesh_raycast(lua_State *L) {
    const LuaMesh *object = cull_read_self(L, &CULL_MESH);
    Ray ray = cull_last_ray(L, 2);
    check_open(L, object);
    MeshHit hit;
    if (!cull_mesh_raycast(object->mesh,
                           &(MeshRay){ray.origin, ray.direction, 0, INFINITY, SIDE_BOTH}, &hit)) {
        lua_pushnil(L);
        return 1;
    }
    lua_pushnumber(L, hit.t);
    push_integer(L, (int64_t)hit.triangle + 1);
    return 2;
}

static int length(lua_State *L) {
    push_integer(L, (int64_t)self(L)->triangles.count);
    return 1;
}

static int describe(lua_State *L) {
    int count = (int)self(L)->triangles.count;
    lua_pushfstring(L, "Mesh(%d triangle%s)", count, count == 1 ? "" : "s");
    return 1;
}

static void release(void *object) {
    LuaMesh *closing = object;
    cull_mesh_release(closing->mesh);
    closing->mesh = NULL;
}

static const luaL_Reg CONSTRUCTORS[] = {
    {"new", mesh_new},
    {"from_heights", mesh_from_heights},
    {"from_voxels", mesh_from_voxels},
    {NULL, NULL},
};

static const luaL_Reg METHODS[] = {
    {"bounds", mesh_bounds},
    {"indices", mesh_indices},
    {"raycast", mesh_raycast},
    {NULL, NULL},
};

const Type CULL_MESH = {.name = "Mesh", .size = sizeof(LuaMesh), .release = release};
const Api CULL_MESH_API = {&CULL_MESH,         .describe = describe,
                           .length = length,   .constructors = CONSTRUCTORS,
                           .methods = METHODS, .options = {cull_mesh_options}};
