#include "binding/shadow/shadow_renderer.h"

#include "binding/shadow/light.h"
#include "binding/support/list.h"
#include "binding/view/view.h"

static const uint32_t ALLOWED = OPTION(KEY_CONVENTION) | OPTION(KEY_SORT) | OPTION(KEY_EXACT) |
                                OPTION(KEY_FILTER) | OPTION(KEY_RECEIVERS) |
                                OPTION(KEY_MIN_SCREEN_SIZE) | OPTION(KEY_BUFFERS);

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

static void apply_options(lua_State *L, int renderer, int table) {
    LuaShadowRenderer *object = lua_touserdata(L, renderer);
    LuaShadowRenderer edited = *object;
    Options options = cull_read_options(argument(L, table, "options"), CULL_QUERY_KEYS, ALLOWED);
    cull_read_query(&options, &edited.query);
    if (edited.query.sort == SORT_SIZE) {
        cull_refuse(option(&options, KEY_SORT),
                    "only a camera's cull has that order, so use \"near\", \"far\" or \"key\"");
    }
    READ_OPTION(&options, KEY_RECEIVERS, cull_read_boolean, edited.receivers);
    READ_OPTION(&options, KEY_MIN_SCREEN_SIZE, cull_read_margin, edited.min_screen_size);
    READ_OPTION(&options, KEY_BUFFERS, cull_read_boolean, edited.form.buffers);
    READ_OPTION(&options, KEY_CONVENTION, cull_read_convention, edited.form.convention);

    check_open(L, object);
    edited.form.revision = object->form.revision + !is_same_form(&edited.form, &object->form);
    object->form = edited.form;
    object->query = edited.query;
    object->receivers = edited.receivers;
    object->min_screen_size = edited.min_screen_size;
    if (is_given(option(&options, KEY_FILTER))) {
        lua_pushvalue(L, option(&options, KEY_FILTER).index);
        cull_set_value(L, renderer, RENDERER_FILTER);
    }
}

static int renderer_new(lua_State *L) {
    lua_settop(L, 2);
    cull_read_object(argument(L, 1, "scene"), &CULL_SCENE);
    LuaShadowRenderer *made = cull_new_object(L, &CULL_SHADOW_RENDERER, RENDERER_VALUES);
    made->query = QUERY_DEFAULTS;
    made->batches.memory = &made->owner.memory;
    lua_pushvalue(L, 1);
    cull_set_value(L, 3, RENDERER_SCENE);
    apply_options(L, 3, 2);
    lua_settop(L, 3);
    return 1;
}

static int renderer_set(lua_State *L) {
    self(L);
    cull_require_options(argument(L, 2, "options"));
    apply_options(L, 1, 2);
    return return_self(L);
}

static int renderer_get(lua_State *L) {
    const char *const *keys = CULL_QUERY_KEYS;
    lua_settop(L, 1);
    lua_newtable(L);
    const LuaShadowRenderer renderer = *self(L);
    cull_set_held_field(L, keys[KEY_FILTER], RENDERER_FILTER);
    cull_set_query_fields(L, &renderer.query);
    cull_set_boolean(L, keys[KEY_RECEIVERS], renderer.receivers);
    cull_set_number(L, keys[KEY_MIN_SCREEN_SIZE], renderer.min_screen_size);
    cull_set_boolean(L, keys[KEY_BUFFERS], renderer.form.buffers);
    cull_push_convention(L, &renderer.form.convention);
    lua_setfield(L, -2, keys[KEY_CONVENTION]);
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
        } else if (view ? cull_view_sees_light(view, light) : cull_light_reaches(light, camera)) {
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
    .name = "ShadowRenderer",
    .size = sizeof(LuaShadowRenderer),
    .release = release,
    .describe = describe,
    .constructors = CONSTRUCTORS,
    .methods = METHODS,
    .deferred = CULL_SHADOW_CULLS,
};
