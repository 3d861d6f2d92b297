#include "binding/support/continuation.h"

#include <string.h>

enum { MOST_POOLED = 4, SAVED_NAME = 0 };

static void release(void *object) {
    Continuation *continuation = object;
    continuation->step = NULL;
    cull_questions_free(&continuation->questions);
    ARRAY_FREE(&continuation->owner.memory, &continuation->shortlist.entrants);
}

const Type CULL_CONTINUATION = {
    .name = "Continuation", .size = sizeof(Continuation), .release = release};
const Api CULL_CONTINUATION_API = {.type = &CULL_CONTINUATION};

// Moves the continuation on top into the pool, or drops it.
static void pool(lua_State *L) {
    lua_rawgeti(L, SHARED, SHARED_CONTINUATIONS);
    size_t pooled = lua_rawlen(L, -1);
    if (pooled < MOST_POOLED) {
        lua_pushvalue(L, -2);
        set_raw_element(L, -2, pooled + 1);
    }
    lua_pop(L, 2);
}

void cull_continuation_reserve(lua_State *L) {
    lua_rawgeti(L, SHARED, SHARED_CONTINUATIONS);
    bool is_empty = raw_element(L, -1, 1) == LUA_TNIL;
    lua_pop(L, 2);
    if (is_empty) {
        Continuation *made = cull_new_object(L, &CULL_CONTINUATION, 0);
        made->questions.memory = made->shortlist.memory = &made->owner.memory;
        pool(L);
    }
}

Continuation *cull_continuation_peek(lua_State *L) {
    lua_rawgeti(L, SHARED, SHARED_CONTINUATIONS);
    raw_element(L, -1, lua_rawlen(L, -1));
    // Only while the state closes can a pooled continuation have been finalized.
    Continuation *continuation =
        cull_read_object(argument(L, lua_gettop(L), "continuation"), &CULL_CONTINUATION);
    lua_pop(L, 2);
    return continuation;
}

Continuation *cull_continuation_take(lua_State *L, const Call *call) {
    Continuation *continuation = cull_continuation_peek(L);
    int stack_size = lua_gettop(L);
    ASSERT(call->size <= MAX_CALL_BYTES && !continuation->step);
    lua_rawgeti(L, SHARED, SHARED_CONTINUATIONS);
    size_t last = lua_rawlen(L, -1);
    raw_element(L, -1, last);
    lua_pushnil(L);
    set_raw_element(L, -3, last);

    lua_getuservalue(L, -1);
    for (int index = 1; index <= stack_size; index++) {
        lua_pushvalue(L, index);
        lua_rawseti(L, -2, index);
    }
    lua_pushvalue(L, CALL_NAME);
    lua_rawseti(L, -2, SAVED_NAME);
    lua_pop(L, 1);
    lua_replace(L, CONTINUATION);
    lua_settop(L, CONTINUATION);
    memcpy(continuation->bytes, call, call->size);
    continuation->stack_size = stack_size;
    return continuation;
}

// The continuation goes back to the pool first, since finishing may raise, or take another.
static int finish(lua_State *L, Continuation *continuation) {
    int stack_size = continuation->stack_size;
    lua_settop(L, SAVED);
    check_memory(L, lua_checkstack(L, stack_size + LUA_MINSTACK));
    for (int index = 1; index <= stack_size; index++) {
        lua_rawgeti(L, SAVED, index);
        lua_pushboolean(L, false);
        lua_rawseti(L, SAVED, index);
    }
    lua_pushvalue(L, CONTINUATION);
    pool(L);
    for (int own = 0; own < SAVED; own++) {
        lua_remove(L, 1);
    }
    Continuation copy;
    memcpy(copy.bytes, continuation->bytes, continuation->call.size);
    return copy.call.finish(L, &copy.call);
}

static int advance(lua_State *L, Continuation *continuation, Step step) {
    continuation->step = NULL;
    int pushed = step(L, continuation);
    if (pushed == 0) {
        return finish(L, continuation);
    }
    continuation->step = step;
    lua_pushvalue(L, CONTINUATION);
    lua_insert(L, -pushed - 1);
    return pushed + 1;
}

int cull_continuation_start(lua_State *L, Continuation *continuation, Step step) {
    lua_settop(L, ANSWER);
    lua_getuservalue(L, CONTINUATION);
    return advance(L, continuation, step);
}

int cull_continuation_resume(lua_State *L) {
    Continuation *continuation =
        cull_read_object(argument(L, CONTINUATION, "continuation"), &CULL_CONTINUATION);
    if (!continuation->step) {
        cull_fail(L, "the continuation is not waiting for an answer");
    }
    lua_settop(L, ANSWER);
    lua_getuservalue(L, CONTINUATION);
    lua_rawgeti(L, SAVED, SAVED_NAME);
    lua_replace(
        L, CALL_NAME); // errors from here on are those of the call that started the continuation
    return advance(L, continuation, continuation->step);
}

#ifdef CAN_YIELD_ACROSS_C
static int settle(lua_State *L, int returned);

static int resume_with_answer(lua_State *L) {
    lua_replace(L, ANSWER);
    lua_settop(L, SAVED); // the step's own three values are still in place
    Continuation *continuation = lua_touserdata(L, CONTINUATION);
    check_open(L, continuation);
    return advance(L, continuation, continuation->step);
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

int cull_continuation_dispatch(lua_State *L) {
    return settle(L, ((const luaL_Reg *)lua_touserdata(L, OWN_ENTRY))->func(L));
}
#endif

int cull_continuation_return(lua_State *L, int results) {
    lua_pushboolean(L, false);
    lua_insert(L, -results - 1);
    return results + 1;
}
