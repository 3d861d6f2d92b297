// `shadows:cull`, and `shadows:explain`.
#include "binding/scene/explanation.h"
#include "binding/shadow/light.h"
#include "binding/shadow/shadow_renderer.h"
#include "binding/view/view.h"
#include "core/pipeline/light_occlusion.h"

// The stack of a cull. ITEM and NUMBER are an explanation's.
enum { SELF = 1, LIGHT, CAMERA, ITEM, NUMBER, VALUES, SCENE, FILTER, PASSES };

typedef struct {
    CullCall base;
    uint64_t epoch; // that ended as the run began
} ShadowCall;

_Static_assert(sizeof(ShadowCall) <= MAX_CALL_BYTES, "a continuation must hold the largest call");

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

static const Frustum *frustum_of_view(lua_State *L, const View *view, Frustum *enclosing) {
    Camera camera;
    if (view->latest.camera.count == 1) {
        return view->frustums;
    }
    if (!cull_frustum_enclosing(&view->latest.camera, &camera)) {
        cull_fail(L, "the view's frustums do not share a direction; use a view and a renderer for "
                     "each camera");
    }
    cull_frustum_from_camera(enclosing, &camera);
    return enclosing;
}

// NULL if the cull has no use for one.
static const Frustum *read_camera(lua_State *L, const Light *light, bool receivers,
                                  Frustum *spare) {
    Argument camera = argument(L, CAMERA, "camera");
    bool cascaded = light->kind == LIGHT_DIRECTIONAL;
    bool is_needed = cascaded || receivers;
    bool has_camera = is_given(camera);
    if (!has_camera && is_needed) {
        cull_refuse(camera, "pass the camera's Frustum, which %s",
                    cascaded ? "cascades are fitted to" : "receivers = true needs");
    }
    if (lua_istable(L, CAMERA)) {
        cull_refuse(camera, "pass one Frustum; for stereo, Frustum.enclosing makes one of several");
    }
    const Frustum *frustum = NULL;
    if (cull_to_object(L, CAMERA, &CULL_VIEW)) {
        const View *view = cull_read_culled_view(camera);
        frustum = is_needed ? frustum_of_view(L, view, spare) : NULL;
    } else if (has_camera) {
        frustum = read_frustum(camera);
    }
    if (cascaded) {
        check_can_split(L, light, frustum);
    }
    return is_needed ? frustum : NULL;
}

// Fills the stack up to FILTER.
static void push_values(lua_State *L) {
    lua_getuservalue(L, SELF);
    lua_rawgeti(L, VALUES, RENDERER_SCENE);
    lua_rawgeti(L, VALUES, RENDERER_FILTER);
}

static Scene *check_all_open(lua_State *L) {
    LuaScene *scene = lua_touserdata(L, SCENE);
    check_open(L, lua_touserdata(L, SELF));
    check_open(L, scene);
    check_open(L, lua_touserdata(L, PASSES));
    return &scene->scene;
}

static void note_inputs(lua_State *L, PassInputs *inputs, const Light *light,
                        const Frustum *camera) {
    bool has_view = cull_to_object(L, CAMERA, &CULL_VIEW);
    if (has_view || inputs->has_view) {
        has_view ? lua_pushvalue(L, CAMERA) : lua_pushboolean(L, false);
        lua_pushvalue(L, -1);
        cull_set_value(L, SELF, RENDERER_VIEW);
        cull_passes_set_view(L, PASSES);
    }
    inputs->light = *light;
    inputs->has_view = has_view;
    inputs->has_camera = camera != NULL;
    if (camera) {
        inputs->camera = *camera;
    }
}

// The plan has been made, and its frustums are on top of the stack.
static void make_request(lua_State *L, CullCall *query, Scene *scene, const Frustums *frustums) {
    const LuaShadowRenderer *renderer = lua_touserdata(L, SELF);
    LuaPasses *passes = lua_touserdata(L, PASSES);
    const PassInputs *inputs = &passes->inputs;
    Request *request = &query->request;
    query->source = SCENE;
    query->filter = lua_toboolean(L, FILTER) ? FILTER : 0;
    query->light = LIGHT;
    query->passes = PASSES;
    query->frustums = lua_gettop(L) - frustums->count + 1;
    cull_request_shadow(request, &scene->collection, &renderer->query, frustums);
    request->receivers = renderer->receivers && inputs->has_camera ? &inputs->camera : NULL;
    request->min_caster_size = renderer->min_screen_size;
    check_memory(L, cull_shadow_provide_occlusion(&passes->history, request));
    if (inputs->has_view) {
        check_memory(L, cull_view_as_light_camera(
                            cull_read_culled_view(argument(L, CAMERA, "camera")), scene, request));
    }
}

static Gauge gauge_of_camera(lua_State *L) {
    Argument camera = argument(L, CAMERA, "camera");
    if (cull_to_object(L, CAMERA, &CULL_VIEW)) {
        return cull_gauge_of_view(&cull_read_culled_view(camera)->latest);
    }
    return is_given(camera) ? cull_gauge_of_camera(read_frustum(camera)) : NO_GAUGE;
}

static void compare_batches(lua_State *L, const ShadowPlan *plan, ShadowChanges *changes) {
    LuaShadowRenderer *renderer = lua_touserdata(L, SELF);
    const LuaScene *scene = lua_touserdata(L, SCENE);
    ShadowHistory *history = &((LuaPasses *)lua_touserdata(L, PASSES))->history;
    history->count = 0; // should this fail, the next cull starts afresh
    const Gauge gauge = gauge_of_camera(L);
    unsigned changed = passes_changed(changes);
    check_memory(L, cull_batches_compare(&history->batches, &gauge, &scene->scene, plan,
                                         history->casters, &renderer->spare, &changed));
    changes->casters |= changed & ~passes_changed(changes);
}

static int commit(lua_State *L, Call *call) {
    ShadowCall *cull = (ShadowCall *)call;
    ShadowPlan *plan = &cull->base.request.shadow;
    const Scene *scene = check_all_open(L);
    LuaSource *source = lua_touserdata(L, SCENE);
    LuaPasses *passes = lua_touserdata(L, PASSES);
    ShadowChanges changes;
    cull_renderer_limit_buffers(L, PASSES);
    check_memory(L, cull_shadow_commit(&passes->history, &cull->base.request, &source->context,
                                       cull->epoch, &changes));
    if (scene->followers.count > 0) {
        compare_batches(L, plan, &changes);
    }
    cull_passes_publish(L, PASSES, SCENE, plan, &changes);
    return cull_continuation_return(L, 1);
}

static int renderer_cull(lua_State *L) {
    const LuaShadowRenderer *renderer = cull_read_self(L, &CULL_SHADOW_RENDERER);
    ShadowCall call;
    ShadowPlan *plan = &call.base.request.shadow;
    refuse_surplus(
        L, CAMERA,
        "options go to ShadowRenderer.new, and two eyes into Frustum.enclosing{left, right}");
    take_arguments(L, CAMERA);
    lua_settop(L, NUMBER);
    plan->light = *read_light(argument(L, LIGHT, "light"));
    push_values(L);
    LuaPasses *passes = cull_passes_provide(L, SELF, LIGHT, &renderer->form);
    cull_passes_reserve(L, PASSES, &plan->light);
    cull_continuation_reserve(L);

    Scene *scene = check_all_open(L);
    Frustum enclosing;
    const Frustum *camera = read_camera(L, &plan->light, renderer->receivers, &enclosing);
    note_inputs(L, &passes->inputs, &plan->light, camera);
    cull_shadow_plan(plan, camera, &passes->history);
    // The walk finds an omni light's casters from its position alone.
    bool needs_frustums = plan->light.kind != LIGHT_OMNI || renderer->query.exact ||
                          lua_toboolean(L, FILTER) || scene->callback_count > 0;
    Frustums frustums;
    cull_passes_push_frustums(L, PASSES, plan, needs_frustums, &frustums);
    begin_cull(&call.base, &CULL_SCENE_SOURCE, commit, sizeof call);
    make_request(L, &call.base, scene, &frustums);
    call.epoch = scene_end_epoch(scene);
    return cull_run_call(L, &call.base);
}

// Turns the arguments of `explain` into the stack of the light's latest cull.
static const LuaPasses *push_latest_cull(lua_State *L) {
    take_arguments(L, 4);
    read_light(argument(L, 3, "light"));
    lua_pushvalue(L, 3);
    lua_insert(L, LIGHT);
    lua_pushvalue(L, CAMERA); // the item is there now
    lua_replace(L, ITEM);
    push_values(L);
    const LuaPasses *passes = cull_passes_push(L, SELF, LIGHT);
    if (!passes || passes->shown == 0) {
        cull_fail(L, "the renderer has not culled that light yet; call shadows:cull first");
    }
    return passes;
}

static int renderer_explain(lua_State *L) {
    cull_read_self(L, &CULL_SHADOW_RENDERER);
    const LuaPasses *passes = push_latest_cull(L);
    check_memory(L, lua_checkstack(L, MAX_PASSES + LUA_MINSTACK));
    // A cascade culls with a frustum that is open toward the light. The one that its pass shows has
    // been closed round the casters since, so the explanation needs frustums of its own.
    for (int pass = 0; pass < MAX_PASSES; pass++) {
        cull_new_object(L, &CULL_FRUSTUM, 0);
    }
    cull_continuation_reserve(L);

    Scene *scene = check_all_open(L);
    ExplainCall call;
    ShadowPlan *plan = &call.base.request.shadow;
    plan->light = passes->inputs.light;
    cull_shadow_plan(plan, &passes->inputs.camera, &passes->history);
    Frustums frustums = {.count = plan->count};
    lua_settop(L, PASSES + plan->count);
    for (int pass = 0; pass < plan->count; pass++) {
        LuaFrustum *object = lua_touserdata(L, PASSES + 1 + pass);
        cull_frustum_from_camera(&object->frustum, &plan->cameras[pass]);
        frustums.at[pass] = &object->frustum;
    }
    cull_passes_push_view(L, PASSES);
    lua_replace(L, CAMERA);
    cull_begin_explanation(&call);
    make_request(L, &call.base, scene, &frustums);
    int number = (int)cull_read_integer(argument(L, NUMBER, "number"), 1, plan->count);
    const Request *request = &call.base.request;
    LuaSource *source = lua_touserdata(L, SCENE);
    if (request->pass_occlusions) {
        source_bring_up_to_date(source);
        check_memory(L, cull_restore_pass(request, &source->context, number - 1));
        cull_renderer_limit_buffers(L, PASSES);
    }
    return cull_run_explanation(L, &call, number - 1, argument(L, ITEM, "item"));
}

static const luaL_Reg DEFERRED[] = {
    {"cull", renderer_cull}, {"explain", renderer_explain}, {NULL, NULL}};

const Api CULL_SHADOW_CULLS = {&CULL_SHADOW_RENDERER, .deferred = DEFERRED};
