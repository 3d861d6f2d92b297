// The usual C loop: glm_aabb_frustum over an array of boxes.
#include <cglm/cglm.h>

#include "lists.h"

typedef struct Boxes {
    vec3 (*at)[2];
    uint32_t count;
} Boxes;

static uint32_t *cull_boxes(const void *source, const Planes *planes, uint32_t *out) {
    Boxes boxes = *(const Boxes *)source;
    vec4 aligned[PLANE_COUNT];
    for (int i = 0; i < PLANE_COUNT; i++) {
        glm_vec4_ucopy((float *)planes->at[i], aligned[i]);
    }
    for (uint32_t i = 0; i < boxes.count; i++) {
        if (glm_aabb_frustum(boxes.at[i], aligned)) {
            *out++ = i + 1;
        }
    }
    return out;
}

static int cull(lua_State *L) {
    size_t bytes = 0;
    Boxes boxes = {.at = (vec3(*)[2])luaL_checklstring(L, 1, &bytes)};
    boxes.count = (uint32_t)(bytes / sizeof *boxes.at);
    return write_lists(L, &boxes, cull_boxes);
}

int luaopen_cglm(lua_State *L) {
    static const luaL_Reg functions[] = {{"cull", cull}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
