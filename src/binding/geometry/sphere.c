#include "binding/geometry/bounds.h"
#include "binding/support/vector.h"

static Sphere *self(lua_State *L) {
    return &((LuaSphere *)cull_read_self(L, &CULL_SPHERE))->sphere;
}

static Sphere read_center_radius(Cursor cursor) {
    Vec3 center = cull_next_vector(&cursor, "center", DBL_MAX);
    take_arguments(cursor.L, cursor.next);
    return (Sphere){center, cull_read_length(next_argument(&cursor, "radius"))};
}

static int sphere_new(lua_State *L) {
    Sphere sphere = read_center_radius((Cursor){L, 1});
    return return_sphere(L, lua_gettop(L) + 1, sphere);
}

static int sphere_from_points(lua_State *L) {
    Points points = cull_read_points(L);
    if (points.count == 0) {
        cull_fail(L,
                  "points is empty; a sphere needs at least one, but Aabb.from_points takes none");
    }
    Aabb box = cull_points_bounds(&points);
    Vec3 center = cull_aabb_center(&box, vec3_splat(0));
    double radius = 0;
    for (size_t i = 0; i < points.count; i++) {
        radius = larger(radius, vec3_distance(cull_point_at(&points, i), center));
    }
    return return_sphere(L, lua_gettop(L) + 1, (Sphere){center, radius_rounded_up(radius)});
}

static int sphere_set(lua_State *L) {
    Sphere *sphere = self(L);
    *sphere = read_center_radius((Cursor){L, 2});
    return return_self(L);
}

static int sphere_center(lua_State *L) {
    take_arguments(L, 1);
    return cull_push_components(L, self(L)->center);
}

static int sphere_radius(lua_State *L) {
    take_arguments(L, 1);
    lua_pushnumber(L, self(L)->radius);
    return 1;
}

static int sphere_transformed(lua_State *L) {
    const Sphere *sphere = self(L);
    Mat4 matrix = cull_read_transformed_arguments(L);
    return return_sphere(L, 3, cull_sphere_transformed(sphere, &matrix));
}

static int sphere_merged(lua_State *L) {
    take_arguments(L, 3);
    const Sphere *sphere = self(L);
    Sphere other = read_sphere(argument(L, 2, "sphere"));
    return return_sphere(L, 3, cull_sphere_merged(sphere, &other));
}

static int sphere_expanded(lua_State *L) {
    take_arguments(L, 3);
    const Sphere *sphere = self(L);
    double margin = cull_read_number(argument(L, 2, "margin"), -smaller(sphere->radius, DBL_MAX),
                                     INFINITY, "a number that leaves the radius 0 or more");
    return return_sphere(L, 3, (Sphere){sphere->center, sphere->radius + margin});
}

static int sphere_bounding_box(lua_State *L) {
    take_arguments(L, 2);
    return return_aabb(L, 2, sphere_bounds(self(L)));
}

static int sphere_contains_point(lua_State *L) {
    const Sphere *sphere = self(L);
    Vec3 point = cull_last_vector(L, 2, "point", DBL_MAX);
    return return_boolean(L, cull_spheres_meet(sphere, &(Sphere){point, 0}));
}

static int sphere_intersects_aabb(lua_State *L) {
    take_arguments(L, 2);
    const Sphere *sphere = self(L);
    Aabb box = read_aabb(argument(L, 2, "box"));
    return return_boolean(L, cull_sphere_meets_aabb(sphere, &box));
}

static int sphere_intersects_sphere(lua_State *L) {
    take_arguments(L, 2);
    const Sphere *sphere = self(L);
    Sphere other = read_sphere(argument(L, 2, "sphere"));
    return return_boolean(L, cull_spheres_meet(sphere, &other));
}

static int describe(lua_State *L) {
    const Sphere *sphere = self(L);
    lua_pushfstring(L, "Sphere(center %s, radius %s)", vector_phrase(sphere->center).text,
                    cull_number_phrase(sphere->radius).text);
    return 1;
}

static const luaL_Reg CONSTRUCTORS[] = {
    {"new", sphere_new},
    {"from_points", sphere_from_points},
    {NULL, NULL},
};

static const luaL_Reg METHODS[] = {
    {"set", sphere_set},
    {"center", sphere_center},
    {"radius", sphere_radius},
    {"transformed", sphere_transformed},
    {"merged", sphere_merged},
    {"expanded", sphere_expanded},
    {"bounding_box", sphere_bounding_box},
    {"contains_point", sphere_contains_point},
    {"intersects_aabb", sphere_intersects_aabb},
    {"intersects_sphere", sphere_intersects_sphere},
    {NULL, NULL},
};

const Api CULL_SPHERE_API = {&CULL_SPHERE, .describe = describe, .constructors = CONSTRUCTORS,
                             .methods = METHODS};
