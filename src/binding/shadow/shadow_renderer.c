#include "binding/shadow/shadow_renderer.h"

#include "binding/shadow/light.h"
#include "binding/support/list.h"
#include "binding/view/view.h"

typedef struct {
    Query query;
    bool receivers;
    double min_screen_size;
    PassForm form;
    int filter;
} RendererOptions;

static const char *const SORT_NAMES[] = {"near", "far", "key", NULL};

#define RENDERER_OPTIONS(ROW)                                                                      \
    ROW("convention", form.convention, CULL_OPENGL, ANY_CALL, AS(CULL_AS_CONVENTION))              \
    ROW("sort", query.sort, SORT_NONE, ANY_CALL, AS_CHOICE(SORT_NAMES), OR_NONE)                   \
    ROW("exact", query.exact, false, ANY_CALL, AS_BOOLEAN)                                         \
    ROW("filter", filter, 0, ANY_CALL, AS_CALLBACK, HELD_AT(RENDERER_FILTER))                      \
    ROW("receivers", receivers, false, ANY_CALL, AS_BOOLEAN)                                       \
    ROW("min_screen_size", min_screen_size, 0, ANY_CALL, AS_NUMBER(MARGIN_RANGE))                  \
    ROW("buffers", form.buffers, false, ANY_CALL, AS_BOOLEAN)

DEFINE_OPTIONS(cull_renderer_options, RendererOptions, RENDERER_OPTIONS)

static LuaShadowRenderer *self(lua_State *L) {
    return cull_read_self(L, &CULL_SHADOW_RENDERER);
}

static bool is_same_form(const PassForm *a, const PassForm *b) {
    const Convention *first = &a->convention;
    const Convention *second = &b->convention;
    return a->buffers == b->buffers && first->preset == second->preset &&
           first->layout == second->layout &&
           memcmp(&first->clip, &second->clip, sizeof first->clip) == 0 &&
           memcmp(first->keys, second->keys, sizeof first->keys) == 0;
}

static RendererOptions options_of(const LuaShadowRenderer *renderer) {
    return (RendererOptions){renderer->query, renderer->receivers, renderer->min_screen_size,
                             renderer->form, 0};
}

// `renderer` is the object's index, and its options are at 2.
static void apply_options(lua_State *L, int renderer, RendererOptions edited) {
    LuaShadowRenderer *object = lua_touserdata(L, renderer);
    cull_overlay_options(argument(L, 2, "options"), cull_renderer_options(), ANY_CALL, &edited);

    check_open(L, object);
    edited.form.revision = object->form.revision + !is_same_form(&edited.form, &object->form);
    object->form = edited.form;
    object->query = edited.query;
    object->receivers = edited.receivers;
    object->min_screen_size = edited.min_screen_size;
    cull_hold_options(L, cull_renderer_options(), &edited, renderer);
}

static int renderer_new(lua_State *L) {
    take_arguments(L, 2);
    cull_read_object(argument(L, 1, "scene"), &CULL_SCENE);
    LuaShadowRenderer *made = cull_new_object(L, &CULL_SHADOW_RENDERER, RENDERER_VALUES);
    made->batches.memory = &made->owner.memory;
    lua_pushvalue(L, 1);
    cull_set_value(L, 3, RENDERER_SCENE);
    RendererOptions defaults = {.query = cull_default_query()};
    cull_renderer_options_defaults(&defaults, ANY_CALL);
    apply_options(L, 3, defaults);
    lua_settop(L, 3);
    return 1;
}

static int renderer_set(lua_State *L) {
    take_arguments(L, 2);
    RendererOptions options = options_of(self(L));
    cull_require_options(argument(L, 2, "options"));
    apply_options(L, 1, options);
    return return_self(L);
}

static int renderer_get(lua_State *L) {
    take_arguments(L, 1);
    RendererOptions options = options_of(self(L));
    cull_push_options(L, cull_renderer_options(), ANY_CALL, &options);
    return 1;
}

// `view` is NULL, or the one whose first frustum `camera` is.
static void rank_lights(Argument lights, const Frustum *camera, const View *view,
                        Ranking *ranking) {
    size_t count = ranking->count;
    ranking->count = 0;
    for (uint32_t i = 1; i <= count; i++) {
        const Light *light = read_light(push_element(lights, i));
        lua_pop(lights.L, 1);
        if (light->kind == LIGHT_DIRECTIONAL) {
            ranking->at[ranking->count++] = (Ranked){0, i};
        } else if (view ? cull_view_sees_light(view, light) : cull_light_meets(light, camera)) {
            ranking->at[ranking->count++] =
                (Ranked){~rank_of_number(cull_light_screen_size(light, camera)), i};
        }
    }
    cull_ranking_sort(ranking);
}

static int renderer_visible_lights(lua_State *L) {
    LuaShadowRenderer *renderer = self(L);
    take_arguments(L, 4);
    Argument lights = argument(L, 2, "lights");
    uint32_t count = cull_read_array(lights, 0, MAX_OBJECTS, "lights");
    cull_read_out(argument(L, 4, "out"));
    Argument given = argument(L, 3, "camera");
    const View *view = cull_to_object(L, 3, &CULL_VIEW) ? cull_read_culled_view(given) : NULL;
    const Frustum *camera = view ? view->frustums : read_frustum(given);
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
    rank_lights(lights, camera, view, ranking);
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
    cull_context_free(&renderer->batches);
}

static const luaL_Reg CONSTRUCTORS[] = {{"new", renderer_new}, {NULL, NULL}};
static const luaL_Reg METHODS[] = {
    {"set", renderer_set},
    {"get", renderer_get},
    {"visible_lights", renderer_visible_lights},
    {NULL, NULL},
};

const Type CULL_SHADOW_RENDERER = {
    .name = "ShadowRenderer", .size = sizeof(LuaShadowRenderer), .release = release};
const Api CULL_SHADOW_RENDERER_API = {&CULL_SHADOW_RENDERER, .describe = describe,
                                      .constructors = CONSTRUCTORS, .methods = METHODS,
                                      .options = {cull_renderer_options}};
