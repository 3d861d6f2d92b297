#include "binding/shadow/light.h"

#include "binding/geometry/bounds.h"
#include "binding/support/list.h"
#include "binding/support/options.h"
#include "binding/support/vector.h"

enum {
    OMNI = 1 << LIGHT_OMNI,
    SPOT = 1 << LIGHT_SPOT,
    SUN = 1 << LIGHT_DIRECTIONAL,
    LAMP = OMNI | SPOT
};

static void read_fov(Argument fov, const Option *option, void *fields) {
    *(double *)field_of(option, fields) = cull_read_number(fov, FOV_RANGE) / 2;
}

static bool push_fov(lua_State *L, const Option *option, const void *fields) {
    lua_pushnumber(L, *(const double *)field_of(option, fields) * 2);
    return true;
}

static void read_splits(Argument splits, const Option *option, void *fields) {
    (void)option;
    Light *light = fields;
    light->split_count = (int)cull_read_array(splits, 1, MAX_PASSES, "depths");
    for (int i = 0; i < light->split_count; i++) {
        Argument split = push_element(splits, (uint32_t)i + 1);
        light->splits[i] = cull_read_coordinate(split);
        if (i > 0 && light->splits[i] <= light->splits[i - 1]) {
            cull_refuse(split, "pass ascending depths");
        }
        lua_pop(splits.L, 1);
    }
}

static bool push_splits(lua_State *L, const Option *option, const void *fields) {
    (void)option;
    const Light *light = fields;
    cull_push_numbers(L, light->splits, (size_t)light->split_count);
    return true;
}

static const OptionType WHOLE_ANGLE = {read_fov, push_fov, false};
static const OptionType SPLITS = {read_splits, push_splits, false};

#define CONE_RANGE                                                                                 \
    MIN_SIZE, PI / 2 - DBL_EPSILON,                                                                \
        "radians, between 0 and pi / 2; for a wider light use Light.omni"
#define LAMBDA_RANGE 0, 1, "a number from 0 (uniform splits) to 1 (logarithmic)"
#define DISTANCE_RANGE MIN_SIZE, INFINITY, "a number above 0, or false"

#define LIGHT_OPTIONS(ROW)                                                                         \
    ROW("position", position, vec3_splat(0), LAMP, AS_POINT)                                       \
    ROW("direction", direction, vec3_splat(0), SPOT | SUN, AS_DIRECTION, REQUIRED)                 \
    ROW("half_angle", half_angle, 0, SPOT, AS_NUMBER(CONE_RANGE), REQUIRED)                        \
    ROW("range", range, 0, LAMP, AS_NUMBER(SIZE_RANGE), REQUIRED)                                  \
    ROW("near", near_depth, 0, LAMP, AS_NUMBER(SIZE_RANGE))                                        \
    ROW("fov", half_angle, PI / 4, OMNI, AS(WHOLE_ANGLE))                                          \
    ROW("cascades", cascades, 4, SUN, AS_INTEGER(1, MAX_PASSES))                                   \
    ROW("distance", distance, INFINITY, SUN, AS_NUMBER(DISTANCE_RANGE), OR_NONE)                   \
    ROW("lambda", lambda, 0.5, SUN, AS_NUMBER(LAMBDA_RANGE))                                       \
    ROW("resolution", resolution, call &SUN ? 2048 : 512, ANY_CALL, AS_INTEGER(4, 1 << 16))        \
    ROW("layers", layers, UINT32_MAX, ANY_CALL, AS_MASK)                                           \
    ROW("splits", split_count, 0, SUN, AS(SPLITS), OR_NONE)                                        \
    ROW("overlap", overlap, 0, SUN, AS_NUMBER(SHARE_RANGE))                                        \
    ROW("reach", reach, 0, SUN, AS_NUMBER(MARGIN_RANGE), OR_NONE, FLAG(has_reach))

DEFINE_OPTIONS(cull_light_options, Light, LIGHT_OPTIONS)

static Light *self(lua_State *L) {
    return &((LuaLight *)cull_read_self(L, &CULL_LIGHT))->light;
}

static Light edited(Light light, Argument table, unsigned call) {
    cull_overlay_options(table, cull_light_options(), call, &light);
    if (light.kind != LIGHT_DIRECTIONAL && light.near_depth >= light.range) {
        cull_fail(table.L, "near is %s and range is %s; make near the smaller",
                  cull_number_phrase(light.near_depth).text, cull_number_phrase(light.range).text);
    }
    if (isfinite(light.distance) && light.distance > MAX_COORDINATE) {
        cull_fail(table.L, "distance is %s; pass at most 1e30, or false",
                  cull_number_phrase(light.distance).text);
    }
    return light;
}

static int construct(lua_State *L, LightKind kind) {
    take_arguments(L, 1);
    Light light = {.kind = kind};
    cull_light_options_defaults(&light, 1U << kind);
    light = edited(light, argument(L, 1, "options"), 1U << kind | FROM_SCRATCH);
    ((LuaLight *)cull_new_object(L, &CULL_LIGHT, 0))->light = light;
    cull_push_weak_table(L, "k");
    lua_setuservalue(L, -2);
    return 1;
}

static int light_omni(lua_State *L) {
    return construct(L, LIGHT_OMNI);
}

static int light_spot(lua_State *L) {
    return construct(L, LIGHT_SPOT);
}

static int light_directional(lua_State *L) {
    return construct(L, LIGHT_DIRECTIONAL);
}

static int light_set(lua_State *L) {
    take_arguments(L, 2);
    Light *light = self(L);
    *light = edited(*light, cull_require_options(argument(L, 2, "options")), 1U << light->kind);
    return return_self(L);
}

static int light_get(lua_State *L) {
    take_arguments(L, 1);
    Light light = *self(L);
    light.near_depth = light_near_depth(&light);
    cull_push_options(L, cull_light_options(), 1U << light.kind, &light);
    return 1;
}

static int light_set_position(lua_State *L) {
    Light *light = self(L);
    if (light->kind == LIGHT_DIRECTIONAL) {
        cull_fail(L,
                  "a directional light has no position; turn it with light:set{direction = ...}");
    }
    light->position = cull_last_vector(L, 2, "position", MAX_COORDINATE);
    return return_self(L);
}

static int light_bounding_sphere(lua_State *L) {
    take_arguments(L, 2);
    const Light *light = self(L);
    if (light->kind == LIGHT_DIRECTIONAL) {
        lua_pushnil(L);
        return 1;
    }
    return return_sphere(L, 2, cull_light_sphere(light));
}

static int describe(lua_State *L) {
    const Light *light = self(L);
    if (light->kind == LIGHT_DIRECTIONAL) {
        lua_pushfstring(L, "Light(directional, along %s, %d cascades)",
                        vector_phrase(light->direction).text, cull_light_pass_count(light));
    } else {
        lua_pushfstring(L, "Light(%s, at %s, range %s)",
                        light->kind == LIGHT_OMNI ? "omni" : "spot",
                        vector_phrase(light->position).text, cull_number_phrase(light->range).text);
    }
    return 1;
}

static const luaL_Reg CONSTRUCTORS[] = {
    {"omni", light_omni},
    {"spot", light_spot},
    {"directional", light_directional},
    {NULL, NULL},
};

static const luaL_Reg METHODS[] = {
    {"set", light_set},
    {"get", light_get},
    {"set_position", light_set_position},
    {"bounding_sphere", light_bounding_sphere},
    {NULL, NULL},
};

const Type CULL_LIGHT = {.name = "Light", .size = sizeof(LuaLight), .has_user_value = true};
const Api CULL_LIGHT_API = {&CULL_LIGHT, .describe = describe, .constructors = CONSTRUCTORS,
                            .methods = METHODS, .options = {cull_light_options}};
