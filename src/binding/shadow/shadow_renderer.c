#include "binding/shadow/shadow_renderer.h"

#include "binding/scene/scene.h"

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
    ROW("occlusion", query.resolution, 0, FROM_LIGHT, AS(CULL_AS_OCCLUSION), OR_NONE)              \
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

enum { LIGHTS_WITH_BUFFERS = 64 };

void cull_renderer_limit_buffers(lua_State *L, int passes) {
    LuaShadowRenderer *renderer = lua_touserdata(L, 1);
    LuaPasses *latest = lua_touserdata(L, passes);
    if (latest->is_in_ring || !cull_shadow_has_buffers(&latest->history)) {
        return;
    }
    cull_push_value(L, 1, RENDERER_RING);
    lua_rawgeti(L, -1, renderer->next_in_ring + 1);
    LuaPasses *earliest = lua_touserdata(L, -1);
    if (earliest) {
        cull_shadow_release_buffers(&earliest->history);
        earliest->is_in_ring = false;
    }
    lua_pushvalue(L, passes);
    lua_rawseti(L, -3, renderer->next_in_ring + 1);
    lua_pop(L, 2);
    latest->is_in_ring = true;
    renderer->next_in_ring = (renderer->next_in_ring + 1) % LIGHTS_WITH_BUFFERS;
}

static int renderer_new(lua_State *L) {
    take_arguments(L, 2);
    cull_read_object(argument(L, 1, "scene"), &CULL_SCENE);
    LuaShadowRenderer *made = cull_new_object(L, &CULL_SHADOW_RENDERER, RENDERER_VALUES);
    made->spare.memory = &made->owner.memory;
    lua_pushvalue(L, 1);
    cull_set_value(L, 3, RENDERER_SCENE);
    cull_push_weak_table(L, "v");
    cull_set_value(L, 3, RENDERER_RING);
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

static int describe(lua_State *L) {
    lua_pushfstring(L, "ShadowRenderer(%s)",
                    self(L)->receivers ? "casters for receivers in view" : "all casters");
    return 1;
}

static void release(void *object) {
    LuaShadowRenderer *renderer = object;
    ARRAY_FREE(&renderer->owner.memory, &renderer->ranking);
    cull_context_free(&renderer->spare);
}

static const luaL_Reg CONSTRUCTORS[] = {{"new", renderer_new}, {NULL, NULL}};
static const luaL_Reg METHODS[] = {
    {"set", renderer_set},
    {"get", renderer_get},
    {NULL, NULL},
};

const Type CULL_SHADOW_RENDERER = {
    .name = "ShadowRenderer", .size = sizeof(LuaShadowRenderer), .release = release};
const Api CULL_SHADOW_RENDERER_API = {&CULL_SHADOW_RENDERER, .describe = describe,
                                      .constructors = CONSTRUCTORS, .methods = METHODS,
                                      .options = {cull_renderer_options}};
