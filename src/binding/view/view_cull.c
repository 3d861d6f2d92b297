// `view:cull` with its events, and `view:explain`.
#include "binding/geometry/frustum.h"
#include "binding/scene/explanation.h"
#include "binding/support/list.h"
#include "binding/view/view.h"

typedef struct {
    CullCall base;
    ItemsOut out;
} ViewCall;

static View *view_at(lua_State *L, int index) {
    LuaView *object = lua_touserdata(L, index);
    check_open(L, object);
    return &object->view;
}

static Scene *scene_at(lua_State *L, int index) {
    LuaScene *object = lua_touserdata(L, index);
    check_open(L, object);
    return &object->scene;
}

// Call it once no more Lua code will run. Pushes the scene and the values that the run needs.
static void make_request(lua_State *L, CullCall *query, const Frustums *camera) {
    View *view = view_at(L, 1);
    cull_push_value(L, 1, VIEW_SCENE);
    query->source = lua_gettop(L);
    query->filter = cull_push_value(L, 1, VIEW_FILTER) != LUA_TBOOLEAN ? lua_gettop(L) : 0;
    query->policy = cull_push_value(L, 1, VIEW_POLICY) != LUA_TBOOLEAN ? lua_gettop(L) : 0;
    Scene *scene = scene_at(L, query->source);
    if (view->query.has_group) {
        cull_push_value(L, 1, VIEW_GROUP);
        view->query.group = cull_find_group(L, query->source, lua_gettop(L));
    }
    check_memory(L, cull_view_request(view, scene, camera, &query->request));
    query->request.has_policy = query->policy != 0;
    cull_check_request(L, &query->request);
}

// Neighbours in the list are neighbours in the world, so most levels are right already.
static void push_levels(lua_State *L, LuaView *self) {
    enum { BATCH = 64 };
    const Detail *details = self->view.latest.details.at;
    size_t count = self->view.latest.slots.count;
    check_memory(L, ARRAY_RESERVE(&self->owner.memory, &self->written, count + 1));
    cull_push_value(L, 1, VIEW_LODS);
    Filler lods = filler_of(L, lua_gettop(L));
    uint8_t *written = self->written.at;
    size_t trusted = lua_rawlen(L, lods.table) == self->written.count ? self->written.count : 0;
    self->written.count = 0; // should the table fail to grow
    memset(written + trusted, 0, count > trusted ? count - trusted : 0); // no level is 0
    for (size_t first = 0; first < count; first += BATCH) {
        size_t end = count - first < BATCH ? count : first + BATCH;
        size_t stale[BATCH]; // listed first, as a branch on each would often be mispredicted
        size_t stale_count = 0;
        for (size_t i = first; i < end; i++) {
            stale[stale_count] = i;
            stale_count += written[i] != details[i].level;
            written[i] = details[i].level;
        }
        for (size_t i = 0; i < stale_count; i++) {
            push_integer(L, written[stale[i]]);
            fill(lods, stale[i]);
        }
    }
    cull_end_list(L, lods.table, count);
    self->written.count = count;
}

static int return_visible(lua_State *L, Call *call) {
    const ViewCall *cull = (const ViewCall *)call;
    const View *view = view_at(L, 1);
    const IdList visible = view->latest.slots;
    Scene *scene = scene_at(L, cull->base.source);
    if (scene->keyless_count) {
        cull_write_items(L, cull->base.source, &visible, cull->out);
    } else {
        cull_write_keys(L, view->keys, cull->out);
    }
    cull_push_list(L, cull->out.index, visible.count);
    push_levels(L, lua_touserdata(L, 1));
    if (view->latest.query.marks_visible) {
        cull_scene_mark_seen(scene, &visible);
    }
    return cull_continuation_return(L, 3);
}

enum { EVENT_VIEW = SAVED + 1, EVENT_SCENE, EVENT_VALUES, EVENT_MEMBERS };

// The view holds on to a keyless item, which may be gone from the scene before its `on_leave`.
static void push_event_item(lua_State *L, const Scene *scene, const Event *event) {
    size_t position = (size_t)event->slot + 1;
    if (event->kind == EVENT_ENTER) {
        if (scene->keyless_count && scene_flag(scene, event->slot, OBJECT_KEYLESS)) {
            cull_push_item(L, EVENT_SCENE, event->slot);
            lua_pushvalue(L, -1);
            set_raw_element(L, EVENT_MEMBERS, position);
        } else {
            push_integer(L, event->key);
        }
    } else if (raw_element(L, EVENT_MEMBERS, position) == LUA_TNIL) {
        lua_pop(L, 1);
        push_integer(L, event->key);
    } else if (event->kind == EVENT_LEAVE) {
        lua_pushnil(L);
        set_raw_element(L, EVENT_MEMBERS, position);
    }
}

#ifdef CAN_YIELD_ACROSS_C
static int do_nothing(lua_State *L) {
    (void)L;
    return 0;
}
#endif

// An event is delivered once it is taken, so the call of its callback must not then fail for want
// of memory. That needs stack for the largest frame, and a record of the call, which Lua keeps from
// an earlier one. A dispatcher in Lua has that record from its call of `resume`.
static void reserve_callback(lua_State *L) {
    enum { MAX_REGISTERS = 255 };
    check_memory(L, lua_checkstack(L, MAX_REGISTERS + 2 * LUA_MINSTACK));
#ifdef CAN_YIELD_ACROSS_C
    lua_pushcfunction(L, do_nothing);
    lua_call(L, 0, 0);
#endif
}

static int next_event(lua_State *L, Continuation *continuation) {
    static const size_t callbacks[] = {
        [EVENT_LEAVE] = VIEW_ON_LEAVE, [EVENT_ENTER] = VIEW_ON_ENTER, [EVENT_LOD] = VIEW_ON_LOD};
#ifndef CAN_YIELD_ACROSS_C
    reserve_callback(L); // each step is a call of its own
#endif
    lua_rawgeti(L, SAVED, 1);
    lua_rawgeti(L, SAVED, ((const CullCall *)&continuation->call)->source);
    View *view = view_at(L, EVENT_VIEW);
    const Scene *scene = scene_at(L, EVENT_SCENE);
    lua_getuservalue(L, EVENT_VIEW);
    lua_rawgeti(L, EVENT_VALUES, VIEW_MEMBERS);
    for (Event event; (event = cull_view_peek_event(view, scene)).kind != EVENT_NONE;
         lua_pop(L, 2)) {
        int type = raw_element(L, EVENT_VALUES, callbacks[event.kind]);
        push_event_item(L, scene, &event);
        cull_view_take_event(view, &event);
        if (type != LUA_TBOOLEAN && event.kind == EVENT_LOD) {
            push_integer(L, event.level);
            push_integer(L, event.previous_level);
            return 4;
        }
        if (type != LUA_TBOOLEAN) {
            return 2;
        }
    }
    cull_view_drop_removed(view);
    return 0;
}

static bool has_callback(lua_State *L, int position) {
    bool is_there = cull_push_value(L, 1, position) != LUA_TBOOLEAN;
    lua_pop(L, 1);
    return is_there;
}

// The result is written after the events, since they may remove items from it.
static int commit(lua_State *L, Call *call) {
    const ViewCall *cull = (const ViewCall *)call;
    View *view = view_at(L, 1);
    const LuaScene *source = lua_touserdata(L, cull->base.source);
    const Scene *scene = &source->scene;
    const IdList *list = &source->source.context.hits.lists[0];
    if (cull->out.buffer && scene->keyless_count) { // it may refuse, before the view changes
        cull_write_items(L, cull->base.source, list, cull->out);
    } else if (cull->out.buffer) {
        cull_buffer_resize(L, cull->out.buffer, list->count, sizeof(uint32_t));
    }
    bool wants_events = has_callback(L, VIEW_ON_ENTER) || has_callback(L, VIEW_ON_LEAVE) ||
                        has_callback(L, VIEW_ON_LOD);
    check_memory(L, cull_view_commit(view, &cull->base.request, &source->source.context));
    if (!wants_events || cull_view_peek_event(view, scene).kind == EVENT_NONE) {
        return return_visible(L, call);
    }
    call->finish = return_visible;
    reserve_callback(L);
    return cull_continuation_start(L, cull_continuation_take(L, call), next_event);
}

static int view_cull(lua_State *L) {
    static const char fix[] = "a view's options go to View.new or view:set";
    cull_read_self(L, &CULL_VIEW);
    refuse_surplus(L, 3, fix);
    take_arguments(L, 3);
    ViewCall call;
    Frustums camera;
    begin_cull(&call.base, &CULL_SCENE_SOURCE, commit, sizeof call);
    call.base.frustums = cull_read_camera(argument(L, 2, "camera"), &camera);
    call.out = cull_read_items_out(argument(L, 3, "out"));
    cull_continuation_reserve(L);
    make_request(L, &call.base, &camera);
    return cull_run_call(L, &call.base);
}

// `is_visible` takes Frustum objects, and the user's own may have changed since the cull.
static int push_latest_frustums(lua_State *L, const View *view, int item) {
    cull_push_value(L, 1, VIEW_SCENE);
    int first = lua_gettop(L) + 1;
    const Scene *scene = scene_at(L, first - 1);
    if (scene_flag(scene, cull_read_item(first - 1, argument(L, item, "item")), OBJECT_CALLBACK)) {
        check_memory(L, lua_checkstack(L, MAX_FRUSTUMS + LUA_MINSTACK));
        for (int i = 0; i < view->latest.camera.count; i++) {
            ((LuaFrustum *)cull_new_object(L, &CULL_FRUSTUM, 0))->frustum = view->frustums[i];
        }
    }
    return first;
}

static int view_explain(lua_State *L) {
    cull_read_self(L, &CULL_VIEW);
    take_arguments(L, 2);
    const View *view = cull_read_culled_view(argument(L, 1, "self"));
    ExplainCall call;
    cull_begin_explanation(&call);
    call.base.frustums = push_latest_frustums(L, view, 2);
    cull_continuation_reserve(L);
    make_request(L, &call.base, &view->latest.camera);
    return cull_run_explanation(L, &call, 0, argument(L, 2, "item"));
}

static const luaL_Reg DEFERRED[] = {{"cull", view_cull}, {"explain", view_explain}, {NULL, NULL}};

const Api CULL_VIEW_CULLS = {&CULL_VIEW, .deferred = DEFERRED};
