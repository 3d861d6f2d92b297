#include "binding/geometry/bounds.h"

#include "binding/geometry/buffer.h"
#include "binding/support/vector.h"

#include <string.h>

enum { VERTEX_BYTES = 12 };

Shape cull_read_shape(Argument argument, const char *wanted) {
    const LuaAabb *box = cull_to_object(argument.L, argument.index, &CULL_AABB);
    if (box) {
        return (Shape){.box = box->box};
    }
    const LuaSphere *sphere = cull_to_object(argument.L, argument.index, &CULL_SPHERE);
    if (!sphere) {
        cull_refuse(argument, "pass %s", wanted);
    }
    return (Shape){.is_sphere = true, .sphere = sphere->sphere};
}

Mat4 cull_read_transformed_arguments(lua_State *L) {
    take_arguments(L, 4);
    Argument matrix = argument(L, 2, "matrix");
    if (lua_isnoneornil(L, 4)) {
        return cull_read_transform(matrix, &CULL_OPENGL);
    }
    Convention convention = cull_read_convention(argument(L, 4, "convention"));
    return cull_read_transform(matrix, &convention);
}

Points cull_read_buffer_points(Argument source, Argument stride, Argument offset) {
    Points points = {.source = source};
    const LuaBuffer *buffer = cull_read_object(source, &CULL_BUFFER);
    const unsigned char *bytes = cull_buffer_bytes(source.L, buffer);
    size_t skipped =
        is_given(offset) ? (size_t)cull_read_integer(offset, 0, (int64_t)buffer->size) : 0;
    points.stride = is_given(stride) ? (size_t)cull_read_integer(stride, VERTEX_BYTES, INT32_MAX)
                                     : VERTEX_BYTES;
    points.vertices = bytes + skipped;
    points.count = (buffer->size - skipped + points.stride - VERTEX_BYTES) / points.stride;
    return points;
}

Points cull_read_points(lua_State *L) {
    Argument source = argument(L, 1, "points");
    bool is_buffer = cull_to_object(L, 1, &CULL_BUFFER);
    take_arguments(L, is_buffer ? 3 : 1);
    if (is_buffer) {
        return cull_read_buffer_points(source, argument(L, 2, "stride"), argument(L, 3, "offset"));
    }
    return (Points){.source = source, .count = cull_read_array(source, 0, INT32_MAX, "vectors")};
}

Vec3 cull_point_at(const Points *points, size_t i) {
    lua_State *L = points->source.L;
    if (!points->vertices) {
        Vec3 point = cull_read_vector(push_element(points->source, (uint32_t)i + 1), DBL_MAX);
        lua_pop(L, 1);
        return point;
    }
    float floats[3];
    memcpy(floats, points->vertices + i * points->stride, sizeof floats);
    Vec3 point = vec3_from_floats(floats);
    if (!isfinite(vec3_manhattan(point))) {
        cull_fail(
            L, "vertex %lu is %s; pass finite float32 positions, and check the stride and offset",
            (unsigned long)i + 1, vector_phrase(point).text);
    }
    return point;
}

Aabb cull_points_bounds(const Points *points) {
    Aabb box = AABB_EMPTY;
    for (size_t i = 0; i < points->count; i++) {
        aabb_include(&box, cull_point_at(points, i));
    }
    return box;
}

const Type CULL_AABB = {.name = "Aabb", .size = sizeof(LuaAabb)};
const Type CULL_SPHERE = {.name = "Sphere", .size = sizeof(LuaSphere)};
