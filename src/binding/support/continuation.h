// Calls that wait for callbacks.
//
// A deferred method never calls one. It returns either false and its results, or a continuation, a
// callback and its arguments. A dispatcher makes that call and hands the answer to `resume`, which
// returns in the same two ways. A continuation holds all that its call needs, so a callback may
// yield, or raise and leave it waiting for ever. LuaJIT cannot yield across C, so there the
// dispatcher is in Lua.
#pragma once

#include "binding/support/object.h"
#include "core/pipeline/pipeline.h"
#include "core/query/shortlist.h"

enum { MAX_CALL_BYTES = 3072 };

typedef struct Continuation Continuation;

// What a call needs in order to go on: the first member of a struct of the caller's own.
typedef struct Call {
    int (*finish)(lua_State *L, struct Call *call); // runs on the stack as it was
    size_t size;                                    // of the whole struct
} Call;

// Pushes the next callback and its arguments and returns how many values that is, or 0 when there
// are no more. The answer to the previous one is at ANSWER.
typedef int (*Step)(lua_State *L, Continuation *continuation);

// While a step runs. The table at SAVED holds the call's stack, by index.
enum { CONTINUATION = 1, ANSWER, SAVED };

struct Continuation {
    Owner owner;
    Step step; // NULL unless it is waiting
    int stack_size;

    Questions questions; // of a cull
    Shortlist shortlist; // of a lookup

    union {
        Call call;
        double bytes[MAX_CALL_BYTES / sizeof(double)];
    };
};

extern const Type CULL_CONTINUATION;

// Makes sure that cull_continuation_take has a continuation to give, since making one can run
// finalizers.
void cull_continuation_reserve(lua_State *L);

// The one that cull_continuation_take will give.
Continuation *cull_continuation_peek(lua_State *L);

// Saves the call and the whole stack in a continuation.
Continuation *cull_continuation_take(lua_State *L, const Call *call);

// Runs the first step of the continuation just taken. Return what this returns.
int cull_continuation_start(lua_State *L, Continuation *continuation, Step step);

int cull_continuation_resume(lua_State *L);

#ifdef CAN_YIELD_ACROSS_C
// Runs the deferred method that is the luaL_Reg in the function's OWN_ENTRY.
int cull_continuation_dispatch(lua_State *L);
#endif

// Ends a deferred method that has pushed its results.
int cull_continuation_return(lua_State *L, int results);
