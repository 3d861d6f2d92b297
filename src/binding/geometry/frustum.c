#include "binding/geometry/frustum.h"

#include "binding/geometry/bounds.h"
#include "binding/support/list.h"
#include "binding/support/vector.h"
#include "core/geometry/portal.h"

static LuaFrustum *self(lua_State *L) {
    LuaFrustum *object = cull_read_self(L, &CULL_FRUSTUM);
    frustum_of(object);
    return object;
}

int cull_read_camera(Argument camera, Frustums *frustums) {
    lua_State *L = camera.L;
    LuaFrustum *only = cull_to_object(L, camera.index, &CULL_FRUSTUM);
    if (only) {
        *frustums = (Frustums){{frustum_of(only)}, 1};
        return camera.index;
    }
    if (!lua_istable(L, camera.index)) {
        cull_refuse(camera, "pass a Frustum, or an array of 1 to %d", MAX_FRUSTUMS);
    }
    frustums->count = (int)cull_read_array(camera, 1, MAX_FRUSTUMS, "frustums");
    check_memory(L, lua_checkstack(L, MAX_FRUSTUMS + LUA_MINSTACK));
    for (int i = 0; i < frustums->count; i++) {
        frustums->at[i] = read_frustum(push_element(camera, (uint32_t)i + 1));
    }
    return lua_gettop(L) - frustums->count + 1;
}

static Containment classify_box(lua_State *L) {
    take_arguments(L, 2);
    const Frustum *frustum = &self(L)->frustum;
    Aabb box = read_aabb(argument(L, 2, "box"));
    return cull_frustum_classify_aabb(frustum, &box);
}

static Containment classify_sphere(lua_State *L) {
    take_arguments(L, 2);
    const Frustum *frustum = &self(L)->frustum;
    Sphere sphere = read_sphere(argument(L, 2, "sphere"));
    return cull_frustum_classify_sphere(frustum, &sphere);
}

static int return_containment(lua_State *L, Containment containment) {
    static const char *const names[] = {"outside", "intersects", "inside"};
    lua_pushstring(L, names[containment]);
    return 1;
}

static int frustum_contains_point(lua_State *L) {
    const Frustum *frustum = &self(L)->frustum;
    Sphere point = {cull_last_vector(L, 2, "point", DBL_MAX), 0};
    return return_boolean(L, cull_frustum_classify_sphere(frustum, &point) != OUTSIDE);
}

static int frustum_contains_sphere(lua_State *L) {
    return return_boolean(L, classify_sphere(L) != OUTSIDE);
}

static int frustum_contains_aabb(lua_State *L) {
    return return_boolean(L, classify_box(L) != OUTSIDE);
}

static int frustum_classify_sphere(lua_State *L) {
    return return_containment(L, classify_sphere(L));
}

static int frustum_classify_aabb(lua_State *L) {
    return return_containment(L, classify_box(L));
}

static int frustum_contains_aabb_exact(lua_State *L) {
    take_arguments(L, 3);
    const LuaFrustum *object = self(L);
    PlacedShape shape = {.local.box = read_aabb(argument(L, 2, "box")), .transform = MAT4_IDENTITY};
    if (!lua_isnoneornil(L, 3)) {
        shape.transform = cull_read_transform(argument(L, 3, "matrix"), &object->convention);
    }
    return return_boolean(L, cull_shape_in_frustum(&shape, &object->frustum, NULL));
}

static int frustum_cull(lua_State *L) {
    const Frustum *frustum = &self(L)->frustum;
    take_arguments(L, 3);
    Argument bounds = argument(L, 2, "bounds");
    uint32_t count = cull_read_array(bounds, 0, INT32_MAX, "Aabb and Sphere");
    cull_read_out(argument(L, 3, "out"));
    size_t kept = 0;
    for (uint32_t i = 1; i <= count; i++) {
        Shape shape = cull_read_shape(push_element(bounds, i), "an Aabb or a Sphere");
        lua_pop(L, 1);
        if ((shape.is_sphere ? cull_frustum_classify_sphere(frustum, &shape.sphere)
                             : cull_frustum_classify_aabb(frustum, &shape.box)) != OUTSIDE) {
            push_integer(L, i);
            set_raw_element(L, 3, ++kept);
        }
    }
    cull_end_list(L, 3, kept);
    return cull_push_list(L, 3, kept);
}

static Portal read_portal(Argument points) {
    Portal portal = {.count = (int)cull_read_array(points, 3, MAX_PORTAL_POINTS, "vectors")};
    for (int i = 0; i < portal.count; i++) {
        portal.points[i] = cull_read_point(push_element(points, (uint32_t)i + 1));
        lua_pop(points.L, 1);
    }
    if (!cull_portal_is_flat(&portal)) {
        cull_fail(points.L, "points do not lie in one plane; pass the corners of a flat opening");
    }
    return portal;
}

static int frustum_through(lua_State *L) {
    const LuaFrustum *object = self(L);
    take_arguments(L, 3);
    Portal portal = read_portal(argument(L, 2, "points"));
    if (!lua_isnil(L, 3)) {
        read_frustum(argument(L, 3, "out"));
    }
    Frustum narrowed = object->frustum;
    if (!narrowed.is_camera) {
        cull_fail(L, "the frustum is made from planes, and has no eye to look from; narrow a "
                     "perspective or orthographic one");
    }
    if (!cull_frustum_narrow(&narrowed, &portal)) {
        lua_pushnil(L);
        return 1;
    }
    LuaFrustum *out = cull_push_out_object(L, 3, &CULL_FRUSTUM);
    set_frustum(out, &narrowed);
    out->convention = object->convention;
    return 1;
}

static int frustum_eye(lua_State *L) {
    take_arguments(L, 1);
    const Frustum *frustum = &self(L)->frustum;
    lua_pushnil(L);
    return frustum->is_camera ? cull_push_components(L, frustum->eye) : 1;
}

static int frustum_planes(lua_State *L) {
    const Frustum frustum = self(L)->frustum;
    take_arguments(L, 2);
    cull_read_out(argument(L, 2, "out"));
    size_t count = (size_t)frustum.plane_count;
    for (size_t i = 0; i < count; i++) {
        const Plane *plane = &frustum.planes[i];
        cull_write_tuple(
            L, 2, i + 1,
            (double[]){plane->normal.x, plane->normal.y, plane->normal.z, plane->offset}, 4);
    }
    cull_end_list(L, 2, count);
    return cull_push_list(L, 2, count);
}

static int frustum_corners(lua_State *L) {
    const Frustum frustum = self(L)->frustum;
    take_arguments(L, 2);
    cull_read_out(argument(L, 2, "out"));
    if (!frustum.has_corners) {
        lua_pushnil(L);
        return 1;
    }
    for (size_t i = 0; i < 8; i++) {
        cull_write_tuple(L, 2, i + 1, frustum.corners[i].at, 3);
    }
    cull_end_list(L, 2, 8);
    return cull_push_list(L, 2, 8);
}

static int frustum_bounds(lua_State *L) {
    take_arguments(L, 2);
    return return_aabb(L, 2, self(L)->frustum.bounds);
}

static int describe(lua_State *L) {
    const Frustum *frustum = &self(L)->frustum;
    if (!frustum->is_camera) {
        lua_pushfstring(L, "Frustum(%d planes)", frustum->plane_count);
        return 1;
    }
    lua_pushfstring(L, "Frustum(%s, at %s, looking along %s, near %s, far %s)",
                    frustum->perspective ? "perspective" : "orthographic",
                    vector_phrase(frustum->eye).text, vector_phrase(frustum->forward).text,
                    cull_number_phrase(frustum->near_depth).text,
                    cull_number_phrase(frustum->far_depth).text);
    return 1;
}

static const luaL_Reg METHODS[] = {
    {"contains_point", frustum_contains_point},
    {"contains_sphere", frustum_contains_sphere},
    {"contains_aabb", frustum_contains_aabb},
    {"classify_sphere", frustum_classify_sphere},
    {"classify_aabb", frustum_classify_aabb},
    {"contains_aabb_exact", frustum_contains_aabb_exact},
    {"cull", frustum_cull},
    {"through", frustum_through},
    {"eye", frustum_eye},
    {"planes", frustum_planes},
    {"corners", frustum_corners},
    {"bounds", frustum_bounds},
    {NULL, NULL},
};

const Type CULL_FRUSTUM = {.name = "Frustum", .size = sizeof(LuaFrustum)};
const Api CULL_FRUSTUM_API = {&CULL_FRUSTUM, .describe = describe, .methods = METHODS};
