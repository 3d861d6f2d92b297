// The usual C loop: glm_aabb_frustum over an array of boxes.
#include <cglm/cglm.h>

#include "lists.h"

enum { FACE_COUNT = 6, MAX_NEARBY = 4096 };

typedef struct Boxes {
    vec3 (*at)[2];
    uint32_t count;
} Boxes;

static Boxes check_boxes(lua_State *L, int index) {
    size_t bytes = 0;
    Boxes boxes = {.at = (vec3(*)[2])luaL_checklstring(L, index, &bytes)};
    boxes.count = (uint32_t)(bytes / sizeof *boxes.at);
    return boxes;
}

static void align_planes(const Planes *planes, vec4 aligned[PLANE_COUNT]) {
    for (int i = 0; i < PLANE_COUNT; i++) {
        glm_vec4_ucopy((float *)planes->at[i], aligned[i]);
    }
}

static uint32_t *cull_boxes(const void *source, const Planes *planes, uint32_t *out) {
    Boxes boxes = *(const Boxes *)source;
    vec4 aligned[PLANE_COUNT];
    align_planes(planes, aligned);
    for (uint32_t i = 0; i < boxes.count; i++) {
        if (glm_aabb_frustum(boxes.at[i], aligned)) {
            *out++ = i + 1;
        }
    }
    return out;
}

static int cull(lua_State *L) {
    Boxes boxes = check_boxes(L, 1);
    return write_lists(L, &boxes, cull_boxes);
}

// The boxes that reach into one light's box.
typedef struct Nearby {
    Boxes boxes;
    uint32_t count;
    uint32_t indices[MAX_NEARBY];
} Nearby;

static void gather(Nearby *nearby, vec3 light[2]) {
    Boxes boxes = nearby->boxes;
    uint32_t count = 0;
    for (uint32_t i = 0; i < boxes.count; i++) {
        if (glm_aabb_aabb(boxes.at[i], light)) {
            nearby->indices[count++] = i;
        }
    }
    nearby->count = count;
}

static uint32_t *cull_nearby(const void *source, const Planes *planes, uint32_t *out) {
    const Nearby *nearby = source;
    vec4 aligned[PLANE_COUNT];
    align_planes(planes, aligned);
    for (uint32_t i = 0, count = nearby->count; i < count; i++) {
        if (glm_aabb_frustum(nearby->boxes.at[nearby->indices[i]], aligned)) {
            *out++ = nearby->indices[i] + 1;
        }
    }
    return out;
}

// cull_omni(boxes, planes, out, lights): as cull, with a light's box for every six frustums.
static int cull_omni(lua_State *L) {
    static Nearby nearby;
    nearby.boxes = check_boxes(L, 1);
    luaL_argcheck(L, nearby.boxes.count <= MAX_NEARBY, 1, "too many boxes");
    const Planes *face = (const Planes *)luaL_checkstring(L, 2);
    uint32_t *start = lua_touserdata(L, 3), *list = start;
    Boxes lights = check_boxes(L, 4);
    for (uint32_t light = 0; light < lights.count; light++) {
        gather(&nearby, lights.at[light]);
        for (int i = 0; i < FACE_COUNT; i++) {
            list = write_list(&nearby, cull_nearby, face++, list);
        }
    }
    lua_pushinteger(L, list - start);
    return 1;
}

int luaopen_cglm(lua_State *L) {
    static const luaL_Reg functions[] = {{"cull", cull}, {"cull_omni", cull_omni}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
