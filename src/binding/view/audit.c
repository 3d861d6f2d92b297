#include "binding/view/audit.h"

#include "binding/view/view.h"
#include "core/audit/audit.h"

enum { DEFAULT_HEIGHT = 270 };
enum { VIEW = 1, RESOLUTION, SCENE, SEEN, WASTED, MISSED, PIXELS };

static void check_camera(lua_State *L, const Frustums *camera) {
    if (camera->count == 0) {
        cull_fail(L, "the view has no camera yet; call view:cull first");
    }
    for (int i = 0; i < camera->count; i++) {
        if (!camera->at[i]->is_camera) {
            cull_fail(L, "the view's camera is made from planes, and has no picture; cull with a "
                         "perspective or orthographic one");
        }
    }
}

static void append_item(lua_State *L, int list, uint32_t slot) {
    cull_push_item(L, SCENE, slot);
    set_raw_element(L, list, lua_rawlen(L, list) + 1);
}

static void write_findings(lua_State *L, const Finding *findings, size_t count) {
    for (uint32_t slot = 0; slot < count; slot++) {
        if (findings[slot].pixels > 0 || findings[slot].is_wasted) {
            append_item(L, findings[slot].is_wasted ? WASTED : SEEN, slot);
        }
        if (findings[slot].is_missed) {
            append_item(L, MISSED, slot);
            push_integer(L, findings[slot].pixels);
            set_raw_element(L, PIXELS, lua_rawlen(L, MISSED));
        }
    }
}

// Making the room can run a finalizer, which may add items.
static Finding *push_findings(lua_State *L, const LuaScene *source) {
    for (;; lua_pop(L, 1)) {
        size_t count = source->scene.collection.generations.count;
        Finding *findings = lua_newuserdatauv(L, count * sizeof *findings, 0);
        check_open(L, source);
        if (source->scene.collection.generations.count <= count) {
            return findings;
        }
    }
}

int cull_view_audit(lua_State *L) {
    lua_settop(L, RESOLUTION);
    LuaView *object = cull_read_object(argument(L, VIEW, "view"), &CULL_VIEW);
    Argument resolution = argument(L, RESOLUTION, "resolution");
    int height = is_given(resolution) ? (int)cull_read_integer(resolution, 1, MAX_PICTURE_HEIGHT)
                                      : DEFAULT_HEIGHT;
    cull_push_value(L, VIEW, VIEW_SCENE);
    for (int list = SEEN; list <= PIXELS; list++) {
        lua_newtable(L);
    }
    LuaScene *source = lua_touserdata(L, SCENE);
    Finding *findings = push_findings(L, source);
    check_open(L, object);
    check_camera(L, &object->view.latest.camera);
    check_memory(L, cull_audit(&object->view, &source->scene, height, findings));
    write_findings(L, findings, source->scene.collection.generations.count);
    lua_pop(L, 1);
    return PIXELS - SCENE;
}
