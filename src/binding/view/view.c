#include "binding/view/view.h"

#include "binding/geometry/bounds.h"
#include "binding/geometry/frustum.h"
#include "binding/scene/columns.h"
#include "binding/support/ledger.h"
#include "binding/support/list.h"

View *cull_read_culled_view(Argument view) {
    LuaView *object = cull_read_object(view, &CULL_VIEW);
    if (object->view.latest.camera.count == 0) {
        cull_fail(view.L, "the view has no camera yet; call view:cull first");
    }
    cull_view_follow_origin(&object->view);
    return &object->view;
}

static const View *culled_self(lua_State *L) {
    cull_read_self(L, &CULL_VIEW);
    return cull_read_culled_view(argument(L, 1, "self"));
}

// `view` is the object's index, and its options are at 2.
static void apply_options(lua_State *L, int view) {
    LuaView *object = lua_touserdata(L, view);
    QueryOptions options = {.query = object->view.query};
    cull_overlay_options(argument(L, 2, "options"), cull_query_options(), VIEW_CULL, &options);
    cull_check_budget(L, &options.query);

    check_open(L, object);
    if (has_value(L, options.group)) {
        cull_push_value(L, view, VIEW_SCENE);
        check_open(L, lua_touserdata(L, -1));
        cull_read_group(lua_gettop(L), argument(L, options.group, "group"));
    }
    object->view.query = options.query;
    cull_hold_options(L, cull_query_options(), &options, view);
}

static int view_new(lua_State *L) {
    take_arguments(L, 2);
    LuaScene *scene = cull_read_object(argument(L, 1, "scene"), &CULL_SCENE);
    LuaView *made = cull_new_object(L, &CULL_VIEW, VIEW_VALUES);
    cull_view_init(&made->view, &made->owner.memory);
    made->view.query = cull_default_query();
    lua_pushvalue(L, 1);
    cull_set_value(L, 3, VIEW_SCENE);
    lua_newtable(L);
    cull_set_value(L, 3, VIEW_LODS);
    lua_newtable(L);
    cull_set_value(L, 3, VIEW_MEMBERS);
    apply_options(L, 3);
    lua_settop(L, 3);
    check_open(L, scene);
    // It takes time in proportion to the scene, which is better spent here than in a frame.
    check_memory(L, cull_collection_keep_spheres(&scene->scene.collection));
    return 1;
}

static int view_set(lua_State *L) {
    take_arguments(L, 2);
    cull_read_self(L, &CULL_VIEW);
    cull_require_options(argument(L, 2, "options"));
    apply_options(L, 1);
    return return_self(L);
}

static int view_get(lua_State *L) {
    take_arguments(L, 1);
    const LuaView *self = cull_read_self(L, &CULL_VIEW);
    cull_push_options(L, cull_query_options(), VIEW_CULL,
                      &(QueryOptions){.query = self->view.query});
    return 1;
}

static int view_sees(lua_State *L) {
    take_arguments(L, 2);
    const View *view = culled_self(L);
    Shape shape = cull_read_shape(argument(L, 2, "bounds"), "an Aabb or a Sphere");
    return return_boolean(L, cull_view_sees(view, &shape));
}

static int view_depth(lua_State *L) {
    take_arguments(L, 2);
    const Occlusion *occlusion = &culled_self(L)->latest.occlusion;
    LuaBuffer *buffer = cull_read_object(argument(L, 2, "buffer"), &CULL_BUFFER);
    if (occlusion->buffers.count == 0) {
        cull_fail(
            L,
            "the latest cull drew no depth buffer; give the view occlusion = true, and cull again");
    }
    const DepthBuffer *depth = occlusion->buffers.at;
    cull_depth_read(
        depth, depth->width, depth->height,
        cull_buffer_resize(L, buffer, (size_t)depth->width * (size_t)depth->height, sizeof(float)));
    push_integer(L, depth->width);
    push_integer(L, depth->height);
    cull_ledger_settle(L, &buffer->owner.memory);
    return 2;
}

static int view_stats(lua_State *L) {
    take_arguments(L, 1);
    const ViewResult *latest = &((const LuaView *)cull_read_self(L, &CULL_VIEW))->view.latest;
    lua_createtable(L, 0, 5);
    cull_set_integer(L, "kept", (int64_t)latest->slots.count);
    cull_set_integer(L, "over_budget", (int64_t)latest->over_budget);
    cull_set_integer(L, "boxes_tested", (int64_t)latest->work.boxes_tested);
    cull_set_integer(L, "occluders", (int64_t)latest->occlusion.drawn.count);
    cull_set_integer(L, "triangles", (int64_t)latest->occlusion.triangles);
    return 1;
}

typedef enum { COLUMN_DISTANCE, COLUMN_SCREEN_SIZE, COLUMN_LEVEL, COLUMN_FADE } Column;

static int return_column(lua_State *L, Column column) {
    cull_read_self(L, &CULL_VIEW);
    take_arguments(L, 2);
    ItemsOut out = cull_read_items_out(argument(L, 2, "out"));
    const View *view = &((const LuaView *)cull_read_self(L, &CULL_VIEW))->view;
    const Detail *details = view->latest.details.at;
    const size_t count = view->latest.slots.count;
    if (column == COLUMN_LEVEL) {
        cull_write_levels(L, details, count, out);
    } else if (count == 0 || (column == COLUMN_FADE && view->fades.count == 0)) {
        cull_write_floats(L, &(float){0}, 0, count, out);
    } else if (column == COLUMN_FADE) {
        cull_write_floats(L, view->fades.at, sizeof(float), count, out);
    } else {
        cull_write_floats(L, column == COLUMN_DISTANCE ? &details->distance : &details->screen_size,
                          sizeof *details, count, out);
    }
    return cull_push_list(L, out.index, count);
}

static int view_fades(lua_State *L) {
    return return_column(L, COLUMN_FADE);
}

static int view_distances(lua_State *L) {
    return return_column(L, COLUMN_DISTANCE);
}

static int view_screen_sizes(lua_State *L) {
    return return_column(L, COLUMN_SCREEN_SIZE);
}

static int view_levels(lua_State *L) {
    return return_column(L, COLUMN_LEVEL);
}

int cull_view_latest_camera(lua_State *L) {
    View *view = &((LuaView *)cull_read_object(argument(L, 1, "view"), &CULL_VIEW))->view;
    cull_view_follow_origin(view);
    lua_newtable(L);
    for (int i = 0; i < view->latest.camera.count; i++) {
        ((LuaFrustum *)cull_new_object(L, &CULL_FRUSTUM, 0))->frustum = view->frustums[i];
        lua_rawseti(L, -2, i + 1);
    }
    return view->latest.camera.count > 0;
}

static int describe(lua_State *L) {
    const LuaView *object = cull_read_self(L, &CULL_VIEW);
    lua_pushfstring(L, "View(%d visible)", (int)object->view.latest.slots.count);
    return 1;
}

static void release(void *object) {
    LuaView *self = object;
    cull_view_free(&self->view);
    ARRAY_FREE(&self->owner.memory, &self->written);
}

static const luaL_Reg CONSTRUCTORS[] = {{"new", view_new}, {NULL, NULL}};
static const luaL_Reg METHODS[] = {
    {"set", view_set},       {"get", view_get},
    {"sees", view_sees},     {"depth", view_depth},
    {"stats", view_stats},   {"distances", view_distances},
    {"fades", view_fades},   {"screen_sizes", view_screen_sizes},
    {"levels", view_levels}, {NULL, NULL},
};

const Type CULL_VIEW = {.name = "View", .size = sizeof(LuaView), .release = release};
const Api CULL_VIEW_API = {&CULL_VIEW, .describe = describe, .constructors = CONSTRUCTORS,
                           .methods = METHODS,
                           .options = {cull_query_options, cull_occlusion_options}};
