#include "binding/passes.h"

#include "binding/frustum.h"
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
static void write_fields(lua_State *L, size_t count, bool changed, const Slice *slice) {
    cull_set_integer(L, "count", (int64_t)count);
    cull_set_boolean(L, "changed", changed);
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
    write_fields(L, 0, true, light->kind == LIGHT_DIRECTIONAL ? &(Slice){0} : NULL);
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
    }
    lua_pop(L, 1);
    self->made = count;
}

void cull_passes_push_frustums(lua_State *L, int passes, const ShadowPlan *plan,
                               Frustums *frustums) {
    check_memory(L, lua_checkstack(L, MAX_PASSES + LUA_MINSTACK));
    lua_getuservalue(L, passes);
    frustums->count = plan->count;
    for (int pass = 0; pass < plan->count; pass++) {
        const Camera *camera = &plan->cameras[pass];
        lua_rawgeti(L, -1 - pass, position_of(pass, PART_FRUSTUM));
        LuaFrustum *object = lua_touserdata(L, -1);
        if (!object->is_pass || !camera_identical(&object->camera, camera)) {
            cull_frustum_from_camera(&object->frustum, camera);
            object->camera = *camera;
            object->is_pass = true;
        }
        frustums->at[pass] = &object->frustum;
    }
}

static void write_matrix_part(lua_State *L, int values, int position, Mat4 matrix,
                              const Convention *convention) {
    lua_rawgeti(L, values, position);
    cull_write_matrix(L, lua_gettop(L), &matrix, convention);
    lua_pop(L, 1);
}

static void show_passes(lua_State *L, int values, int count) {
    for (int pass = 0; pass < count; pass++) {
        lua_rawgeti(L, values, position_of(pass, PART_TABLE));
        lua_rawseti(L, -2, pass + 1);
    }
    cull_end_list(L, lua_gettop(L), (size_t)count);
}

static void write_casters(lua_State *L, int values, int scene, int count, size_t *counts) {
    Scene *objects = &((LuaScene *)lua_touserdata(L, scene))->scene;
    const IdList *lists = ((const LuaSource *)lua_touserdata(L, scene))->context.hits.lists;
    for (int pass = 0; pass < count; pass++) {
        lua_rawgeti(L, values, position_of(pass, PART_CASTERS));
        cull_write_items(L, scene, &lists[pass], (ItemsOut){values + 1, NULL});
        lua_pop(L, 1);
    }
    for (int pass = 0; pass < count; pass++) {
        cull_scene_mark_seen(objects, &lists[pass]);
        counts[pass] = lists[pass].count;
    }
}

void cull_passes_publish(lua_State *L, int passes, int scene, const ShadowPlan *plan,
                         const ShadowChanges *changes, const Convention *convention) {
    LuaPasses *self = lua_touserdata(L, passes);
    self->history.count = 0; // should a table fail to grow, the next cull starts afresh
    lua_getuservalue(L, passes);
    int values = lua_gettop(L);
    size_t counts[MAX_PASSES];
    write_casters(L, values, scene, plan->count, counts);
    for (int pass = 0; pass < plan->count; pass++) {
        const Camera *camera = &plan->cameras[pass];
        if (changes->poses >> pass & 1) {
            write_matrix_part(L, values, position_of(pass, PART_VIEW),
                              cull_view_matrix(&camera->pose), convention);
        }
        if (changes->lenses >> pass & 1) {
            write_matrix_part(L, values, position_of(pass, PART_PROJECTION),
                              cull_projection_matrix(&camera->lens, convention->clip), convention);
        }
        lua_rawgeti(L, values, position_of(pass, PART_TABLE));
        write_fields(L, counts[pass],
                     (changes->poses | changes->lenses | changes->casters) >> pass & 1,
                     plan->light.kind == LIGHT_DIRECTIONAL ? &plan->slices[pass] : NULL);
        lua_pop(L, 1);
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
