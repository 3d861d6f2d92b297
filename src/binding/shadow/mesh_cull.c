// scene:cull_mesh. It is here because its camera may be a view or a shadow pass.
#include "binding/shadow/passes.h"
#include "binding/support/draws.h"
#include "binding/support/ledger.h"
#include "binding/support/options.h"
#include "binding/view/view.h"
#include "core/pipeline/parts.h"
#include "core/pipeline/ranges.h"

typedef struct {
    uint32_t max_draws;
    int indices;
} PartsOptions;

#define PARTS_OPTIONS(ROW)                                                                         \
    ROW("max_draws", max_draws, 0, ANY_CALL, AS_INTEGER(1, INT32_MAX), OR_NONE)                    \
    ROW("indices", indices, 0, ANY_CALL, AS_VALUE)

DEFINE_OPTIONS(cull_parts_options, PartsOptions, PARTS_OPTIONS)

// Pushes the Frustum of a shadow pass. NULL for any other camera.
static LuaFrustum *frustum_of_pass(Argument camera) {
    if (!lua_istable(camera.L, camera.index)) {
        return NULL;
    }
    lua_pushliteral(camera.L, "frustum");
    lua_rawget(camera.L, camera.index);
    return cull_to_object(camera.L, lua_gettop(camera.L), &CULL_FRUSTUM);
}

// The last reader: it can run Lua code, but not once it has found an occlusion.
static void read_parts_camera(Argument camera, PartsRequest *request) {
    LuaFrustum *pass = frustum_of_pass(camera);
    if (pass) {
        request->frustums = (Frustums){{frustum_of(pass)}, 1};
        request->occlusion = pass->light ? cull_shadow_occlusion(pass->light, pass->pass) : NULL;
        request->is_shadow_pass = true;
    } else if (cull_to_object(camera.L, camera.index, &CULL_VIEW)) {
        const ViewResult *latest = &cull_read_culled_view(camera)->latest;
        request->frustums = latest->camera;
        request->occlusion = &latest->occlusion;
    } else if (lua_istable(camera.L, camera.index) ||
               cull_to_object(camera.L, camera.index, &CULL_FRUSTUM)) {
        cull_read_camera(camera, &request->frustums);
    } else {
        cull_refuse(camera, "pass a Frustum, an array of them, a View or a shadow pass");
    }
}

static void write_surviving(lua_State *L, LuaBuffer *buffer, const Mesh *mesh, const Draws *draws) {
    unsigned char *bytes = cull_buffer_resize(L, buffer, draws_total(draws), sizeof(uint32_t));
    for (size_t i = 0; i < draws->count; i++) {
        size_t size = draws->at[i].count * sizeof(uint32_t);
        memcpy(bytes, mesh->indices.at + draws->at[i].first, size);
        bytes += size;
    }
}

static int scene_cull_mesh(lua_State *L) {
    LuaScene *self = cull_read_self(L, &CULL_SCENE);
    take_arguments(L, 4);
    PartsOptions options;
    cull_parts_options_defaults(&options, ANY_CALL);
    cull_overlay_options(argument(L, 4, "options"), cull_parts_options(), ANY_CALL, &options);
    PartsRequest request = {.max_draws = options.max_draws};
    read_parts_camera(argument(L, 3, "camera"), &request);

    check_open(L, self);
    LuaBuffer *buffer =
        has_value(L, options.indices)
            ? cull_read_object(argument(L, options.indices, "indices"), &CULL_BUFFER)
            : NULL;
    Argument item = argument(L, 2, "item");
    uint32_t slot = cull_read_item(1, item);
    const Mesh *mesh = object_mesh(&self->scene, slot);
    if (!mesh) {
        cull_refuse(item, "pass an item whose bounds are a Mesh, or draw this one whole");
    }
    Context *context = &self->source.context;
    source_bring_up_to_date(&self->source);
    check_memory(L, cull_mesh_parts(&self->scene, slot, &request, context));
    if (buffer) {
        write_surviving(L, buffer, mesh, &context->draws);
    }
    cull_push_draws(L, draws_total(&context->draws), &context->draws);
    if (buffer) {
        cull_ledger_settle(L, &buffer->owner.memory);
    }
    return 2;
}

static const luaL_Reg METHODS[] = {{"cull_mesh", scene_cull_mesh}, {NULL, NULL}};

const Api CULL_SCENE_MESH_CULL = {&CULL_SCENE, .methods = METHODS, .options = {cull_parts_options}};
