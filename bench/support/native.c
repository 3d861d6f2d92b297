// What the harness needs and Lua lacks: a monotonic clock, packed numbers, a counting allocator.
#include <stdint.h>
#include <time.h>

#include <lauxlib.h>
#include <lua.h>

#if LUA_VERSION_NUM < 502
#define lua_rawlen lua_objlen
#endif

typedef union Word {
    float real;
    uint32_t integer;
} Word;

typedef enum WordType { WORD_FLOAT32, WORD_UINT32 } WordType;

static struct {
    lua_Alloc allocate;
    double requested, live;
} counter;

static int now(lua_State *L) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    // Counted from the first call, so that a double keeps every nanosecond.
    static time_t epoch;
    if (!epoch) {
        epoch = time.tv_sec;
    }
    lua_pushnumber(L, (double)(time.tv_sec - epoch) + (double)time.tv_nsec * 1e-9);
    return 1;
}

static int flush_caches(lua_State *L) {
    enum { BALLAST_BYTES = 128 << 20, LINE_BYTES = 64 };
    static volatile char ballast[BALLAST_BYTES];
    (void)L;
    for (size_t i = 0; i < BALLAST_BYTES; i += LINE_BYTES) {
        // Written once: pages that never were are all the same page of zeros.
        if (!ballast[i]) {
            ballast[i] = 1;
        }
    }
    return 0;
}

static WordType check_word_type(lua_State *L, int index) {
    static const char *const names[] = {"float32", "uint32", NULL};
    return (WordType)luaL_checkoption(L, index, NULL, names);
}

static int pack(lua_State *L) {
    WordType type = check_word_type(L, 1);
    luaL_checktype(L, 2, LUA_TTABLE);
    size_t count = lua_rawlen(L, 2);
    Word *words = lua_newuserdata(L, count * sizeof *words);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 2, (int)i + 1);
        double value = luaL_checknumber(L, -1);
        words[i] = type == WORD_FLOAT32 ? (Word){.real = (float)value}
                                        : (Word){.integer = (uint32_t)value};
        lua_pop(L, 1);
    }
    lua_pushlstring(L, (const char *)words, count * sizeof *words);
    return 1;
}

static int unpack(lua_State *L) {
    WordType type = check_word_type(L, 1);
    const Word *words = lua_touserdata(L, 2);
    int count = (int)luaL_checkinteger(L, 3);
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        if (type == WORD_FLOAT32) {
            lua_pushnumber(L, words[i].real);
        } else {
            lua_pushinteger(L, words[i].integer);
        }
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int extrapolate(lua_State *L) {
    size_t bytes = 0;
    const float *start = (const float *)luaL_checklstring(L, 1, &bytes);
    const float *velocity = (const float *)luaL_checkstring(L, 2);
    float time = (float)luaL_checknumber(L, 3);
    float *out = lua_touserdata(L, 4);
    for (size_t i = 0; i < bytes / sizeof *out; i++) {
        out[i] = start[i] + velocity[i] * time;
    }
    return 0;
}

static void *counting_allocate(void *context, void *block, size_t old_size, size_t new_size) {
    // Without a block, Lua passes the kind of object in old_size.
    size_t held = block ? old_size : 0;
    if (new_size > held) {
        counter.requested += (double)(new_size - held);
    }
    counter.live += (double)new_size - (double)held;
    return counter.allocate(context, block, old_size, new_size);
}

static int allocated(lua_State *L) {
    if (!counter.allocate) {
        void *context = NULL;
        counter.allocate = lua_getallocf(L, &context);
        lua_setallocf(L, counting_allocate, context);
    }
    lua_pushnumber(L, counter.requested);
    lua_pushnumber(L, counter.live);
    return 2;
}

int luaopen_bench_support_native(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"now", now},       {"flush_caches", flush_caches}, {"pack", pack},
        {"unpack", unpack}, {"extrapolate", extrapolate},   {"allocated", allocated},
        {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
