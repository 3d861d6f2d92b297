// The call that the culling peers share: cull(source, planes, out).
// `planes` is a string of float32 frustums. `out` receives, for each frustum in turn, a count and
// that many items. The call returns how many words it wrote.
#ifndef BENCH_LISTS_H
#define BENCH_LISTS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#include <lua.hpp>
#else
#include <lauxlib.h>
#endif

enum { PLANE_COUNT = 6 };

typedef struct Planes {
    float at[PLANE_COUNT][4];
} Planes;

// Writes the items of `source` that the planes keep, and returns the end of them.
typedef uint32_t *CullFunction(const void *source, const Planes *planes, uint32_t *out);

static inline uint32_t *write_list(const void *source, CullFunction *cull, const Planes *planes,
                                   uint32_t *list) {
    uint32_t *end = cull(source, planes, list + 1);
    *list = (uint32_t)(end - list - 1);
    return end;
}

static inline int write_lists(lua_State *L, const void *source, CullFunction *cull) {
    size_t bytes = 0;
    const Planes *frustums = (const Planes *)luaL_checklstring(L, 2, &bytes);
    uint32_t *start = (uint32_t *)lua_touserdata(L, 3), *list = start;
    for (size_t i = 0; i < bytes / sizeof *frustums; i++) {
        list = write_list(source, cull, &frustums[i], list);
    }
    lua_pushinteger(L, list - start);
    return 1;
}

#endif
