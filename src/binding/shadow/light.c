#include "binding/shadow/light.h"

#include "binding/geometry/bounds.h"
#include "binding/support/list.h"
#include "binding/support/vector.h"

enum {
    POSITION,
    DIRECTION,
    HALF_ANGLE,
    RANGE,
    NEAR,
    FOV,
    CASCADES,
    DISTANCE,
    LAMBDA,
    RESOLUTION,
    LAYERS,
    SPLITS,
    OVERLAP,
    REACH
};

static const char *const KEYS[] = {"position", "direction", "half_angle", "range",  "near",
                                   "fov",      "cascades",  "distance",   "lambda", "resolution",
                                   "layers",   "splits",    "overlap",    "reach",  NULL};

static const struct {
    const char *name;
    uint32_t required, optional;
} KINDS[] = {
    [LIGHT_OMNI] = {"omni", OPTION(RANGE),
                    OPTION(POSITION) | OPTION(NEAR) | OPTION(FOV) | OPTION(LAYERS)},
    [LIGHT_SPOT] = {"spot", OPTION(DIRECTION) | OPTION(HALF_ANGLE) | OPTION(RANGE),
                    OPTION(POSITION) | OPTION(NEAR) | OPTION(LAYERS)},
    [LIGHT_DIRECTIONAL] = {"directional", OPTION(DIRECTION),
                           OPTION(CASCADES) | OPTION(DISTANCE) | OPTION(LAMBDA) |
                               OPTION(RESOLUTION) | OPTION(LAYERS) | OPTION(SPLITS) |
                               OPTION(OVERLAP) | OPTION(REACH)},
};

static Light *self(lua_State *L) {
    return &((LuaLight *)cull_read_self(L, &CULL_LIGHT))->light;
}

static double read_half_angle(Argument angle) {
    return cull_read_number(angle, MIN_SIZE, nextafter(PI / 2, 0),
                            "radians, between 0 and pi / 2; for a wider light use Light.omni");
}

static double read_half_fov(Argument fov) {
    return cull_read_fov(fov) / 2;
}

static int read_cascades(Argument count) {
    return (int)cull_read_integer(count, 1, MAX_PASSES);
}

static int read_resolution(Argument texels) {
    return (int)cull_read_integer(texels, 4, 1 << 16);
}

static double read_lambda(Argument share) {
    return cull_read_number(share, 0, 1, "a number from 0 (uniform splits) to 1 (logarithmic)");
}

static double read_distance(Argument distance) {
    double limit = cull_read_limit(distance);
    return isinf(limit) ? limit : cull_read_size(distance);
}

static double read_overlap(Argument share) {
    return cull_read_number(share, 0, nextafter(1, 0), "a share of a slice, from 0 to below 1");
}

static void read_splits(Argument splits, Light *light) {
    light->split_count = is_set(splits) ? (int)cull_read_array(splits, 1, MAX_PASSES, "depths") : 0;
    for (int i = 0; i < light->split_count; i++) {
        Argument split = push_element(splits, (uint32_t)i + 1);
        light->splits[i] = cull_read_coordinate(split);
        if (i > 0 && light->splits[i] <= light->splits[i - 1]) {
            cull_refuse(split, "pass ascending depths");
        }
        lua_pop(splits.L, 1);
    }
}

static void read_reach(Argument reach, Light *light) {
    light->has_reach = is_set(reach);
    if (light->has_reach) {
        light->reach = cull_read_number(reach, 0, MAX_COORDINATE, "a finite length, or false");
    }
}

static Light edited(Light light, Argument table, uint32_t required) {
    Options options =
        cull_read_options(table, KEYS, KINDS[light.kind].required | KINDS[light.kind].optional);
    for (int key = 0; KEYS[key]; key++) {
        if (required & OPTION(key) && !is_given(option(&options, key))) {
            cull_refuse(option(&options, key),
                        "give it, as this kind of light has no default for it");
        }
    }
    READ_OPTION(&options, POSITION, cull_read_point, light.position);
    READ_OPTION(&options, DIRECTION, cull_read_direction, light.direction);
    READ_OPTION(&options, HALF_ANGLE, read_half_angle, light.half_angle);
    READ_OPTION(&options, RANGE, cull_read_size, light.range);
    READ_OPTION(&options, NEAR, cull_read_size, light.near_depth);
    READ_OPTION(&options, FOV, read_half_fov, light.half_angle);
    READ_OPTION(&options, CASCADES, read_cascades, light.cascades);
    READ_OPTION(&options, DISTANCE, read_distance, light.distance);
    READ_OPTION(&options, LAMBDA, read_lambda, light.lambda);
    READ_OPTION(&options, RESOLUTION, read_resolution, light.resolution);
    READ_OPTION(&options, LAYERS, cull_read_mask, light.layers);
    READ_OPTION(&options, OVERLAP, read_overlap, light.overlap);
    if (is_given(option(&options, SPLITS))) {
        read_splits(option(&options, SPLITS), &light);
    }
    if (is_given(option(&options, REACH))) {
        read_reach(option(&options, REACH), &light);
    }
    if (light.kind != LIGHT_DIRECTIONAL && light.near_depth >= light.range) {
        cull_fail(table.L, "near is %s and range is %s; make near the smaller",
                  cull_number_phrase(light.near_depth).text, cull_number_phrase(light.range).text);
    }
    return light;
}

static void push_weak_keyed_table(lua_State *L) {
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushliteral(L, "k");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
}

static int construct(lua_State *L, LightKind kind) {
    Light light = {.kind = kind,
                   .layers = UINT32_MAX,
                   .half_angle = PI / 4,
                   .cascades = 4,
                   .resolution = 2048,
                   .distance = INFINITY,
                   .lambda = 0.5};
    light = edited(light, argument(L, 1, "options"), KINDS[kind].required);
    ((LuaLight *)cull_new_object(L, &CULL_LIGHT, 0))->light = light;
    push_weak_keyed_table(L);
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
    Light *light = self(L);
    *light = edited(*light, cull_require_options(argument(L, 2, "options")), 0);
    return return_self(L);
}

static void set_cascade_fields(lua_State *L, const Light *light) {
    cull_set_integer(L, KEYS[CASCADES], light->cascades);
    cull_set_number(L, KEYS[LAMBDA], light->lambda);
    cull_set_integer(L, KEYS[RESOLUTION], light->resolution);
    if (isfinite(light->distance)) {
        cull_set_number(L, KEYS[DISTANCE], light->distance);
    }
    if (light->split_count) {
        cull_set_numbers(L, KEYS[SPLITS], light->splits, (size_t)light->split_count);
    }
    if (light->overlap > 0) {
        cull_set_number(L, KEYS[OVERLAP], light->overlap);
    }
    if (light->has_reach) {
        cull_set_number(L, KEYS[REACH], light->reach);
    }
}

static int light_get(lua_State *L) {
    const Light light = *self(L);
    lua_newtable(L);
    cull_set_integer(L, KEYS[LAYERS], light.layers);
    if (light.kind != LIGHT_OMNI) {
        cull_set_numbers(L, KEYS[DIRECTION], light.direction.at, 3);
    }
    if (light.kind != LIGHT_DIRECTIONAL) {
        bool is_omni = light.kind == LIGHT_OMNI;
        cull_set_numbers(L, KEYS[POSITION], light.position.at, 3);
        cull_set_number(L, KEYS[RANGE], light.range);
        cull_set_number(L, KEYS[NEAR], light_near_depth(&light));
        cull_set_number(L, KEYS[is_omni ? FOV : HALF_ANGLE], light.half_angle * (is_omni ? 2 : 1));
        return 1;
    }
    set_cascade_fields(L, &light);
    return 1;
}

static int light_set_position(lua_State *L) {
    Light *light = self(L);
    if (light->kind == LIGHT_DIRECTIONAL) {
        cull_fail(L,
                  "a directional light has no position; turn it with light:set{direction = ...}");
    }
    light->position = cull_next_point(&(Cursor){L, 2}, "position");
    return return_self(L);
}

static int light_bounding_sphere(lua_State *L) {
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
        lua_pushfstring(L, "Light(%s, at %s, range %s)", KINDS[light->kind].name,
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

const Type CULL_LIGHT = {
    .name = "Light",
    .size = sizeof(LuaLight),
    .has_user_value = true,
    .describe = describe,
    .constructors = CONSTRUCTORS,
    .methods = METHODS,
};
