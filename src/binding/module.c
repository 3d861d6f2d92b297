// `cull.core`: the types' tables, and the few private functions that lua/cull needs.
#include "binding/geometry/bounds.h"
#include "binding/geometry/frustum.h"
#include "binding/geometry/mat4.h"
#include "binding/geometry/mesh.h"
#include "binding/instances/instances.h"
#include "binding/scene/explanation.h"
#include "binding/shadow/light.h"
#include "binding/shadow/passes.h"
#include "binding/shadow/shadow_renderer.h"
#include "binding/support/ledger.h"
#include "binding/support/library.h"
#include "binding/support/options.h"
#include "binding/support/vector.h"
#include "binding/view/audit.h"
#include "binding/view/view.h"

#include <stdlib.h>

static const Type *const TYPES[] = {
    &CULL_AABB,      &CULL_SPHERE, &CULL_MAT4,  &CULL_FRUSTUM,         &CULL_BUFFER,
    &CULL_SCENE,     &CULL_VIEW,   &CULL_LIGHT, &CULL_SHADOW_RENDERER, &CULL_PASSES,
    &CULL_INSTANCES, &CULL_CELLS,  &CULL_MESH,  &CULL_CONTINUATION};

// The stack while the module opens.
enum { SHARED_TABLE = 1, CORE, PUBLIC, DEFERRED_LIST };

#define OWN_TYPE ((const Type *)lua_touserdata(L, OWN_ENTRY))

static int close_object(lua_State *L) {
    return cull_close(L, OWN_TYPE);
}

static int close_method(lua_State *L) {
    take_arguments(L, 1);
    return close_object(L);
}

static int describe_object(lua_State *L) {
    const Type *type = OWN_TYPE;
    const Header *header = cull_to_object(L, 1, type);
    if (header && header->closed) {
        lua_pushfstring(L, "%s(closed)", type->name);
        return 1;
    }
    return type->describe(L);
}

static int simd(lua_State *L) {
    take_arguments(L, 0);
    lua_pushstring(L, cull_simd_name(cull_chosen_simd(L)));
    return 1;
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

static void set_function(lua_State *L, const Type *type, const char *mark, luaL_Reg entry) {
    set_closure(L, type->name, mark, entry, false, type);
}

static void set_functions(lua_State *L, const Type *type, const char *mark,
                          const luaL_Reg *entries) {
    for (; entries && entries->name; entries++) {
        set_function(L, type, mark, *entries);
    }
}

static void set_deferred_methods(lua_State *L, const Type *type) {
#ifdef CAN_YIELD_ACROSS_C
    for (const luaL_Reg *entry = type->deferred; entry->name; entry++) {
        set_closure(L, type->name, ":", (luaL_Reg){entry->name, cull_continuation_dispatch}, false,
                    entry);
    }
#else
    lua_pushvalue(L, -1);
    lua_newtable(L);
    for (const luaL_Reg *entry = type->deferred; entry->name; entry++) {
        set_closure(L, type->name, ":", *entry, true, NULL);
    }
    lua_rawset(L, DEFERRED_LIST); // for init.lua to wrap
#endif
}

static void push_methods(lua_State *L, const Type *type) {
    lua_newtable(L);
    set_functions(L, type, ":", type->methods);
    if (type->release && type->methods) {
        set_function(L, type, ":", (luaL_Reg){"close", close_method});
    }
    if (type->deferred) {
        set_deferred_methods(L, type);
    }
}

static void open_type(lua_State *L, const Type *type) {
    for (size_t i = 0; i < sizeof type->options / sizeof *type->options && type->options[i]; i++) {
        cull_open_options(L, SHARED_TABLE, type->options[i]());
    }
    if (type->constructors) {
        lua_newtable(L);
        set_functions(L, type, ".", type->constructors);
        lua_setfield(L, PUBLIC, type->name);
    }
    lua_pushlightuserdata(L, (void *)type);
    lua_newtable(L);
    lua_pushstring(L, type->name);
    lua_setfield(L, -2, "__name");
    push_methods(L, type);
    lua_setfield(L, -2, "__index");
    const luaL_Reg metamethods[] = {{"__tostring", type->describe ? describe_object : NULL},
                                    {"__len", type->length},
                                    {"__gc", type->release ? close_object : NULL},
                                    {"__close", type->release ? close_object : NULL}};
    for (size_t i = 0; i < sizeof metamethods / sizeof *metamethods; i++) {
        if (metamethods[i].func) {
            set_function(L, type, ":", metamethods[i]);
        }
    }
    lua_rawset(L, SHARED_TABLE);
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
    for (size_t i = 0; i < sizeof TYPES / sizeof(const Type *); i++) {
        open_type(L, TYPES[i]);
    }
    lua_setfield(L, CORE, "deferred");
    set_closure(L, "cull", ".", (luaL_Reg){"simd", simd}, false, NULL);
    lua_setfield(L, CORE, "public");
    set_closure(L, "cull", ".", (luaL_Reg){"resume", cull_continuation_resume}, true, NULL);
    set_closure(L, "cull", ".", (luaL_Reg){"latest_camera", cull_view_latest_camera}, false, NULL);
    set_closure(L, "cull", ".", (luaL_Reg){"explain_cull", cull_explain_plain_cull}, true, NULL);
    set_closure(L, "cull.debug", ".", (luaL_Reg){"audit", cull_view_audit}, true, NULL);
    return 1;
}
