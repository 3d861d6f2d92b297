#include "binding/geometry/mesh_sources.h"

#include "binding/geometry/bounds.h"
#include "binding/geometry/buffer.h"
#include "binding/support/vector.h"

typedef struct {
    int stride, offset, index_size; // on the stack: they depend on the Buffers
    int side;
    HeightField field;
    int size;
} MeshOptions;

enum { TRIANGLES = 1, HEIGHTS = 2, VOXELS = 4 };

static const char *const SIDE_NAMES[] = {"front", "back", "both", NULL};

#define MESH_OPTIONS(ROW)                                                                          \
    ROW("stride", stride, 0, TRIANGLES, AS_VALUE)                                                  \
    ROW("offset", offset, 0, TRIANGLES, AS_VALUE)                                                  \
    ROW("index_size", index_size, 0, TRIANGLES, AS_VALUE)                                          \
    ROW("side", side, 0, TRIANGLES, AS_CHOICE(SIDE_NAMES))                                         \
    ROW("columns", field.columns, 0, HEIGHTS, AS_INTEGER(2, MAX_HEIGHTS / 2), REQUIRED)            \
    ROW("spacing", field.spacing, 1, HEIGHTS, AS_NUMBER(SIZE_RANGE))                               \
    ROW("step", field.step, DEFAULT_HEIGHT_STEP, HEIGHTS, AS_INTEGER(1, MAX_HEIGHTS))              \
    ROW("size", size, 0, VOXELS, AS_VALUE, REQUIRED)

DEFINE_OPTIONS(cull_mesh_options, MeshOptions, MESH_OPTIONS)

static MeshOptions read_mesh_options(Argument table, unsigned call) {
    MeshOptions options = {0};
    cull_mesh_options_defaults(&options, call);
    cull_overlay_options(table, cull_mesh_options(), call | FROM_SCRATCH, &options);
    return options;
}

static size_t buffer_size(Argument buffer) {
    return ((const LuaBuffer *)cull_read_object(buffer, &CULL_BUFFER))->size;
}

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
    size_t size = buffer_size(vertices);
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
    size_t size = buffer_size(indices);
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

size_t cull_read_index_size(Argument size) {
    double bytes = is_given(size) ? cull_read_number(size, 2, 4, "2 or 4") : 4;
    if (bytes != 2 && bytes != 4) {
        cull_refuse(size, "pass 2 or 4");
    }
    return (size_t)bytes;
}

static void read_triangles(Argument indices, const MeshOptions *options, MeshSource *source) {
    Argument size = value_of(indices.L, options->index_size, "index_size");
    size_t index_size = cull_read_index_size(size);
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

MeshSource cull_read_mesh_source(lua_State *L) {
    take_arguments(L, 3);
    MeshOptions options = read_mesh_options(argument(L, 3, "options"), TRIANGLES);
    MeshSource source = {.side = (Side)(SIDE_FRONT + options.side)};
    read_vertices(argument(L, 1, "vertices"), &options, &source);
    read_triangles(argument(L, 2, "indices"), &options, &source);
    return source;
}

static size_t count_heights(Argument heights) {
    if (lua_istable(heights.L, heights.index)) {
        return cull_read_array(heights, 0, MAX_HEIGHTS, "heights");
    }
    if (!cull_to_object(heights.L, heights.index, &CULL_BUFFER)) {
        cull_refuse(heights, "pass an array of numbers, or a Buffer of float32");
    }
    size_t size = buffer_size(heights);
    if (size % sizeof(float) || size / sizeof(float) > MAX_HEIGHTS) {
        cull_fail(heights.L, "heights has %llu bytes; pass whole float32 values, at most %d",
                  (unsigned long long)size, MAX_HEIGHTS);
    }
    return size / sizeof(float);
}

static const float *copy_heights(Argument heights, size_t count) {
    lua_State *L = heights.L;
    float *read = push_scratch(L, count, sizeof *read);
    if (lua_istable(L, heights.index)) {
        for (uint32_t i = 0; i < count; i++) {
            read[i] = float_at_most(cull_read_coordinate(push_element(heights, i + 1)));
            lua_pop(L, 1);
        }
        return read;
    }
    memcpy(read, unchanged_bytes(heights, count * sizeof *read), count * sizeof *read);
    for (size_t i = 0; i < count; i++) {
        if (!(fabsf(read[i]) <= (float)MAX_COORDINATE)) {
            cull_fail(L, "heights[%lu] is %s; pass float32 heights from -1e30 to 1e30",
                      (unsigned long)i + 1, cull_number_phrase(read[i]).text);
        }
    }
    return read;
}

HeightField cull_read_height_field(lua_State *L) {
    take_arguments(L, 2);
    HeightField field = read_mesh_options(argument(L, 2, "options"), HEIGHTS).field;
    Argument heights = argument(L, 1, "heights");
    size_t count = count_heights(heights);
    field.rows = (uint32_t)(count / field.columns);
    if (count % field.columns || field.rows < 2) {
        cull_fail(L, "heights holds %lu, and columns is %lu; pass two or more whole rows",
                  (unsigned long)count, (unsigned long)field.columns);
    }
    if ((larger(field.columns, field.rows) - 1) * field.spacing > MAX_COORDINATE) {
        cull_fail(L, "spacing is %s; pass one that keeps the ground within 1e30 of the origin",
                  cull_number_phrase(field.spacing).text);
    }
    if (height_field_triangles(&field) > MAX_TRIANGLES) {
        cull_fail(L, "step is %lu, which makes over %d triangles; pass a larger one",
                  (unsigned long)field.step, MAX_TRIANGLES);
    }
    field.heights = copy_heights(heights, count);
    return field;
}

// Returns the number of voxels.
static size_t read_voxel_size(Argument size, Voxels *voxels) {
    Vec3 read = cull_read_vector(size, MAX_COORDINATE);
    double count = read.x * read.y * read.z;
    for (int axis = 0; axis < 3; axis++) {
        if (read.at[axis] < 1 || read.at[axis] != floor(read.at[axis])) {
            cull_fail(size.L, "size is %s; pass three whole numbers above 0",
                      vector_phrase(read).text);
        }
        voxels->size[axis] = (uint32_t)smaller(read.at[axis], MAX_VOXELS);
    }
    if (count > MAX_VOXELS) {
        cull_fail(size.L, "size is %s; pass at most %d voxels, or split them into chunks",
                  vector_phrase(read).text, MAX_VOXELS);
    }
    return (size_t)count;
}

static size_t count_voxels(Argument voxels) {
    size_t count = 0;
    if (lua_istable(voxels.L, voxels.index)) {
        count = cull_read_array(voxels, 0, MAX_VOXELS, "voxels");
    } else if (lua_type(voxels.L, voxels.index) == LUA_TSTRING) {
        lua_tolstring(voxels.L, voxels.index, &count);
    } else if (cull_to_object(voxels.L, voxels.index, &CULL_BUFFER)) {
        count = buffer_size(voxels);
    } else {
        cull_refuse(voxels, "pass a string or Buffer of bytes, or an array of numbers");
    }
    return count;
}

static uint8_t *copy_voxels(Argument voxels, size_t count) {
    lua_State *L = voxels.L;
    uint8_t *read = push_scratch(L, count, 1);
    if (lua_type(L, voxels.index) == LUA_TSTRING) {
        return memcpy(read, lua_tostring(L, voxels.index), count);
    }
    if (!lua_istable(L, voxels.index)) {
        return memcpy(read, unchanged_bytes(voxels, count), count);
    }
    for (uint32_t i = 0; i < count; i++) {
        read[i] = cull_read_number(push_element(voxels, i + 1), -INFINITY, INFINITY,
                                   "a number, 0 for an empty voxel") != 0;
        lua_pop(L, 1);
    }
    return read;
}

Voxels cull_read_voxels(lua_State *L) {
    take_arguments(L, 2);
    Voxels voxels;
    int size = read_mesh_options(argument(L, 2, "options"), VOXELS).size;
    size_t wanted = read_voxel_size(value_of(L, size, "size"), &voxels);
    size_t count = count_voxels(argument(L, 1, "voxels"));
    if (count != wanted) {
        cull_fail(L, "voxels holds %llu, and size makes %lu; pass one value for each voxel",
                  (unsigned long long)count, (unsigned long)wanted);
    }
    voxels.solid = copy_voxels(argument(L, 1, "voxels"), count);
    voxels.faces = push_scratch(L, count, 1);
    if (!cull_voxels_expose(&voxels)) {
        cull_fail(L, "voxels has over %d exposed faces; split them into chunks", MAX_EXPOSED_FACES);
    }
    return voxels;
}
