// Aabb and Sphere, and what they have in common.
#pragma once

#include "binding/support/matrix.h"
#include "core/geometry/shape.h"

typedef struct {
    Header header;
    Aabb box;
} LuaAabb;

typedef struct {
    Header header;
    Sphere sphere;
} LuaSphere;

extern const Type CULL_AABB, CULL_SPHERE;

static inline Aabb read_aabb(Argument argument) {
    return ((const LuaAabb *)cull_read_object(argument, &CULL_AABB))->box;
}

static inline Sphere read_sphere(Argument argument) {
    return ((const LuaSphere *)cull_read_object(argument, &CULL_SPHERE))->sphere;
}

// Each writes to the object at `out`, or to a new one if that is nil, pushes it and returns 1.

static inline int return_aabb(lua_State *L, int out, Aabb box) {
    ((LuaAabb *)cull_push_out_object(L, out, &CULL_AABB))->box = box;
    return 1;
}

static inline int return_sphere(lua_State *L, int out, Sphere sphere) {
    ((LuaSphere *)cull_push_out_object(L, out, &CULL_SPHERE))->sphere = sphere;
    return 1;
}

static inline int return_boolean(lua_State *L, bool value) {
    lua_pushboolean(L, value);
    return 1;
}

// Either type. `wanted` completes "pass ...".
Shape cull_read_shape(Argument argument, const char *wanted);

// The matrix and convention of `transformed`.
Mat4 cull_read_transformed_arguments(lua_State *L);

// The arguments of `from_points`.
typedef struct {
    Argument source;
    size_t count;
    const unsigned char *vertices; // NULL for an array
    size_t stride;
} Points;

Points cull_read_points(lua_State *L);
Points cull_read_buffer_points(Argument source, Argument stride, Argument offset);
Vec3 cull_point_at(const Points *points, size_t i);
Aabb cull_points_bounds(const Points *points);
