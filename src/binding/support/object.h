// The library's userdata.
//
// Reading an argument can run a metamethod, and creating any Lua value can run a finalizer. Either
// can change or close an object, or overwrite its working space. So every function reads its
// arguments and creates its tables first, checks again that its objects are open, and from there
// to its last use of C memory makes only raw table accesses, which run no Lua code.
#pragma once

#include "binding/support/error.h"
#include "core/base/memory.h"
#include "core/base/simd.h"

typedef struct OptionSet OptionSet;

typedef struct {
    const char *name;
    size_t size;
    void (*release)(void *object); // for the types that start with an Owner
    bool has_user_value;           // though it is no Owner
} Type;

// What one file gives a type in Lua; module.c lists them all. A Type names none of its methods, so
// that they can be in files that depend on it.
typedef struct {
    const Type *type;
    lua_CFunction describe, length;
    const luaL_Reg *constructors, *methods;
    const luaL_Reg *deferred;             // methods that may run callbacks; see continuation.h
    const OptionSet *(*options[4])(void); // the sets that they take
} Api;

typedef struct {
    const Type *type;
    bool closed;
} Header;

typedef struct {
    Header header;
    Memory memory;
} Owner;

// Every function's upvalues.
#define SHARED lua_upvalueindex(1)
#define CALL_NAME lua_upvalueindex(2)
#define IS_WRAPPED lua_upvalueindex(3) // in the Lua dispatcher
#define OWN_ENTRY lua_upvalueindex(4)  // for a function that serves several: its Api or luaL_Reg

// In the shared table, beside each type's metatable under its address, and the keys of options.
enum {
    SHARED_CONTINUATIONS = 1,
    SHARED_INDEXER,
    SHARED_EXPLANATION,
    SHARED_SIMD,
    SHARED_MESHES,       // the objects by their meshes' addresses, weakly
    SHARED_CHECKED_OUTS, // as weak keys
    SHARED_VALUES = SHARED_CHECKED_OUTS
};

Simd cull_chosen_simd(lua_State *L);

// `mode` is its __mode.
void cull_push_weak_table(lua_State *L, const char *mode);

// Pushes a zeroed object. An owner gets a table with room for `value_count` Lua values, all false.
void *cull_new_object(lua_State *L, const Type *type, int value_count);

// NULL for any other value. It may be closed.
void *cull_to_object(lua_State *L, int index, const Type *type);

void *cull_read_object(Argument argument, const Type *type);

// The first argument of a method.
void *cull_read_self(lua_State *L, const Type *type);

// Pushes the object to overwrite: the argument, or a new one if that is nil.
void *cull_push_out_object(lua_State *L, int index, const Type *type);

_Noreturn void cull_fail_closed(lua_State *L, const Header *header);

static inline void check_open(lua_State *L, const void *object) {
    if (((const Header *)object)->closed) {
        cull_fail_closed(L, object);
    }
}

// Push and pop one of an open owner's Lua values. `owner` is an absolute index.
int cull_push_value(lua_State *L, int owner, int position);
void cull_set_value(lua_State *L, int owner, int position);

// `close`, `__close` and `__gc`.
int cull_close(lua_State *L, const Type *type);

// Ends a setter.
static inline int return_self(lua_State *L) {
    lua_pushvalue(L, 1);
    return 1;
}
