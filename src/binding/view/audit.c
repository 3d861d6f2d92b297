#include "binding/view/audit.h"

#include "binding/geometry/frustum.h"
#include "binding/support/list.h"
#include "binding/view/view.h"
#include "core/audit/audit.h"

// Owns an audit's memory while its results are written, which can raise.
typedef struct {
    Owner owner;
    Sight sight;
} LuaSight;

static void release(void *object) {
    LuaSight *held = object;
    held->sight.picture.memory = &held->owner.memory;
    cull_sight_free(&held->sight);
}

static const Type SIGHT_TYPE = {.name = "Sight", .size = sizeof(LuaSight), .release = release};

typedef struct {
    int camera, group; // on the stack
    uint32_t layers;
    bool has_layers;
} AuditOptions;

#define AUDIT_OPTIONS(ROW)                                                                         \
    ROW("camera", camera, 0, ANY_CALL, AS_VALUE)                                                   \
    ROW("layers", layers, 0, ANY_CALL, AS_MASK, FLAG(has_layers))                                  \
    ROW("group", group, 0, ANY_CALL, AS_VALUE)

DEFINE_OPTIONS(cull_audit_options, AuditOptions, AUDIT_OPTIONS)

enum { DEFAULT_HEIGHT = 270 };

// The stack: the arguments, and then the lists of the result.
enum { VIEW = 1, RESOLUTION, OPTIONS, DETAIL, SCENE, SIGHT, KEPT };
enum { ITEMS = KEPT + 1, INDICES, PIXELS, STANDINGS };
enum { PARENTS = STANDINGS + 1, THINGS, TRIANGLES, COUNTS };
enum { PIXEL_LAYERS = COUNTS + 1, PIXEL_FRONTS, PIXEL_SHADES };

static const char *const LIST_NAMES[] = {"kept",      "items",   "indices", "pixels",
                                         "standings", "parents", "things",  "triangles",
                                         "counts",    "layers",  "fronts",  "shades"};

static const char *const DETAIL_NAMES[] = {"items", "triangles", "pixels", NULL};

static void check_lenses(lua_State *L, const Frustums *camera, const char *whose) {
    for (int i = 0; i < camera->count; i++) {
        if (!camera->at[i]->is_camera) {
            cull_fail(L,
                      "%s is made from planes, and has no picture; use a perspective or "
                      "orthographic one",
                      whose);
        }
    }
}

// What the options leave out is as the view's latest cull had it.
static void read_plan(lua_State *L, const LuaView *object, AuditPlan *plan) {
    Argument resolution = argument(L, RESOLUTION, "resolution");
    Argument detail = argument(L, DETAIL, "detail");
    plan->height = is_given(resolution) ? (int)cull_read_integer(resolution, 1, MAX_PICTURE_HEIGHT)
                                        : DEFAULT_HEIGHT;
    plan->detail = is_given(detail)
                       ? (AuditDetail)(DETAIL_ITEMS + cull_read_choice(detail, DETAIL_NAMES))
                       : DETAIL_NONE;
    AuditOptions options = {0};
    cull_audit_options_defaults(&options, ANY_CALL);
    cull_overlay_options(argument(L, OPTIONS, "options"), cull_audit_options(), ANY_CALL, &options);
    if (options.camera) {
        cull_read_camera(argument(L, options.camera, "camera"), &plan->camera);
    }

    check_open(L, object);
    check_open(L, lua_touserdata(L, SCENE));
    const ViewResult *latest = &object->view.latest;
    if (latest->camera.count == 0) {
        cull_fail(L, "the view has no camera yet; call view:cull first");
    }
    plan->camera = options.camera ? plan->camera : latest->camera;
    check_lenses(L, &plan->camera, options.camera ? "camera" : "the view's camera");
    plan->filter = filter_of(&latest->query);
    plan->filter.layers = options.has_layers ? options.layers : plan->filter.layers;
    if (options.group) {
        plan->filter.has_group = has_value(L, options.group);
        plan->filter.group = plan->filter.has_group
                                 ? cull_read_group(SCENE, argument(L, options.group, "group"))
                                 : NO_ID;
    }
}

static void set_integer(lua_State *L, int list, size_t position, int64_t value) {
    push_integer(L, value);
    set_raw_element(L, list, position);
}

static void write_kept(lua_State *L, const View *view, const Scene *scene) {
    size_t count = 0;
    for (uint32_t slot = 0; slot < scene->collection.generations.count; slot++) {
        if (collection_has(&scene->collection, slot) && view_level(&view->latest, slot) &&
            !scene_flag(scene, slot, OBJECT_GROUP)) {
            cull_push_item(L, SCENE, slot);
            set_raw_element(L, KEPT, ++count);
        }
    }
}

static void write_findings(lua_State *L, const Sight *sight) {
    for (size_t i = 0; i < sight->findings.count; i++) {
        const Finding *finding = &sight->findings.at[i];
        cull_push_item(L, SCENE, finding->slot);
        set_raw_element(L, ITEMS, i + 1);
        set_integer(L, INDICES, i + 1, finding->instance == NO_ID ? 0 : finding->instance + 1);
        set_integer(L, PIXELS, i + 1, finding->pixels);
        set_integer(L, STANDINGS, i + 1, finding->standing);
    }
}

static void write_picture(lua_State *L, const Picture *picture) {
    for (size_t i = 1; i < picture->layers.count; i++) {
        const Layer *layer = &picture->layers.at[i];
        set_integer(L, PARENTS, i, layer->parent);
        set_integer(L, THINGS, i, layer->owner);
        set_integer(L, TRIANGLES, i, layer->triangle);
        set_integer(L, COUNTS, i, layer->pixels);
    }
    for (int i = 0; i < (int)picture->fronts.count; i++) {
        size_t position = (size_t)i + 1;
        set_integer(L, PIXEL_LAYERS, position, picture->pixels.at[i].layer);
        set_integer(L, PIXEL_FRONTS, position, picture->fronts.at[i].owner);
        set_integer(L, PIXEL_SHADES, position,
                    cull_picture_shade(picture, i % picture->width, i / picture->width));
    }
}

int cull_view_audit(lua_State *L) {
    take_arguments(L, DETAIL);
    check_memory(L, lua_checkstack(L, PIXEL_SHADES + LUA_MINSTACK));
    LuaView *object = cull_read_object(argument(L, VIEW, "view"), &CULL_VIEW);
    cull_push_value(L, VIEW, VIEW_SCENE);
    LuaSight *held = cull_new_object(L, &SIGHT_TYPE, 0);
    for (int list = KEPT; list <= PIXEL_SHADES; list++) {
        lua_newtable(L);
    }
    AuditPlan plan;
    read_plan(L, object, &plan);
    Scene *scene = &((LuaScene *)lua_touserdata(L, SCENE))->scene;
    Picture *picture = &held->sight.picture;
    picture->memory = &held->owner.memory;
    check_memory(L, cull_audit(&object->view, scene, &plan, &held->sight));
    write_kept(L, &object->view, scene);
    write_findings(L, &held->sight);
    write_picture(L, picture);
    cull_sight_free(&held->sight);

    lua_newtable(L);
    for (int list = KEPT; list <= PIXEL_SHADES; list++) {
        lua_pushvalue(L, list);
        lua_setfield(L, -2, LIST_NAMES[list - KEPT]);
    }
    lua_pushvalue(L, SCENE);
    lua_setfield(L, -2, "scene");
    cull_set_integer(L, "width", picture->width);
    cull_set_integer(L, "height", picture->height);
    cull_set_integer(L, "pixels_lost", picture->pixels_lost);
    return 1;
}

const Api CULL_SIGHT_API = {.type = &SIGHT_TYPE, .options = {cull_audit_options}};
