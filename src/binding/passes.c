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
    lua_newtable(L);
    cull_set_value(L, lua_gettop(L) - 1, PASS_ARRAY);
}

static void make_pass(lua_State *L, int values, int pass, const Convention *convention) {
    static const char *const fields[PARTS] = {NULL, "casters", "frustum", "view", "projection"};
    lua_createtable(L, 0, 8);
    for (Part part = PART_CASTERS; part < PARTS; part++) {
        if (part == PART_FRUSTUM) {
            ((LuaFrustum *)cull_new_object(L, &CULL_FRUSTUM, 0))->convention = *convention;
        } else {
            lua_newtable(L);
        }
        lua_pushvalue(L, -1);
        lua_setfield(L, -3, fields[part]);
        lua_rawseti(L, values, position_of(pass, part));
    }
    lua_rawseti(L, values, position_of(pass, PART_TABLE));
}

void cull_passes_reserve(lua_State *L, int passes, int count, const Convention *convention) {
    LuaPasses *self = lua_touserdata(L, passes);
    check_open(L, self);
    if (self->made >= count) {
        return;
    }
    lua_getuservalue(L, passes);
    for (int pass = self->made; pass < count; pass++) {
        make_pass(L, lua_gettop(L), pass, convention);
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
        if (!object->is_pass || !pose_equal(&object->camera.pose, &camera->pose) ||
            !lens_equal(&object->camera.lens, &camera->lens)) {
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

static void write_fields(lua_State *L, const ShadowPlan *plan, int pass, size_t count,
                         bool changed) {
    cull_set_integer(L, "count", (int64_t)count);
    cull_set_boolean(L, "changed", changed);
    if (plan->light.kind == LIGHT_DIRECTIONAL) {
        cull_set_number(L, "split_near", plan->slices[pass].near_depth);
        cull_set_number(L, "split_far", plan->slices[pass].far_depth);
    }
}

static void show_passes(lua_State *L, int values, int count) {
    for (int pass = 0; pass < count; pass++) {
        lua_rawgeti(L, values, position_of(pass, PART_TABLE));
        lua_rawseti(L, -2, pass + 1);
    }
    cull_end_list(L, lua_gettop(L), (size_t)count);
}

void cull_passes_publish(lua_State *L, int passes, int scene, const ShadowPlan *plan,
                         const ShadowChanges *changes, const Convention *convention) {
    LuaPasses *self = lua_touserdata(L, passes);
    Scene *objects = &((LuaScene *)lua_touserdata(L, scene))->scene;
    self->history.count = 0; // should a table fail to grow, the next cull starts afresh
    lua_getuservalue(L, passes);
    int values = lua_gettop(L);
    size_t counts[MAX_PASSES];
    for (int pass = 0; pass < plan->count; pass++) {
        const IdList *casters = &objects->collection.hits.lists[pass];
        lua_rawgeti(L, values, position_of(pass, PART_CASTERS));
        cull_write_items(L, scene, casters, (ItemsOut){values + 1, NULL});
        lua_pop(L, 1);
        cull_scene_mark_seen(objects, casters);
        counts[pass] = casters->count;
    }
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
        write_fields(L, plan, pass, counts[pass],
                     (changes->poses | changes->lenses | changes->casters) >> pass & 1);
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
