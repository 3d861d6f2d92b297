// Calls that wait for callbacks.
//
// A deferred method never calls one. It returns either false and its results, or a job, a callback
// and its arguments. A dispatcher makes that call and hands the answer to `resume`, which returns
// in the same two ways. A job holds all that its call needs, so a callback may yield, or raise and
// leave it waiting for ever. LuaJIT cannot yield across C, so there the dispatcher is in Lua.
#pragma once

#include "binding/support/object.h"
#include "core/scene/candidate.h"

enum { MAX_CALL_BYTES = 2048 };

typedef struct Job Job;

// What a call needs in order to go on: the first member of a struct of the caller's own.
typedef struct Call {
    int (*finish)(lua_State *L, struct Call *call); // runs on the stack as it was
    size_t size;                                    // of the whole struct
} Call;

// Pushes the next callback and its arguments and returns how many values that is, or 0 when there
// are no more. The answer to the previous one is at ANSWER.
typedef int (*Step)(lua_State *L, Job *job);

// While a step runs. The table at SAVED holds the call's stack, by index.
enum { JOB = 1, ANSWER, SAVED };

struct Job {
    Owner owner;
    Step step; // NULL unless it is waiting
    int stack_size;

    // For steps to use.
    Candidates candidates;
    size_t cursor;
    unsigned asked;

    union {
        Call call;
        double bytes[MAX_CALL_BYTES / sizeof(double)];
    };
};

extern const Type CULL_JOB;

// Makes sure that cull_job_take has a job to give, since making one can run finalizers.
void cull_job_reserve(lua_State *L);

// Saves the call and the whole stack in a job.
Job *cull_job_take(lua_State *L, const Call *call);

// Runs the first step of the job just taken. Return what this returns.
int cull_job_start(lua_State *L, Job *job, Step step);

int cull_job_resume(lua_State *L);

#ifdef CAN_YIELD_ACROSS_C
// Runs the deferred method that is the luaL_Reg in the function's OWN_ENTRY.
int cull_job_dispatch(lua_State *L);
#endif

// Ends a deferred method that has pushed its results.
int cull_job_return(lua_State *L, const Owner *owner, int results);
