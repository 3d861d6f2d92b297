// `shadows:visible_lights`.
#include "binding/shadow/light.h"
#include "binding/shadow/shadow_renderer.h"
#include "binding/support/list.h"
#include "binding/view/view.h"

enum { SELF = 1, LIGHTS, CAMERA, OUT };

static bool meets_camera(const Light *light, const Frustum *camera, const View *view) {
    return view ? cull_view_sees_light(view, light) : cull_light_meets(light, camera);
}

// A filter cannot be asked here, and might refuse any wall. Narrow faces leave light unshadowed.
static bool may_be_shut_in(lua_State *L, const Light *light, const View *view) {
    const LuaShadowRenderer *renderer = lua_touserdata(L, SELF);
    if (!view || !renderer->query.resolution || light->kind == LIGHT_DIRECTIONAL ||
        (light->kind == LIGHT_OMNI && light->half_angle < PI / 4)) {
        return false;
    }
    cull_push_value(L, SELF, RENDERER_FILTER);
    const bool has_filter = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return !has_filter &&
           !cull_view_sees(view, &(Shape){.box = {light->position, light->position}});
}

// Their occlusion is kept with their passes. Making those can run finalizers, so it comes first.
static void provide_passes(Argument lights, uint32_t count) {
    lua_State *L = lights.L;
    for (uint32_t i = 1; i <= count; i++) {
        const Light *light = read_light(push_element(lights, i));
        const View *view = cull_read_culled_view(argument(L, CAMERA, "camera"));
        check_open(L, lua_touserdata(L, SELF));
        if (may_be_shut_in(L, light, view) && cull_view_sees_light(view, light)) {
            cull_passes_provide(L, SELF, lua_gettop(L),
                                &((const LuaShadowRenderer *)lua_touserdata(L, SELF))->form);
        }
        lua_settop(L, OUT);
    }
}

// For the light on top.
static bool is_shut_in(lua_State *L, const Light *light, View *view) {
    LuaShadowRenderer *renderer = lua_touserdata(L, SELF);
    LuaPasses *passes = cull_passes_push(L, SELF, lua_gettop(L));
    const int passes_index = lua_gettop(L);
    cull_push_value(L, SELF, RENDERER_SCENE);
    LuaScene *source = lua_touserdata(L, -1);
    check_open(L, source);
    if (!passes || passes->owner.header.closed) {
        return false;
    }
    Request request;
    Frustum frustums[CUBE_FACES];
    ShadowPlan *plan = &request.shadow;
    plan->light = *light;
    cull_shadow_plan(plan, NULL, &passes->history);
    Frustums faces = {.count = plan->count};
    for (int i = 0; i < plan->count && (light->kind == LIGHT_SPOT || renderer->query.exact); i++) {
        cull_frustum_from_camera(&frustums[i], &plan->cameras[i]);
        faces.at[i] = &frustums[i];
    }
    cull_request_shadow(&request, &source->scene.collection, &renderer->query, &faces);
    request.min_caster_size = renderer->min_screen_size;
    scene_end_epoch(&source->scene);
    bool may_see = true;
    check_memory(L, cull_view_as_light_camera(view, &source->scene, &request) &&
                        cull_shadow_provide_occlusion(&passes->history, &request) &&
                        cull_run_to_occlusion(&request, &source->source.context) &&
                        cull_view_sees_lit_space(view, plan, request.pass_occlusions,
                                                 passes->history.occlusion->lit, &may_see));
    cull_renderer_limit_buffers(L, passes_index);
    return !may_see;
}

// `view` is NULL, or the one whose first frustum `camera` is.
static void rank_lights(Argument lights, const Frustum *camera, View *view, Ranking *ranking) {
    lua_State *L = lights.L;
    size_t count = ranking->count;
    ranking->count = 0;
    for (uint32_t i = 1; i <= count; i++) {
        const Light *light = read_light(push_element(lights, i));
        if (light->kind == LIGHT_DIRECTIONAL) {
            ranking->at[ranking->count++] = (Ranked){0, i};
        } else if (meets_camera(light, camera, view) &&
                   !(may_be_shut_in(L, light, view) && is_shut_in(L, light, view))) {
            ranking->at[ranking->count++] =
                (Ranked){~rank_of_number(cull_light_screen_size(light, camera)), i};
        }
        lua_settop(L, OUT);
    }
    cull_ranking_sort(ranking);
}

static int renderer_visible_lights(lua_State *L) {
    LuaShadowRenderer *renderer = cull_read_self(L, &CULL_SHADOW_RENDERER);
    take_arguments(L, OUT);
    Argument lights = argument(L, LIGHTS, "lights");
    uint32_t count = cull_read_array(lights, 0, MAX_OBJECTS, "lights");
    cull_read_out(argument(L, OUT, "out"));
    const bool has_view = cull_to_object(L, CAMERA, &CULL_VIEW);
    if (has_view && renderer->query.resolution) {
        provide_passes(lights, count);
    }
    Argument given = argument(L, CAMERA, "camera");
    View *view = has_view ? cull_read_culled_view(given) : NULL;
    const Frustum *camera = view ? view->frustums : read_frustum(given);
    if (lua_rawequal(L, LIGHTS, OUT)) {
        cull_fail(L, "out is the array of lights itself; pass another table");
    }
    if (!camera->is_camera) {
        cull_fail(L, "camera is made from planes, and has no eye to judge sizes from; pass a "
                     "perspective or orthographic one");
    }
    Ranking *ranking = &renderer->ranking;
    check_open(L, renderer);
    check_memory(L, cull_ranking_resize(ranking, &renderer->owner.memory, count));
    rank_lights(lights, camera, view, ranking);
    for (size_t i = 0; i < ranking->count; i++) {
        raw_element(L, lights.index, ranking->at[i].id);
        set_raw_element(L, OUT, i + 1);
    }
    cull_end_list(L, OUT, ranking->count);
    return cull_push_list(L, OUT, ranking->count);
}

static const luaL_Reg METHODS[] = {{"visible_lights", renderer_visible_lights}, {NULL, NULL}};

const Api CULL_VISIBLE_LIGHTS = {&CULL_SHADOW_RENDERER, .methods = METHODS};
