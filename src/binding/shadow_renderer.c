#include "binding/shadow_renderer.h"

#include "binding/frustum.h"
#include "binding/light.h"
#include "binding/passes.h"
#include "binding/scene.h"
#include "binding/support/list.h"
#include "binding/support/query.h"

typedef struct {
    Owner owner;
    Query query;
    bool receivers;
    Convention convention;
    Ranking ranking; // of lights
} LuaShadowRenderer;

enum { RENDERER_SCENE = 1, RENDERER_FILTER, RENDERER_VALUES = RENDERER_FILTER };

// The stack of a cull.
enum { SELF = 1, LIGHT, CAMERA, VALUES, SCENE, FILTER, PASSES_BY_RENDERER, PASSES };

typedef struct {
    QueryCall query;
    uint64_t epoch; // that ended as the run began
} ShadowCall;

_Static_assert(sizeof(ShadowCall) <= MAX_CALL_BYTES, "a continuation must hold the largest call");

static LuaShadowRenderer *self(lua_State *L) {
    return cull_read_self(L, &CULL_SHADOW_RENDERER);
}

static int renderer_new(lua_State *L) {
    const uint32_t allowed = OPTION(KEY_CONVENTION) | OPTION(KEY_SORT) | OPTION(KEY_EXACT) |
                             OPTION(KEY_FILTER) | OPTION(KEY_RECEIVERS);
    cull_read_object(argument(L, 1, "scene"), &CULL_SCENE);
    Options options = cull_read_options(argument(L, 2, "options"), CULL_QUERY_KEYS, allowed);
    Query query = QUERY_DEFAULTS;
    int filter = cull_read_query(&options, &query);
    LuaShadowRenderer *made = cull_new_object(L, &CULL_SHADOW_RENDERER, RENDERER_VALUES);
    int index = lua_gettop(L);
    made->query = query;
    READ_OPTION(&options, KEY_RECEIVERS, cull_read_boolean, made->receivers);
    READ_OPTION(&options, KEY_CONVENTION, cull_read_convention, made->convention);
    lua_pushvalue(L, 1);
    cull_set_value(L, index, RENDERER_SCENE);
    if (filter) {
        lua_pushvalue(L, filter);
        cull_set_value(L, index, RENDERER_FILTER);
    }
    return 1;
}

static void check_can_split(lua_State *L, const Light *light, const Frustum *camera) {
    if (!camera->is_camera || isinf(camera->near_depth)) {
        cull_fail(L, "camera has no depth range to split into cascades; pass a perspective or "
                     "orthographic camera");
    }
    double end = light_last_split(light, camera);
    if (isinf(end)) {
        cull_fail(L, "camera has no far plane, or its matrix has one too distant for float32 to "
                     "place; give the light a distance at which its shadows end");
    }
    if (end <= camera->near_depth) {
        cull_fail(L, "the light's %s is %s; make it greater than the camera's near, %s",
                  light->split_count ? "last split" : "distance", cull_number_phrase(end).text,
                  cull_number_phrase(camera->near_depth).text);
    }
}

// NULL if none is given and none is needed.
static const Frustum *read_view_camera(lua_State *L, const Light *light, bool receivers) {
    Argument camera = argument(L, CAMERA, "camera");
    bool cascaded = light->kind == LIGHT_DIRECTIONAL;
    if (!is_given(camera)) {
        if (!cascaded && !receivers) {
            return NULL;
        }
        cull_refuse(camera, "pass the camera's Frustum, which %s",
                    cascaded ? "cascades are fitted to" : "receivers = true needs");
    }
    if (lua_istable(L, CAMERA)) {
        cull_refuse(camera, "pass one Frustum; for stereo, Frustum.enclosing makes one of several");
    }
    const Frustum *frustum = read_frustum(camera);
    if (cascaded) {
        check_can_split(L, light, frustum);
    }
    return frustum;
}

// They are filed under the renderer's table of values, which closing it lets go of.
static void push_passes_of_light(lua_State *L) {
    lua_getuservalue(L, LIGHT);
    lua_pushvalue(L, VALUES);
    lua_rawget(L, PASSES_BY_RENDERER);
    // A light or renderer that a finalizer brought back may find that its passes did not.
    if (lua_isnil(L, PASSES) || ((const Header *)lua_touserdata(L, PASSES))->closed) {
        lua_pop(L, 1);
        cull_passes_new(L);
        lua_pushvalue(L, VALUES);
        lua_pushvalue(L, PASSES);
        lua_rawset(L, PASSES_BY_RENDERER);
    }
}

static Scene *check_all_open(lua_State *L) {
    LuaScene *scene = lua_touserdata(L, SCENE);
    check_open(L, lua_touserdata(L, SELF));
    check_open(L, scene);
    check_open(L, lua_touserdata(L, PASSES));
    return &scene->scene;
}

static int commit(lua_State *L, Call *call) {
    ShadowCall *cull = (ShadowCall *)call;
    ShadowPlan *plan = &cull->query.request.shadow;
    const Scene *scene = check_all_open(L);
    const LuaShadowRenderer *renderer = lua_touserdata(L, SELF);
    LuaSource *source = lua_touserdata(L, SCENE);
    LuaPasses *passes = lua_touserdata(L, PASSES);
    ShadowChanges changes;
    check_memory(L, cull_shadow_commit(&passes->history, plan, scene, &source->context, cull->epoch,
                                       &changes));
    cull_passes_publish(L, PASSES, SCENE, plan, &changes, &renderer->convention);
    return cull_continuation_return(L, &renderer->owner, 1);
}

static int renderer_cull(lua_State *L) {
    const LuaShadowRenderer *renderer = self(L);
    ShadowCall call;
    ShadowPlan *plan = &call.query.request.shadow;
    refuse_surplus(
        L, CAMERA,
        "options go to ShadowRenderer.new, and two eyes into Frustum.enclosing{left, right}");
    lua_settop(L, CAMERA);
    plan->light = *read_light(argument(L, LIGHT, "light"));
    lua_getuservalue(L, SELF);
    lua_rawgeti(L, VALUES, RENDERER_SCENE);
    bool has_filter = raw_element(L, VALUES, RENDERER_FILTER) != LUA_TBOOLEAN;
    push_passes_of_light(L);
    cull_passes_reserve(L, PASSES, &plan->light, &renderer->convention);
    cull_continuation_reserve(L);

    Scene *scene = check_all_open(L);
    const Frustum *camera = read_view_camera(L, &plan->light, renderer->receivers);
    Frustums frustums;
    cull_shadow_plan(plan, camera, &((const LuaPasses *)lua_touserdata(L, PASSES))->history);
    // The walk finds an omni light's casters from its position alone.
    bool needs_frustums = plan->light.kind != LIGHT_OMNI || renderer->query.exact || has_filter ||
                          scene->callback_count > 0;
    cull_passes_push_frustums(L, PASSES, plan, needs_frustums, &frustums);
    begin_query(&call.query, &CULL_SCENE_SOURCE, commit, sizeof call);
    call.query.source = SCENE;
    call.query.filter = has_filter ? FILTER : 0;
    call.query.light = LIGHT;
    call.query.frustums = lua_gettop(L) - frustums.count + 1;
    cull_request_shadow(&call.query.request, &scene->collection, &renderer->query, &frustums);
    call.query.request.receivers = renderer->receivers ? camera : NULL;
    call.epoch = scene_end_epoch(scene);
    return cull_run_query(L, &call.query);
}

static void rank_lights(Argument lights, const Frustum *camera, Ranking *ranking) {
    size_t count = ranking->count;
    ranking->count = 0;
    for (uint32_t i = 1; i <= count; i++) {
        const Light *light = read_light(push_element(lights, i));
        lua_pop(lights.L, 1);
        if (light->kind == LIGHT_DIRECTIONAL) {
            ranking->at[ranking->count++] = (Ranked){0, i};
        } else if (cull_light_reaches(light, camera)) {
            ranking->at[ranking->count++] =
                (Ranked){~rank_of_number(cull_light_screen_size(light, camera)), i};
        }
    }
    cull_ranking_sort(ranking);
}

static int renderer_visible_lights(lua_State *L) {
    LuaShadowRenderer *renderer = self(L);
    lua_settop(L, 4);
    Argument lights = argument(L, 2, "lights");
    uint32_t count = cull_read_array(lights, 0, MAX_OBJECTS, "lights");
    const Frustum *camera = read_frustum(argument(L, 3, "camera"));
    cull_read_out(argument(L, 4, "out"));
    if (lua_rawequal(L, 2, 4)) {
        cull_fail(L, "out is the array of lights itself; pass another table");
    }
    if (!camera->is_camera) {
        cull_fail(L, "camera is made from planes, and has no eye to judge sizes from; pass a "
                     "perspective or orthographic one");
    }
    Ranking *ranking = &renderer->ranking;
    check_open(L, renderer);
    check_memory(L, cull_ranking_resize(ranking, &renderer->owner.memory, count));
    rank_lights(lights, camera, ranking);
    for (size_t i = 0; i < ranking->count; i++) {
        raw_element(L, lights.index, ranking->at[i].id);
        set_raw_element(L, 4, i + 1);
    }
    cull_end_list(L, 4, ranking->count);
    return cull_push_list(L, 4, ranking->count);
}

static int describe(lua_State *L) {
    lua_pushfstring(L, "ShadowRenderer(%s)",
                    self(L)->receivers ? "casters for receivers in view" : "all casters");
    return 1;
}

static void release(void *object) {
    LuaShadowRenderer *renderer = object;
    ARRAY_FREE(&renderer->owner.memory, &renderer->ranking);
}

static const luaL_Reg CONSTRUCTORS[] = {{"new", renderer_new}, {NULL, NULL}};
static const luaL_Reg METHODS[] = {{"visible_lights", renderer_visible_lights}, {NULL, NULL}};
static const luaL_Reg DEFERRED[] = {{"cull", renderer_cull}, {NULL, NULL}};

const Type CULL_SHADOW_RENDERER = {
    .name = "ShadowRenderer",
    .size = sizeof(LuaShadowRenderer),
    .release = release,
    .describe = describe,
    .constructors = CONSTRUCTORS,
    .methods = METHODS,
    .deferred = DEFERRED,
};
