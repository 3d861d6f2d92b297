#include "binding/shadow/passes.h"

#include "binding/scene/columns.h"
#include "binding/support/ephemeron.h"
#include "binding/support/list.h"
#include "binding/support/matrix.h"

typedef enum {
    PART_TABLE,
    PART_CASTERS,
    PART_FRUSTUM,
    PART_VIEW,
    PART_PROJECTION,
    PART_LODS,
    PARTS
} Part;

static const char *const FIELDS[PARTS] = {NULL, "casters", "frustum", "view", "projection", "lods"};

// The table of parts starts with these, and then has those of each pass. The user cannot reach it.
enum { PASS_ARRAY = 1, CAMERA_VIEW };

static int position_of(int pass, Part part) {
    return CAMERA_VIEW + 1 + pass * PARTS + (int)part;
}

static void make_passes(lua_State *L, int renderer, const PassForm *form) {
    LuaPasses *made = cull_new_object(L, &CULL_PASSES, 1);
    int passes = lua_gettop(L);
    made->form = *form;
    made->history.memory = &made->owner.memory;
    lua_createtable(L, CAMERA_VIEW, 0);
    lua_createtable(L, MAX_PASSES, 0);
    lua_rawseti(L, -2, PASS_ARRAY);
    cull_hold_ephemerally(L, passes, renderer);
}

// Returns its index.
static int push_parts(lua_State *L, int passes) {
    check_open(L, lua_touserdata(L, passes));
    if (cull_push_value(L, passes, 1) != LUA_TTABLE) {
        cull_fail(L, "the light's passes have been collected; cull it again");
    }
    return lua_gettop(L);
}

void cull_passes_set_view(lua_State *L, int passes) {
    push_parts(L, passes);
    lua_insert(L, -2);
    lua_rawseti(L, -2, CAMERA_VIEW);
    lua_pop(L, 1);
}

void cull_passes_push_view(lua_State *L, int passes) {
    lua_rawgeti(L, push_parts(L, passes), CAMERA_VIEW);
    lua_replace(L, -2);
}

// False for nil, if they have another form, or if they or one of their Buffers have been closed.
static bool are_usable(lua_State *L, int index, const PassForm *form) {
    const LuaPasses *passes = lua_touserdata(L, index);
    if (!passes || passes->owner.header.closed) {
        return false;
    }
    bool is_sound =
        cull_push_value(L, index, 1) == LUA_TTABLE && passes->form.revision == form->revision;
    lua_pop(L, 1);
    for (int pass = 0; is_sound && form->buffers && pass < passes->made; pass++) {
        is_sound =
            !passes->casters[pass]->owner.header.closed && !passes->lods[pass]->owner.header.closed;
    }
    return is_sound;
}

// They are filed in the light, under the renderer's table of values, which closing it lets go of.
LuaPasses *cull_passes_push(lua_State *L, int renderer, int light) {
    lua_getuservalue(L, light);
    lua_getuservalue(L, renderer);
    lua_rawget(L, -2);
    lua_replace(L, -2);
    return lua_touserdata(L, -1);
}

// A light or renderer that a finalizer brought back may find that its passes did not.
LuaPasses *cull_passes_provide(lua_State *L, int renderer, int light, const PassForm *form) {
    cull_passes_push(L, renderer, light);
    const int passes = lua_gettop(L);
    if (!are_usable(L, passes, form)) {
        lua_pop(L, 1);
        make_passes(L, renderer, form);
        check_open(L, lua_touserdata(L, renderer));
        lua_getuservalue(L, light);
        lua_getuservalue(L, renderer);
        lua_pushvalue(L, passes);
        lua_rawset(L, -3);
        lua_pop(L, 1);
    }
    return lua_touserdata(L, passes);
}

// For the pass on top. `slice` is NULL unless it is a cascade.
static void write_fields(lua_State *L, PassFields fields, const Slice *slice) {
    cull_set_integer(L, "count", (int64_t)fields.count);
    cull_set_boolean(L, "changed", fields.changed);
    if (slice) {
        cull_set_number(L, "split_near", slice->near_depth);
        cull_set_number(L, "split_far", slice->far_depth);
    }
}

static void push_part(lua_State *L, Part part, const PassForm *form) {
    if (part == PART_FRUSTUM) {
        ((LuaFrustum *)cull_new_object(L, &CULL_FRUSTUM, 0))->convention = form->convention;
    } else if (part == PART_VIEW || part == PART_PROJECTION) {
        lua_newtable(L);
        cull_write_matrix(L, lua_gettop(L), &MAT4_IDENTITY, &form->convention);
    } else if (form->buffers) {
        cull_buffer_push_empty(L);
    } else {
        lua_newtable(L);
    }
}

// It is made whole, so that later only its lists can fail to grow.
static void make_pass(lua_State *L, int values, int pass, const Light *light,
                      const PassForm *form) {
    lua_createtable(L, 0, 9);
    write_fields(L, (PassFields){0}, light->kind == LIGHT_DIRECTIONAL ? &(Slice){0} : NULL);
    for (Part part = PART_CASTERS; part < PARTS; part++) {
        push_part(L, part, form);
        if (part != PART_LODS) {
            lua_pushvalue(L, -1);
            lua_setfield(L, -3, FIELDS[part]);
        }
        lua_rawseti(L, values, position_of(pass, part));
    }
    lua_rawseti(L, values, position_of(pass, PART_TABLE));
}

// NULL for a table. A userdata refers to nothing of the user's, so the passes can hold it outright.
static void *anchor_part(lua_State *L, int passes, int values, int position) {
    check_open(L, lua_touserdata(L, passes));
    lua_getuservalue(L, passes);
    lua_rawgeti(L, values, position);
    void *object = lua_touserdata(L, -1);
    if (object) {
        lua_pushboolean(L, true);
        lua_rawset(L, -3);
    }
    lua_settop(L, values);
    return object;
}

void cull_passes_reserve(lua_State *L, int passes, const Light *light) {
    LuaPasses *self = lua_touserdata(L, passes);
    int count = cull_light_pass_count(light);
    check_open(L, self);
    if (self->made >= count) {
        return;
    }
    int values = push_parts(L, passes);
    for (int pass = self->made; pass < count; pass++) {
        make_pass(L, values, pass, light, &self->form);
        self->frustums[pass] = anchor_part(L, passes, values, position_of(pass, PART_FRUSTUM));
        self->casters[pass] = anchor_part(L, passes, values, position_of(pass, PART_CASTERS));
        self->lods[pass] = anchor_part(L, passes, values, position_of(pass, PART_LODS));
    }
    lua_pop(L, 1);
    self->made = count;
}

void cull_passes_push_frustums(lua_State *L, int passes, const ShadowPlan *plan, bool are_needed,
                               Frustums *frustums) {
    const LuaPasses *self = lua_touserdata(L, passes);
    frustums->count = plan->count;
    for (int pass = 0; pass < plan->count; pass++) {
        LuaFrustum *object = self->frustums[pass];
        object->camera.pose = plan->cameras[pass].pose; // a whole camera would cost a memcpy
        object->camera.lens = plan->cameras[pass].lens;
        object->is_pending = true;
        object->light = NULL; // until the cull is published
        frustums->at[pass] = are_needed ? frustum_of(object) : NULL;
    }
    if (are_needed) {
        check_memory(L, lua_checkstack(L, MAX_PASSES + LUA_MINSTACK));
        push_parts(L, passes);
        for (int pass = 0; pass < plan->count; pass++) {
            lua_rawgeti(L, -1 - pass, position_of(pass, PART_FRUSTUM));
        }
    }
}

static void show_passes(lua_State *L, int values, int count) {
    for (int pass = 0; pass < count; pass++) {
        lua_rawgeti(L, values, position_of(pass, PART_TABLE));
        lua_rawseti(L, -2, pass + 1);
    }
    cull_end_list(L, lua_gettop(L), (size_t)count);
}

// Pushes a list. One that is the same as before is left alone, unless the user has cut it short.
static bool push_stale_list(lua_State *L, int values, int position, const LuaBuffer *buffer,
                            size_t count, bool is_same) {
    lua_rawgeti(L, values, position);
    return !is_same || (buffer ? buffer->size / sizeof(uint32_t) : lua_rawlen(L, -1)) != count;
}

static void write_lists(lua_State *L, int values, int scene, const LuaPasses *self, int pass,
                        bool is_same) {
    const Context *context = &((const LuaSource *)lua_touserdata(L, scene))->context;
    const IdList *list = &context->hits.lists[pass];
    if (push_stale_list(L, values, position_of(pass, PART_CASTERS), self->casters[pass],
                        list->count, is_same)) {
        cull_write_items(L, scene, list, (ItemsOut){values + 1, self->casters[pass]});
    }
    if (self->inputs.has_view && context->has_details &&
        push_stale_list(L, values, position_of(pass, PART_LODS), self->lods[pass], list->count,
                        is_same && self->shows_lods)) {
        cull_write_levels(L, context->details[pass].at, list->count,
                          (ItemsOut){values + 2, self->lods[pass]});
    }
    lua_settop(L, values);
}

static void show_lods(lua_State *L, int values, int count, bool are_shown) {
    for (int pass = 0; pass < count; pass++) {
        lua_rawgeti(L, values, position_of(pass, PART_TABLE));
        are_shown ? (void)lua_rawgeti(L, values, position_of(pass, PART_LODS)) : lua_pushnil(L);
        lua_setfield(L, -2, FIELDS[PART_LODS]);
        lua_pop(L, 1);
    }
}

static void write_matrices(lua_State *L, int values, int pass, const ShadowPlan *plan,
                           const ShadowChanges *changes, const Convention *convention) {
    const Camera *camera = &plan->cameras[pass];
    if ((changes->positions | changes->axes) >> pass & 1) {
        lua_rawgeti(L, values, position_of(pass, PART_VIEW));
        if (changes->axes >> pass & 1 ||
            !cull_write_translation(L, values + 1, view_translation(&camera->pose), convention)) {
            Mat4 view = cull_view_matrix(&camera->pose);
            cull_write_matrix(L, values + 1, &view, convention);
        }
        lua_settop(L, values);
    }
    if (changes->lenses >> pass & 1) {
        ClipSpace clip = convention->clip;
        clip.flip_y = plan->light.kind == LIGHT_OMNI ? convention->flips_faces : clip.flip_y;
        Mat4 projection = cull_projection_matrix(&camera->lens, clip);
        lua_rawgeti(L, values, position_of(pass, PART_PROJECTION));
        cull_write_matrix(L, values + 1, &projection, convention);
        lua_settop(L, values);
    }
}

static void update_fields(lua_State *L, int values, int pass, PassFields *written,
                          PassFields fields, const Slice *slice) {
    if (slice || fields.count != written->count || fields.changed != written->changed) {
        lua_rawgeti(L, values, position_of(pass, PART_TABLE));
        write_fields(L, fields, slice);
        lua_settop(L, values);
        *written = fields;
    }
}

void cull_passes_publish(lua_State *L, int passes, int scene, const ShadowPlan *plan,
                         const ShadowChanges *changes) {
    LuaPasses *self = lua_touserdata(L, passes);
    LuaScene *source = lua_touserdata(L, scene);
    const IdList *lists = source->source.context.hits.lists;
    self->history.count = 0; // should a table fail to grow, the next cull starts afresh
    int values = push_parts(L, passes);
    for (int pass = 0; pass < plan->count; pass++) {
        write_lists(L, values, scene, self, pass,
                    !((changes->casters | changes->order) >> pass & 1));
    }
    unsigned changed = changes->positions | changes->axes | changes->lenses | changes->casters;
    PassFields fields[MAX_PASSES];
    for (int pass = 0; pass < plan->count; pass++) {
        cull_scene_mark_seen(&source->scene, &lists[pass]);
        fields[pass] = (PassFields){lists[pass].count, changed >> pass & 1};
    }
    for (int pass = 0; pass < plan->count; pass++) {
        self->frustums[pass]->light = &self->history;
        self->frustums[pass]->pass = pass;
        write_matrices(L, values, pass, plan, changes, &self->form.convention);
        update_fields(L, values, pass, &self->fields[pass], fields[pass],
                      plan->light.kind == LIGHT_DIRECTIONAL ? &plan->slices[pass] : NULL);
    }
    bool has_lods = self->inputs.has_view && source->source.context.has_details;
    if (self->shows_lods != has_lods || self->shown != plan->count) {
        show_lods(L, values, self->made, has_lods);
        self->shows_lods = has_lods;
    }
    lua_rawgeti(L, values, PASS_ARRAY);
    if (self->shown != plan->count) {
        show_passes(L, values, plan->count);
    }
    self->history.count = self->shown = plan->count;
}

static void release(void *object) {
    LuaPasses *self = object;
    for (int pass = 0; pass < self->made; pass++) {
        self->frustums[pass]->light = NULL;
    }
    cull_shadow_history_free(&self->history);
}

const Type CULL_PASSES = {.name = "Passes", .size = sizeof(LuaPasses), .release = release};
const Api CULL_PASSES_API = {.type = &CULL_PASSES};
