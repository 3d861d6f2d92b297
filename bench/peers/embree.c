// Embree 3 on one thread: a depth buffer cast in packets, and single rays.
#include <math.h>
#include <stdint.h>
#include <string.h>

#include <cglm/cglm.h>
#include <embree3/rtcore.h>
#include <lauxlib.h>

enum { WIDTH = 1280, HEIGHT = 720, TILE = 4, PACKET = TILE * TILE };

static const char *const TRACER_TYPE = "bench.Tracer";

typedef struct Tracer {
    RTCDevice device;
    RTCScene scene;
    float depth[HEIGHT][WIDTH];
} Tracer;

// `right` and `up` reach the picture's edges at a depth of 1.
typedef struct Camera {
    float eye[3], forward[3], right[3], up[3];
    float near, far;
} Camera;

static Tracer *check_tracer(lua_State *L) {
    return luaL_checkudata(L, 1, TRACER_TYPE);
}

static int destroy(lua_State *L) {
    Tracer *tracer = check_tracer(L);
    rtcReleaseScene(tracer->scene);
    rtcReleaseDevice(tracer->device);
    return 0;
}

static int create(lua_State *L) {
    Tracer *tracer = lua_newuserdata(L, sizeof *tracer);
    tracer->device = rtcNewDevice("threads=1");
    if (!tracer->device) {
        return luaL_error(L, "Embree did not start");
    }
    tracer->scene = rtcNewScene(tracer->device);
    rtcSetSceneBuildQuality(tracer->scene, RTC_BUILD_QUALITY_HIGH);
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

static void copy_indices(lua_State *L, RTCGeometry geometry) {
    size_t bytes = 0, size = (size_t)luaL_checkinteger(L, 7);
    const void *stored = luaL_checklstring(L, 6, &bytes);
    uint32_t *indices =
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                sizeof(uint32_t[3]), bytes / size / 3);
    for (size_t i = 0; i < bytes / size; i++) {
        indices[i] = size == 2 ? ((const uint16_t *)stored)[i] : ((const uint32_t *)stored)[i];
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

static void aim_packet(struct RTCRayHit16 *packet, Camera camera, int left, int top) {
    struct RTCRay16 *ray = &packet->ray;
    for (int i = 0; i < PACKET; i++) {
        int column = left + i % TILE, row = top + i / TILE;
        float x = ((float)column + 0.5F) * (2.0F / WIDTH) - 1;
        float y = 1 - ((float)row + 0.5F) * (2.0F / HEIGHT);
        ray->org_x[i] = camera.eye[0];
        ray->org_y[i] = camera.eye[1];
        ray->org_z[i] = camera.eye[2];
        ray->dir_x[i] = camera.forward[0] + x * camera.right[0] + y * camera.up[0];
        ray->dir_y[i] = camera.forward[1] + x * camera.right[1] + y * camera.up[1];
        ray->dir_z[i] = camera.forward[2] + x * camera.right[2] + y * camera.up[2];
        ray->tnear[i] = camera.near;
        ray->tfar[i] = camera.far;
        ray->mask[i] = UINT32_MAX;
        packet->hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    }
}

// fill_depth(tracer, camera, step) casts one in every `step` rows of tiles.
static int fill_depth(lua_State *L) {
    Tracer *tracer = check_tracer(L);
    Camera camera = *(const Camera *)luaL_checkstring(L, 2);
    int step = (int)luaL_checkinteger(L, 3);
    _Alignas(64) int active[PACKET];
    memset(active, -1, sizeof active);
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    struct RTCRayHit16 packet = {0};
    for (int top = 0; top < HEIGHT; top += TILE * step) {
        for (int left = 0; left < WIDTH; left += TILE) {
            aim_packet(&packet, camera, left, top);
            rtcIntersect16(active, tracer->scene, &context, &packet);
            for (size_t row = 0; row < TILE; row++) {
                const float *depths = &packet.ray.tfar[row * TILE];
                memcpy(&tracer->depth[top + row][left], depths, sizeof(float[TILE]));
            }
        }
    }
    return 0;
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
    static const luaL_Reg methods[] = {{"add", add},
                                       {"commit", commit},
                                       {"fill_depth", fill_depth},
                                       {"raycast", raycast},
                                       {NULL, NULL}};
    luaL_newmetatable(L, TRACER_TYPE);
    lua_pushcfunction(L, destroy);
    lua_setfield(L, -2, "__gc");
    luaL_newlib(L, methods);
    lua_setfield(L, -2, "__index");
    lua_pushcfunction(L, create);
    return 1;
}
