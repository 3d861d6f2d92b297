#include "binding/support/job.h"

#include "binding/support/ledger.h"

#include <string.h>

enum { POOLED_JOBS = 4, SAVED_NAME = 0 };

static void release(void *object) {
    Job *job = object;
    job->step = NULL;
    ARRAY_FREE(&job->owner.memory, &job->candidates);
}

const Type CULL_JOB = {.name = "Job", .size = sizeof(Job), .release = release};

// Moves the job on top into the pool, or drops it.
static void pool(lua_State *L) {
    lua_rawgeti(L, SHARED, SHARED_JOBS);
    size_t pooled = lua_rawlen(L, -1);
    if (pooled < POOLED_JOBS) {
        lua_pushvalue(L, -2);
        set_raw_element(L, -2, pooled + 1);
    }
    lua_pop(L, 2);
}

void cull_job_reserve(lua_State *L) {
    lua_rawgeti(L, SHARED, SHARED_JOBS);
    bool is_empty = raw_element(L, -1, 1) == LUA_TNIL;
    lua_pop(L, 2);
    if (is_empty) {
        cull_new_object(L, &CULL_JOB, 0);
        pool(L);
    }
}

Job *cull_job_take(lua_State *L, const Call *call) {
    int stack_size = lua_gettop(L);
    lua_rawgeti(L, SHARED, SHARED_JOBS);
    size_t last = lua_rawlen(L, -1);
    raw_element(L, -1, last);
    lua_pushnil(L);
    set_raw_element(L, -3, last);
    // Only while the state closes can a pooled job have been finalized.
    Job *job = cull_read_object(argument(L, stack_size + 2, "job"), &CULL_JOB);

    lua_getuservalue(L, -1);
    for (int index = 1; index <= stack_size; index++) {
        lua_pushvalue(L, index);
        lua_rawseti(L, -2, index);
    }
    lua_pushvalue(L, CALL_NAME);
    lua_rawseti(L, -2, SAVED_NAME);
    lua_pop(L, 1);
    lua_replace(L, JOB);
    lua_settop(L, JOB);
    memcpy(job->bytes, call, call->size);
    job->stack_size = stack_size;
    job->cursor = job->asked = 0;
    return job;
}

// The job goes back to the pool first, since finishing may raise, or take another.
static int finish(lua_State *L, Job *job) {
    int stack_size = job->stack_size;
    lua_settop(L, SAVED);
    check_memory(L, lua_checkstack(L, stack_size + LUA_MINSTACK));
    for (int index = 1; index <= stack_size; index++) {
        lua_rawgeti(L, SAVED, index);
        lua_pushboolean(L, false);
        lua_rawseti(L, SAVED, index);
    }
    lua_pushvalue(L, JOB);
    pool(L);
    for (int own = 0; own < SAVED; own++) {
        lua_remove(L, 1);
    }
    Job copy;
    memcpy(copy.bytes, job->bytes, job->call.size);
    return copy.call.finish(L, &copy.call);
}

static int advance(lua_State *L, Job *job, Step step) {
    job->step = NULL;
    int pushed = step(L, job);
    if (pushed == 0) {
        return finish(L, job);
    }
    job->step = step;
    lua_pushvalue(L, JOB);
    lua_insert(L, -pushed - 1);
    return pushed + 1;
}

int cull_job_start(lua_State *L, Job *job, Step step) {
    lua_settop(L, ANSWER);
    lua_getuservalue(L, JOB);
    return advance(L, job, step);
}

int cull_job_resume(lua_State *L) {
    Job *job = cull_read_object(argument(L, JOB, "job"), &CULL_JOB);
    if (!job->step) {
        cull_fail(L, "the job is not waiting for an answer");
    }
    lua_settop(L, ANSWER);
    lua_getuservalue(L, JOB);
    lua_rawgeti(L, SAVED, SAVED_NAME);
    lua_replace(L, CALL_NAME); // errors from here on are those of the call that started the job
    return advance(L, job, job->step);
}

#ifdef CAN_YIELD_ACROSS_C
static int settle(lua_State *L, int returned);

static int resume_with_answer(lua_State *L) {
    lua_replace(L, ANSWER);
    lua_settop(L, SAVED); // the step's own three values are still in place
    Job *job = lua_touserdata(L, JOB);
    check_open(L, job);
    return advance(L, job, job->step);
}

static int after_yield(lua_State *L, int status, lua_KContext context) {
    (void)status, (void)context;
    return settle(L, resume_with_answer(L));
}

static int settle(lua_State *L, int returned) {
    while (lua_toboolean(L, -returned)) {
        lua_callk(L, returned - 2, 1, 0, after_yield);
        returned = resume_with_answer(L);
    }
    return returned - 1;
}

int cull_job_dispatch(lua_State *L) {
    return settle(L, ((const luaL_Reg *)lua_touserdata(L, OWN_ENTRY))->func(L));
}
#endif

int cull_job_return(lua_State *L, const Owner *owner, int results) {
    lua_pushboolean(L, false);
    lua_insert(L, -results - 1);
    cull_ledger_settle(L, &owner->memory);
    return results + 1;
}
