#include "binding/geometry/mesh.h"

#include "binding/geometry/bounds.h"
#include "binding/geometry/buffer.h"
#include "binding/support/ledger.h"
#include "binding/support/options.h"
#include "binding/support/vector.h"
#include "core/mesh/raycast.h"

typedef struct {
    int stride, offset, index_size; // on the stack: they depend on the Buffers
    int side;
} MeshOptions;

static const char *const SIDE_NAMES[] = {"front", "back", "both", NULL};

#define MESH_OPTIONS(ROW)                                                                          \
    ROW("stride", stride, 0, ANY_CALL, AS_VALUE)                                                   \
    ROW("offset", offset, 0, ANY_CALL, AS_VALUE)                                                   \
    ROW("index_size", index_size, 0, ANY_CALL, AS_VALUE)                                           \
    ROW("side", side, 0, ANY_CALL, AS_CHOICE(SIDE_NAMES))

DEFINE_OPTIONS(cull_mesh_options, MeshOptions, MESH_OPTIONS)

// Room that lasts while it is on the stack, so that an error frees it. It can run finalizers.
static void *push_scratch(lua_State *L, size_t count, size_t bytes_each) {
    return lua_newuserdatauv(L, count * bytes_each, 0);
}

// The bytes of a Buffer that was measured before something could run a finalizer.
static const unsigned char *unchanged_bytes(Argument source, size_t size) {
    const LuaBuffer *buffer = cull_read_object(source, &CULL_BUFFER);
    if (buffer->size != size) {
        cull_fail(source.L, "%s changed while it was being read; leave it alone until then",
                  source.name);
    }
    return cull_buffer_bytes(source.L, buffer);
}

static void check_count(Argument source, size_t count) {
    if (count > MAX_VERTICES) {
        cull_fail(source.L, "%s holds %llu; pass at most %d, for %d triangles, or split the mesh",
                  source.name, (unsigned long long)count, MAX_VERTICES, MAX_TRIANGLES);
    }
}

static void read_vertex_buffer(Argument vertices, const MeshOptions *options, MeshSource *source) {
    size_t size = ((const LuaBuffer *)cull_read_object(vertices, &CULL_BUFFER))->size;
    Argument stride = value_of(vertices.L, options->stride, "stride");
    Argument offset = value_of(vertices.L, options->offset, "offset");
    size_t count = cull_read_buffer_points(vertices, stride, offset).count;
    check_count(vertices, count);
    Vec3 *read = push_scratch(vertices.L, count, sizeof *read);
    unchanged_bytes(vertices, size);
    Points points = cull_read_buffer_points(vertices, stride, offset);
    for (size_t i = 0; i < count; i++) {
        read[i] = cull_point_at(&points, i);
        if (vec3_largest(read[i]) > (float)MAX_COORDINATE) {
            cull_fail(vertices.L,
                      "vertex %lu is %s; pass float32 positions from -1e30 to 1e30, and check the "
                      "stride and offset",
                      (unsigned long)i + 1, vector_phrase(read[i]).text);
        }
    }
    source->points = read;
    source->point_count = (uint32_t)count;
}

static void read_vertex_array(Argument vertices, MeshSource *source) {
    lua_State *L = vertices.L;
    uint32_t length = cull_read_array(vertices, 0, 3 * MAX_VERTICES, "vectors or numbers");
    bool is_flat = raw_element(L, vertices.index, 1) == LUA_TNUMBER;
    if (is_flat && length % 3) {
        cull_fail(L, "vertices holds %lu numbers; pass three for each vertex",
                  (unsigned long)length);
    }
    source->point_count = is_flat ? length / 3 : length;
    check_count(vertices, source->point_count);
    Vec3 *read = push_scratch(L, source->point_count, sizeof *read);
    for (uint32_t i = 0; i < length; i++) {
        Argument element = push_element(vertices, i + 1);
        if (is_flat) {
            read[i / 3].at[i % 3] = cull_read_coordinate(element);
        } else {
            read[i] = cull_read_point(element);
        }
        lua_pop(L, 1);
    }
    source->points = read;
}

static void read_vertices(Argument vertices, const MeshOptions *options, MeshSource *source) {
    if (cull_to_object(vertices.L, vertices.index, &CULL_BUFFER)) {
        read_vertex_buffer(vertices, options, source);
        return;
    }
    if (!lua_istable(vertices.L, vertices.index)) {
        cull_refuse(vertices, "pass an array of vectors or numbers, or a Buffer of float32");
    }
    if (options->stride || options->offset) {
        cull_refuse(options->stride ? argument(vertices.L, options->stride, "stride")
                                    : argument(vertices.L, options->offset, "offset"),
                    "leave it out, or pass the vertices as a Buffer");
    }
    read_vertex_array(vertices, source);
}

static uint32_t index_at(const unsigned char *bytes, size_t index_size) {
    uint16_t narrow = 0;
    uint32_t wide = 0;
    if (index_size == sizeof narrow) {
        memcpy(&narrow, bytes, sizeof narrow);
        return narrow;
    }
    memcpy(&wide, bytes, sizeof wide);
    return wide;
}

// This and the next return the number of indices.
static size_t read_index_buffer(Argument indices, size_t index_size, MeshSource *source) {
    size_t size = ((const LuaBuffer *)cull_read_object(indices, &CULL_BUFFER))->size;
    size_t count = size / index_size;
    if (size % index_size) {
        cull_fail(indices.L, "indices has %llu bytes; pass whole values of index_size, which is %d",
                  (unsigned long long)size, (int)index_size);
    }
    check_count(indices, count);
    uint32_t *read = push_scratch(indices.L, count, sizeof *read);
    const unsigned char *bytes = unchanged_bytes(indices, size);
    for (size_t i = 0; i < count; i++) {
        read[i] = index_at(bytes + i * index_size, index_size);
        if (read[i] >= source->point_count) {
            cull_fail(indices.L,
                      "indices[%lu] is %lu, and there are %lu vertices; in a Buffer count them "
                      "from 0, and check index_size",
                      (unsigned long)i + 1, (unsigned long)read[i],
                      (unsigned long)source->point_count);
        }
    }
    source->indices = read;
    return count;
}

static size_t read_index_array(Argument indices, MeshSource *source) {
    lua_State *L = indices.L;
    uint32_t count = cull_read_array(indices, 0, MAX_VERTICES, "indices");
    lua_pushnil(L);
    if (count == 0 && lua_next(L, indices.index)) {
        cull_fail(L, "indices has the key %s; pass an array, or nil before the options",
                  cull_value_phrase(L, lua_gettop(L) - 1).text);
    }
    uint32_t *read = push_scratch(L, count, sizeof *read);
    for (uint32_t i = 0; i < count; i++) {
        read[i] =
            (uint32_t)cull_read_integer(push_element(indices, i + 1), 1, source->point_count) - 1;
        lua_pop(L, 1);
    }
    source->indices = read;
    return count;
}

static size_t read_index_size(Argument size) {
    double bytes = is_given(size) ? cull_read_number(size, 2, 4, "2 or 4") : 4;
    if (bytes != 2 && bytes != 4) {
        cull_refuse(size, "pass 2 or 4");
    }
    return (size_t)bytes;
}

static void read_triangles(Argument indices, const MeshOptions *options, MeshSource *source) {
    Argument size = value_of(indices.L, options->index_size, "index_size");
    size_t index_size = read_index_size(size);
    size_t corners = source->point_count;
    if (cull_to_object(indices.L, indices.index, &CULL_BUFFER)) {
        corners = read_index_buffer(indices, index_size, source);
    } else if (options->index_size) {
        cull_refuse(size, "leave it out, or pass the indices as a Buffer");
    } else if (is_given(indices)) {
        corners = read_index_array(indices, source);
    }
    if (corners % 3) {
        cull_fail(indices.L, "%s holds %lu; pass three for each triangle%s",
                  is_given(indices) ? "indices" : "vertices", (unsigned long)corners,
                  is_given(indices) ? "" : ", or pass indices");
    }
    source->triangle_count = (uint32_t)(corners / 3);
}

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

static int mesh_new(lua_State *L) {
    take_arguments(L, 3);
    MeshOptions options;
    cull_mesh_options_defaults(&options, ANY_CALL);
    cull_overlay_options(argument(L, 3, "options"), cull_mesh_options(), ANY_CALL, &options);
    MeshSource source = {.side = (Side)(SIDE_FRONT + options.side)};
    read_vertices(argument(L, 1, "vertices"), &options, &source);
    read_triangles(argument(L, 2, "indices"), &options, &source);

    LuaMesh *made = cull_new_object(L, &CULL_MESH, 0);
    made->mesh = cull_mesh_new(&made->owner.memory, &source);
    check_memory(L, made->mesh != NULL);
    remember(L, made->mesh);
    cull_ledger_settle(L, &made->owner.memory);
    return 1;
}

static const Mesh *self(lua_State *L) {
    return ((const LuaMesh *)cull_read_self(L, &CULL_MESH))->mesh;
}

static int mesh_bounds(lua_State *L) {
    take_arguments(L, 2);
    return return_aabb(L, 2, self(L)->bounds);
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

static const luaL_Reg CONSTRUCTORS[] = {{"new", mesh_new}, {NULL, NULL}};

static const luaL_Reg METHODS[] = {
    {"bounds", mesh_bounds},
    {"raycast", mesh_raycast},
    {NULL, NULL},
};

const Type CULL_MESH = {.name = "Mesh", .size = sizeof(LuaMesh), .release = release};
const Api CULL_MESH_API = {&CULL_MESH,         .describe = describe,
                           .length = length,   .constructors = CONSTRUCTORS,
                           .methods = METHODS, .options = {cull_mesh_options}};
