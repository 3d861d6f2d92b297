#include "binding/passes.h"

#include "binding/scene.h"
#include "binding/support/list.h"
#include "binding/support/matrix.h"

// Its Lua values: the user's array, then the parts of each pass, out of the user's reach.
enum { PASS_ARRAY = 1 };
typedef enum { PART_TABLE, PART_CASTERS, PART_FRUSTUM, PART_VIEW, PART_PROJECTION, PARTS } Part;

static int position_of(int pass, Part part) {
    return PASS_ARRAY + 1 + pass * PARTS + (int)part;
}

void cull_passes_new(lua_State *L) {
    LuaPasses *made = cull_new_object(L, &CULL_PASSES, PASS_ARRAY);
    made->history.memory = &made->owner.memory;
    lua_createtable(L, MAX_PASSES, 0);
    cull_set_value(L, lua_gettop(L) - 1, PASS_ARRAY);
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

// It is made whole, so that later only its casters can fail to grow.
static void make_pass(lua_State *L, int values, int pass, const Light *light,
                      const Convention *convention) {
    static const char *const fields[PARTS] = {NULL, "casters", "frustum", "view", "projection"};
    lua_createtable(L, 0, 8);
    write_fields(L, (PassFields){0}, light->kind == LIGHT_DIRECTIONAL ? &(Slice){0} : NULL);
    for (Part part = PART_CASTERS; part < PARTS; part++) {
        if (part == PART_FRUSTUM) {
            ((LuaFrustum *)cull_new_object(L, &CULL_FRUSTUM, 0))->convention = *convention;
        } else {
            lua_newtable(L);
        }
        if (part >= PART_VIEW) {
            cull_write_matrix(L, lua_gettop(L), &MAT4_IDENTITY, convention);
        }
        lua_pushvalue(L, -1);
        lua_setfield(L, -3, fields[part]);
        lua_rawseti(L, values, position_of(pass, part));
    }
    lua_rawseti(L, values, position_of(pass, PART_TABLE));
}

void cull_passes_reserve(lua_State *L, int passes, const Light *light,
                         const Convention *convention) {
    LuaPasses *self = lua_touserdata(L, passes);
    int count = cull_light_pass_count(light);
    check_open(L, self);
    if (self->made >= count) {
        return;
    }
    lua_getuservalue(L, passes);
    for (int pass = self->made; pass < count; pass++) {
        make_pass(L, lua_gettop(L), pass, light, convention);
        lua_rawgeti(L, -1, position_of(pass, PART_FRUSTUM));
        self->frustums[pass] = lua_touserdata(L, -1);
        lua_pop(L, 1);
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
        object->camera = plan->cameras[pass];
        object->is_pending = true;
        frustums->at[pass] = are_needed ? frustum_of(object) : NULL;
    }
    if (are_needed) {
        check_memory(L, lua_checkstack(L, MAX_PASSES + LUA_MINSTACK));
        lua_getuservalue(L, passes);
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

// A table that lists the same items as before is left alone, unless the user has cut it short.
static void write_casters(lua_State *L, int values, int scene, int pass, const IdList *list,
                          bool is_same) {
    lua_rawgeti(L, values, position_of(pass, PART_CASTERS));
    if (!is_same || lua_rawlen(L, -1) != list->count) {
        cull_write_items(L, scene, list, (ItemsOut){values + 1, NULL});
    }
    lua_settop(L, values);
}

static void write_matrices(lua_State *L, int values, int pass, const Camera *camera,
                           const ShadowChanges *changes, const Convention *convention) {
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
        Mat4 projection = cull_projection_matrix(&camera->lens, convention->clip);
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
                         const ShadowChanges *changes, const Convention *convention) {
    LuaPasses *self = lua_touserdata(L, passes);
    LuaScene *source = lua_touserdata(L, scene);
    const IdList *lists = source->source.context.hits.lists;
    self->history.count = 0; // should a table fail to grow, the next cull starts afresh
    lua_getuservalue(L, passes);
    int values = lua_gettop(L);
    for (int pass = 0; pass < plan->count; pass++) {
        write_casters(L, values, scene, pass, &lists[pass],
                      !((changes->casters | changes->order) >> pass & 1));
    }
    unsigned changed = changes->positions | changes->axes | changes->lenses | changes->casters;
    PassFields fields[MAX_PASSES];
    for (int pass = 0; pass < plan->count; pass++) {
        cull_scene_mark_seen(&source->scene, &lists[pass]);
        fields[pass] = (PassFields){lists[pass].count, changed >> pass & 1};
    }
    for (int pass = 0; pass < plan->count; pass++) {
        write_matrices(L, values, pass, &plan->cameras[pass], changes, convention);
        update_fields(L, values, pass, &self->fields[pass], fields[pass],
                      plan->light.kind == LIGHT_DIRECTIONAL ? &plan->slices[pass] : NULL);
    }
    lua_rawgeti(L, values, PASS_ARRAY);
    if (self->shown != plan->count) {
        show_passes(L, values, plan->count);
    }
    self->history.count = self->shown = plan->count;
}

static void release(void *object) {
    cull_shadow_history_free(&((LuaPasses *)object)->history);
}

const Type CULL_PASSES = {.name = "Passes", .size = sizeof(LuaPasses), .release = release};
