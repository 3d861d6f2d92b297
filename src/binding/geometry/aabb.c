#include "binding/geometry/bounds.h"
#include "binding/support/vector.h"

static Aabb *self(lua_State *L) {
    return &((LuaAabb *)cull_read_self(L, &CULL_AABB))->box;
}

static Aabb read_min_max(Cursor cursor) {
    Aabb box;
    box.min = cull_next_vector(&cursor, "min", INFINITY);
    box.max = cull_last_vector(cursor.L, cursor.next, "max", INFINITY);
    for (int axis = 0; axis < 3; axis++) {
        if (!(box.max.at[axis] - box.min.at[axis] >= 0)) { // also two like infinities
            cull_fail(
                cursor.L,
                "min is %s and max is %s; make min the lesser on each axis, or use Aabb.empty()",
                vector_phrase(box.min).text, vector_phrase(box.max).text);
        }
    }
    return box;
}

static Aabb read_centered(Cursor cursor) {
    Vec3 center = cull_next_vector(&cursor, "center", DBL_MAX);
    Vec3 half = cull_last_vector(cursor.L, cursor.next, "half_extents", INFINITY);
    if (half.x < 0 || half.y < 0 || half.z < 0) {
        cull_fail(cursor.L, "half_extents is %s; pass numbers that are 0 or more",
                  vector_phrase(half).text);
    }
    return aabb_around(center, half);
}

static int return_new(lua_State *L, Aabb box) {
    return return_aabb(L, lua_gettop(L) + 1, box);
}

static int aabb_from_min_max(lua_State *L) {
    return return_new(L, read_min_max((Cursor){L, 1}));
}

static int aabb_from_center(lua_State *L) {
    return return_new(L, read_centered((Cursor){L, 1}));
}

static int aabb_from_points(lua_State *L) {
    Points points = cull_read_points(L);
    return return_new(L, cull_points_bounds(&points));
}

static int aabb_empty(lua_State *L) {
    take_arguments(L, 0);
    return return_new(L, AABB_EMPTY);
}

static int box_set_from_min_max(lua_State *L) {
    Aabb *box = self(L);
    *box = read_min_max((Cursor){L, 2});
    return return_self(L);
}

static int box_set_from_center(lua_State *L) {
    Aabb *box = self(L);
    *box = read_centered((Cursor){L, 2});
    return return_self(L);
}

static int box_min(lua_State *L) {
    take_arguments(L, 1);
    return cull_push_components(L, self(L)->min);
}

static int box_max(lua_State *L) {
    take_arguments(L, 1);
    return cull_push_components(L, self(L)->max);
}

static int box_center(lua_State *L) {
    take_arguments(L, 1);
    return cull_push_components(L, cull_aabb_center(self(L), vec3_splat(0)));
}

static int box_half_extents(lua_State *L) {
    take_arguments(L, 1);
    return cull_push_components(L, cull_aabb_half_extents(self(L)));
}

static int box_is_empty(lua_State *L) {
    take_arguments(L, 1);
    return return_boolean(L, aabb_is_empty(self(L)));
}

static int box_transformed(lua_State *L) {
    const Aabb *box = self(L);
    Mat4 matrix = cull_read_transformed_arguments(L);
    return return_aabb(L, 3, cull_aabb_transformed(box, &matrix));
}

static int box_merged(lua_State *L) {
    take_arguments(L, 3);
    const Aabb *box = self(L);
    Aabb other = read_aabb(argument(L, 2, "box"));
    return return_aabb(L, 3, aabb_merged(box, &other));
}

static int box_expanded(lua_State *L) {
    take_arguments(L, 3);
    const Aabb *box = self(L);
    Argument margin = argument(L, 2, "margin");
    double amount = cull_read_number(margin, -MAX_COORDINATE, INFINITY, "a number");
    Aabb expanded = aabb_is_empty(box) ? *box : aabb_expanded(box, amount);
    if (aabb_is_empty(&expanded) != aabb_is_empty(box)) {
        cull_refuse(margin, "shrink the box by no more than its least half extent");
    }
    return return_aabb(L, 3, expanded);
}

static int box_bounding_sphere(lua_State *L) {
    take_arguments(L, 2);
    return return_sphere(L, 2, cull_sphere_around(self(L)));
}

static int box_contains_point(lua_State *L) {
    const Aabb *box = self(L);
    Vec3 point = cull_last_vector(L, 2, "point", DBL_MAX);
    return return_boolean(L, cull_aabb_gap(box, &(Aabb){point, point}) <= 0);
}

static int box_intersects_aabb(lua_State *L) {
    take_arguments(L, 2);
    const Aabb *box = self(L);
    Aabb other = read_aabb(argument(L, 2, "box"));
    return return_boolean(L, cull_aabb_gap(box, &other) <= 0);
}

static int box_intersects_sphere(lua_State *L) {
    take_arguments(L, 2);
    const Aabb *box = self(L);
    Sphere sphere = read_sphere(argument(L, 2, "sphere"));
    return return_boolean(L, cull_sphere_meets_aabb(&sphere, box));
}

static int box_raycast(lua_State *L) {
    const Aabb *box = self(L);
    Ray ray = cull_last_ray(L, 2);
    double distance = cull_aabb_raycast(box, &ray);
    distance < 0 ? lua_pushnil(L) : lua_pushnumber(L, distance);
    return 1;
}

static int describe(lua_State *L) {
    const Aabb *box = self(L);
    lua_pushfstring(L, aabb_is_empty(box) ? "Aabb(empty)" : "Aabb(min %s, max %s)",
                    vector_phrase(box->min).text, vector_phrase(box->max).text);
    return 1;
}

static const luaL_Reg CONSTRUCTORS[] = {
    {"from_min_max", aabb_from_min_max},
    {"from_center", aabb_from_center},
    {"from_points", aabb_from_points},
    {"empty", aabb_empty},
    {NULL, NULL},
};

static const luaL_Reg METHODS[] = {
    {"set_from_min_max", box_set_from_min_max},
    {"set_from_center", box_set_from_center},
    {"min", box_min},
    {"max", box_max},
    {"center", box_center},
    {"half_extents", box_half_extents},
    {"is_empty", box_is_empty},
    {"transformed", box_transformed},
    {"merged", box_merged},
    {"expanded", box_expanded},
    {"bounding_sphere", box_bounding_sphere},
    {"contains_point", box_contains_point},
    {"intersects_aabb", box_intersects_aabb},
    {"intersects_sphere", box_intersects_sphere},
    {"raycast", box_raycast},
    {NULL, NULL},
};

const Api CULL_AABB_API = {&CULL_AABB, .describe = describe, .constructors = CONSTRUCTORS,
                           .methods = METHODS};
