// `cull.core`: the types' tables, and the few private functions that lua/cull needs.
#include "binding/readback.h"
#include "binding/scene/explanation.h"
#include "binding/support/ledger.h"
#include "binding/support/library.h"
#include "binding/support/options.h"
#include "binding/support/vector.h"
#include "binding/view/audit.h"
#include "binding/view/view.h"

#include <stdlib.h>

extern const Api CULL_AABB_API, CULL_BUFFER_API, CULL_CELLS_API, CULL_CONTINUATION_API,
    CULL_FRUSTUM_API, CULL_FRUSTUM_BUILDERS, CULL_INSTANCES_API, CULL_INSTANCES_PARTITION,
    CULL_INSTANCES_QUERIES, CULL_LIGHT_API, CULL_MAT4_API, CULL_MESH_API, CULL_PASSES_API,
    CULL_SCENE_API, CULL_SCENE_MESH_CULL, CULL_SHADOW_CULLS, CULL_SHADOW_RENDERER_API,
    CULL_SIGHT_API, CULL_SPHERE_API, CULL_VISIBLE_LIGHTS, CULL_VIEW_API, CULL_VIEW_CULLS;

static const Api *const APIS[] = {&CULL_AABB_API,
                                  &CULL_BUFFER_API,
                                  &CULL_CELLS_API,
                                  &CULL_CONTINUATION_API,
                                  &CULL_FRUSTUM_API,
                                  &CULL_FRUSTUM_BUILDERS,
                                  &CULL_INSTANCES_API,
                                  &CULL_INSTANCES_PARTITION,
                                  &CULL_INSTANCES_QUERIES,
                                  &CULL_LIGHT_API,
                                  &CULL_MAT4_API,
                                  &CULL_MESH_API,
                                  &CULL_PASSES_API,
                                  &CULL_SCENE_API,
                                  &CULL_SCENE_MESH_CULL,
                                  &CULL_SHADOW_CULLS,
                                  &CULL_SHADOW_RENDERER_API,
                                  &CULL_SIGHT_API,
                                  &CULL_SPHERE_API,
                                  &CULL_VISIBLE_LIGHTS,
                                  &CULL_VIEW_API,
                                  &CULL_VIEW_CULLS};

// The stack while the module opens.
enum { SHARED_TABLE = 1, CORE, PUBLIC, DEFERRED_LIST };

#define OWN_API ((const Api *)lua_touserdata(L, OWN_ENTRY))

static int close_object(lua_State *L) {
    return cull_close(L, OWN_API->type);
}

static int close_method(lua_State *L) {
    take_arguments(L, 1);
    return close_object(L);
}

static int describe_object(lua_State *L) {
    const Type *type = OWN_API->type;
    const Header *header = cull_to_object(L, 1, type);
    if (header && header->closed) {
        lua_pushfstring(L, "%s(closed)", type->name);
        return 1;
    }
    return OWN_API->describe(L);
}

static int simd(lua_State *L) {
    take_arguments(L, 0);
    lua_pushstring(L, cull_simd_name(cull_chosen_simd(L)));
    return 1;
}

// Replaces the key on top with the table that `holder` has under it, made if need be.
static int open_table_at(lua_State *L, int holder) {
    lua_pushvalue(L, -1);
    if (raw_field(L, holder) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_pushvalue(L, -2);
        lua_pushvalue(L, -2);
        lua_rawset(L, holder);
    }
    lua_replace(L, -2);
    return lua_gettop(L);
}

// Sets a field of the table on top to a function that knows its name for errors.
static void set_closure(lua_State *L, const char *owner, const char *mark, luaL_Reg entry,
                        bool is_wrapped, const void *own_entry) {
    lua_pushvalue(L, SHARED_TABLE);
    lua_pushfstring(L, "%s%s%s", owner, mark, entry.name);
    lua_pushboolean(L, is_wrapped);
    lua_pushlightuserdata(L, (void *)own_entry);
    lua_pushcclosure(L, entry.func, 4);
    lua_setfield(L, -2, entry.name);
}

static void set_functions(lua_State *L, const Api *api, const char *mark, const luaL_Reg *entries) {
    for (; entries && entries->name; entries++) {
        if (entries->func) {
            set_closure(L, api->type->name, mark, *entries, false, api);
        }
    }
}

static void set_deferred_methods(lua_State *L, const Api *api) {
#ifdef CAN_YIELD_ACROSS_C
    for (const luaL_Reg *entry = api->deferred; entry->name; entry++) {
        set_closure(L, api->type->name, ":", (luaL_Reg){entry->name, cull_continuation_dispatch},
                    false, entry);
    }
#else
    lua_pushvalue(L, -1);
    open_table_at(L, DEFERRED_LIST); // for init.lua to wrap
    for (const luaL_Reg *entry = api->deferred; entry->name; entry++) {
        set_closure(L, api->type->name, ":", *entry, true, NULL);
    }
#endif
}

static void open_api(lua_State *L, const Api *api) {
    const Type *type = api->type;
    int top = lua_gettop(L);
    for (size_t i = 0; i < sizeof api->options / sizeof *api->options && api->options[i]; i++) {
        cull_open_options(L, SHARED_TABLE, api->options[i]());
    }
    if (api->constructors) {
        lua_pushstring(L, type->name);
        open_table_at(L, PUBLIC);
        set_functions(L, api, ".", api->constructors);
    }
    lua_pushlightuserdata(L, (void *)type);
    int metatable = open_table_at(L, SHARED_TABLE);
    lua_pushstring(L, type->name);
    lua_setfield(L, metatable, "__name");
    const luaL_Reg metamethods[] = {{"__tostring", api->describe ? describe_object : NULL},
                                    {"__len", api->length},
                                    {"__gc", type->release ? close_object : NULL},
                                    {"__close", type->release ? close_object : NULL},
                                    {NULL, NULL}};
    set_functions(L, api, ":", metamethods);
    lua_pushliteral(L, "__index");
    open_table_at(L, metatable);
    set_functions(L, api, ":", api->methods);
    if (type->release && api->methods) {
        set_closure(L, type->name, ":", (luaL_Reg){"close", close_method}, false, api);
    }
    if (api->deferred) {
        set_deferred_methods(L, api);
    }
    lua_settop(L, top);
}

static Simd simd_cap(lua_State *L) {
    const char *cap = getenv("CULL_SIMD");
    for (Simd set = 0; cap && *cap && set < SIMD_COUNT; set++) {
        if (strcmp(cap, cull_simd_name(set)) == 0) {
            return set;
        }
    }
    if (cap && *cap) {
        luaL_error(
            L, "CULL_SIMD is \"%s\"; unset it, or use avx512, avx2, sse2, neon, simd128 or scalar",
            cap);
    }
    return SIMD_AVX512;
}

static void fill_shared_table(lua_State *L) {
    lua_newtable(L);
    lua_rawseti(L, SHARED_TABLE, SHARED_CONTINUATIONS);
    lua_pushcfunction(L, cull_indexer);
    lua_rawseti(L, SHARED_TABLE, SHARED_INDEXER);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, CORE, "Explanation");
    lua_rawseti(L, SHARED_TABLE, SHARED_EXPLANATION);
    lua_pushinteger(L, cull_simd_best(simd_cap(L)));
    lua_rawseti(L, SHARED_TABLE, SHARED_SIMD);
    cull_push_weak_table(L, "v");
    lua_rawseti(L, SHARED_TABLE, SHARED_MESHES);
    cull_push_weak_table(L, "k");
    lua_rawseti(L, SHARED_TABLE, SHARED_CHECKED_OUTS);
}

EXPORTED int luaopen_cull_core(lua_State *L);

int luaopen_cull_core(lua_State *L) {
    lua_settop(L, 0);
    cull_pin_library();
    cull_ledger_open(L);
    lua_createtable(L, SHARED_VALUES, 0);
    for (int table = CORE; table <= DEFERRED_LIST; table++) {
        lua_newtable(L);
    }
    fill_shared_table(L);
    for (size_t i = 0; i < sizeof APIS / sizeof(const Api *); i++) {
        open_api(L, APIS[i]);
    }
    lua_setfield(L, CORE, "deferred");
    set_closure(L, "cull", ".", (luaL_Reg){"simd", simd}, false, NULL);
    lua_setfield(L, CORE, "public");
    set_closure(L, "cull", ".", (luaL_Reg){"resume", cull_continuation_resume}, true, NULL);
    set_closure(L, "cull", ".", (luaL_Reg){"latest_camera", cull_view_latest_camera}, false, NULL);
    set_closure(L, "cull", ".", (luaL_Reg){"explain_cull", cull_explain_plain_cull}, true, NULL);
    set_closure(L, "cull.debug", ".", (luaL_Reg){"audit", cull_view_audit}, true, NULL);
    for (const luaL_Reg *entry = CULL_READBACKS; entry->name; entry++) {
        set_closure(L, "cull", ".", *entry, false, NULL);
    }
    return 1;
}
