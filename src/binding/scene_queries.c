// A scene's culls and queries.
#include "binding/bounds.h"
#include "binding/frustum.h"
#include "binding/scene.h"
#include "binding/support/list.h"
#include "binding/support/query.h"

typedef struct {
    Inquiry inquiry;
    Query query;
    ItemsOut out;
    bool is_cull, has_keys;
} SceneCall;

static int finish(lua_State *L, Call *call) {
    const SceneCall *asked = (const SceneCall *)call;
    LuaScene *self = lua_touserdata(L, 1);
    IdList *list = &self->scene.collection.hits.lists[0];
    if (asked->has_keys) {
        cull_write_keys(L, *list, asked->out);
    } else {
        check_memory(
            L, cull_scene_sort(&self->scene, list, asked->query.sort, asked->query.eye, NULL));
        cull_write_items(L, 1, list, asked->out);
        if (asked->is_cull) {
            cull_scene_mark_seen(&self->scene, list);
        }
    }
    return cull_job_return(L, &self->owner, cull_push_list(L, asked->out.index, list->count));
}

static void begin(lua_State *L, SceneCall *call) {
    cull_read_self(L, &CULL_SCENE);
    lua_settop(L, 4);
    *call = (SceneCall){.inquiry = {.call = {finish, sizeof *call},
                                    .kind = &CULL_SCENE_SUBJECT,
                                    .subject = 1,
                                    .list_count = 1}};
}

// Reads `out` and `query`, after which no Lua code runs.
static Scene *read_rest(lua_State *L, SceneCall *call) {
    call->out = cull_read_items_out(argument(L, 3, "out"));
    call->inquiry.filter =
        cull_read_query_table(argument(L, 4, "query"), OPTIONS_THROUGH(KEY_EYE), &call->query);
    LuaScene *self = lua_touserdata(L, 1);
    if (call->inquiry.filter || self->scene.callback_count) {
        cull_job_reserve(L);
    }
    check_open(L, self);
    return &self->scene;
}

static int run(lua_State *L, Scene *scene, SceneCall *call, Selection *selection) {
    call->has_keys = selection->search.wants_keys = !call->inquiry.filter &&
                                                    call->query.sort == SORT_NONE &&
                                                    cull_selection_can_list_keys(scene, selection);
    check_memory(L, cull_scene_select(scene, selection));
    return cull_inquire(L, &call->inquiry, &scene->collection);
}

static int scene_cull(lua_State *L) {
    SceneCall call;
    Frustums camera;
    Selection selection;
    begin(L, &call);
    call.is_cull = true;
    call.inquiry.frustums = cull_read_camera(argument(L, 2, "camera"), &camera);
    Scene *scene = read_rest(L, &call);
    cull_find_eye(L, &call.query, &camera, sorts_by_distance(call.query.sort) ? "sort" : NULL);
    cull_selection_for_camera(&selection, &camera, &call.query);
    return run(L, scene, &call, &selection);
}

static int query_region(lua_State *L, SceneCall *call, const Aabb *box, const Sphere *sphere) {
    Selection selection;
    Scene *scene = read_rest(L, call);
    if (!call->query.has_eye) {
        call->query.eye = sphere ? sphere->center : cull_aabb_center(box, vec3_splat(0));
    }
    cull_search_add_box(cull_selection_for_region(&selection, &call->query), box);
    selection.sphere = sphere;
    return run(L, scene, call, &selection);
}

static int scene_query_aabb(lua_State *L) {
    SceneCall call;
    begin(L, &call);
    Aabb box = read_aabb(argument(L, 2, "box"));
    return query_region(L, &call, &box, NULL);
}

static int scene_query_sphere(lua_State *L) {
    SceneCall call;
    begin(L, &call);
    Sphere sphere = read_sphere(argument(L, 2, "sphere"));
    Aabb box = sphere_bounds(&sphere);
    return query_region(L, &call, &box, &sphere);
}

static int scene_raycast(lua_State *L) {
    return cull_raycast(L, &CULL_SCENE_SUBJECT);
}

static int scene_raycast_all(lua_State *L) {
    return cull_raycast_all(L, &CULL_SCENE_SUBJECT);
}

const luaL_Reg CULL_SCENE_QUERIES[] = {
    {"cull", scene_cull},
    {"query_aabb", scene_query_aabb},
    {"query_sphere", scene_query_sphere},
    {"raycast", scene_raycast},
    {"raycast_all", scene_raycast_all},
    {NULL, NULL},
};
