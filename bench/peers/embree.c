// Embree 3 on one thread: single rays, and what shows in a picture.
#include <math.h>
#include <stdint.h>
#include <string.h>

#include <cglm/cglm.h>
#include <embree3/rtcore.h>
#include <lauxlib.h>

#include "embree_sight.h"

static const char *const TRACER_TYPE = "bench.Tracer";

typedef struct Tracer {
    RTCDevice device;
    RTCScene scene;
} Tracer;

static Tracer *check_tracer(lua_State *L) {
    return luaL_checkudata(L, 1, TRACER_TYPE);
}

static int destroy(lua_State *L) {
    Tracer *tracer = check_tracer(L);
    rtcReleaseScene(tracer->scene);
    rtcReleaseDevice(tracer->device);
    return 0;
}

// create(for_pictures): a scene for pictures is watertight and takes filters, and so is slower.
static int create(lua_State *L) {
    lua_settop(L, 1);
    Tracer *tracer = lua_newuserdata(L, sizeof *tracer);
    tracer->device = rtcNewDevice("threads=1");
    if (!tracer->device) {
        return luaL_error(L, "Embree did not start");
    }
    tracer->scene = rtcNewScene(tracer->device);
    rtcSetSceneBuildQuality(tracer->scene, RTC_BUILD_QUALITY_HIGH);
    if (lua_toboolean(L, 1)) {
        rtcSetSceneFlags(tracer->scene,
                         RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION);
    }
    luaL_setmetatable(L, TRACER_TYPE);
    return 1;
}

static void copy_vertices(lua_State *L, RTCGeometry geometry) {
    size_t bytes = 0, stride = (size_t)luaL_checkinteger(L, 5);
    const char *stored = luaL_checklstring(L, 4, &bytes);
    mat4 transform;
    memcpy(transform, luaL_checkstring(L, 3), sizeof transform);
    vec3 *vertices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                             sizeof(vec3), bytes / stride);
    for (size_t i = 0; i < bytes / stride; i++) {
        glm_mat4_mulv3(transform, (float *)(stored + i * stride), 1, vertices[i]);
    }
}

// A mirrored triangle's corners are reversed, so that its front stays its front.
static void copy_indices(lua_State *L, RTCGeometry geometry) {
    mat4 transform;
    memcpy(transform, luaL_checkstring(L, 3), sizeof transform);
    bool is_mirrored = glm_mat4_det(transform) < 0;
    size_t bytes = 0, size = (size_t)luaL_checkinteger(L, 7);
    const void *stored = luaL_checklstring(L, 6, &bytes);
    uint32_t *indices =
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                sizeof(uint32_t[3]), bytes / size / 3);
    for (size_t i = 0; i < bytes / size; i++) {
        size_t to = is_mirrored ? i - i % 3 + 2 - i % 3 : i;
        indices[to] = size == 2 ? ((const uint16_t *)stored)[i] : ((const uint32_t *)stored)[i];
    }
}

// add(tracer, item, transform, vertices, stride, indices, index_size), with arrays as strings.
static int add(lua_State *L) {
    Tracer *tracer = check_tracer(L);
    RTCGeometry geometry = rtcNewGeometry(tracer->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    copy_vertices(L, geometry);
    copy_indices(L, geometry);
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(tracer->scene, geometry, (unsigned)luaL_checkinteger(L, 2));
    rtcReleaseGeometry(geometry);
    return 0;
}

static int commit(lua_State *L) {
    Tracer *tracer = check_tracer(L);
    rtcCommitScene(tracer->scene);
    if (rtcGetDeviceError(tracer->device) != RTC_ERROR_NONE) {
        return luaL_error(L, "Embree refused the scene");
    }
    return 0;
}

// A millionth of the scene's largest coordinate.
static float rounding_in(RTCScene scene) {
    struct RTCBounds box;
    rtcGetSceneBounds(scene, &box);
    vec3 low = {box.lower_x, box.lower_y, box.lower_z};
    vec3 high = {box.upper_x, box.upper_y, box.upper_z};
    return 1e-6F * fmaxf(glm_vec3_max(high), -glm_vec3_min(low));
}

// sight(occluders, others, camera, columns, rows, items) returns a Sighting for each, as a byte.
static int sight(lua_State *L) {
    size_t items = (size_t)luaL_checkinteger(L, 6);
    Picture picture = {
        .occluders = check_tracer(L)->scene,
        .others = ((Tracer *)luaL_checkudata(L, 2, TRACER_TYPE))->scene,
        .camera = *(const Camera *)luaL_checkstring(L, 3),
        .columns = (int)luaL_checkinteger(L, 4),
        .rows = (int)luaL_checkinteger(L, 5),
        .rounding = rounding_in(check_tracer(L)->scene),
        .sightings = memset(lua_newuserdata(L, items + 1), UNSEEN, items + 1),
    };
    take_picture(&picture);
    lua_pushlstring(L, (const char *)picture.sightings + 1, items);
    return 1;
}

static float check_float(lua_State *L, int index) {
    return (float)luaL_checknumber(L, index);
}

// raycast(tracer, x, y, z, dx, dy, dz) returns the item and the distance, or nothing.
static int raycast(lua_State *L) {
    Tracer *tracer = check_tracer(L);
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    struct RTCRayHit query = {
        .ray = {.org_x = check_float(L, 2),
                .org_y = check_float(L, 3),
                .org_z = check_float(L, 4),
                .dir_x = check_float(L, 5),
                .dir_y = check_float(L, 6),
                .dir_z = check_float(L, 7),
                .tfar = INFINITY,
                .mask = UINT32_MAX},
        .hit = {.geomID = RTC_INVALID_GEOMETRY_ID},
    };
    rtcIntersect1(tracer->scene, &context, &query);
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) {
        return 0;
    }
    lua_pushinteger(L, query.hit.geomID);
    lua_pushnumber(L, query.ray.tfar);
    return 2;
}

int luaopen_embree(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"add", add}, {"commit", commit}, {"sight", sight}, {"raycast", raycast}, {NULL, NULL}};
    luaL_newmetatable(L, TRACER_TYPE);
    lua_pushcfunction(L, destroy);
    lua_setfield(L, -2, "__gc");
    luaL_newlib(L, methods);
    lua_setfield(L, -2, "__index");
    lua_pushcfunction(L, create);
    return 1;
}
