// Runs a request, and puts the questions of its run to the user's callbacks, one at a time.
#include "binding/support/source.h"

enum { SOURCE = SAVED + 1 };

// An edit of a batch reaches the items that follow it only when someone looks.
static void bring_up_to_date(LuaSource *source) {
    if (source->collection->kind->is_scene) {
        cull_scene_follow((Scene *)source->collection);
    }
}

static Answer read_answer(lua_State *L) {
    if (lua_isnil(L, ANSWER)) {
        return ANSWER_NIL;
    }
    return lua_toboolean(L, ANSWER) ? ANSWER_TRUE : ANSWER_FALSE;
}

static int push_question(lua_State *L, const QueryCall *query, Question question) {
    if (question.callback == ASK_IS_VISIBLE) {
        query->kind->push_is_visible(L, SOURCE, question.slot);
        query->kind->push_item(L, SOURCE, question.slot);
        lua_rawgeti(L, SAVED, query->frustums + question.frustum);
        lua_pushstring(L, query->light ? "shadow" : "camera");
    } else {
        lua_rawgeti(L, SAVED, query->filter);
        query->kind->push_item(L, SOURCE, question.slot);
    }
    if (query->light) {
        lua_rawgeti(L, SAVED, query->light);
    }
    return lua_gettop(L) - SOURCE;
}

static int ask_next(lua_State *L, Continuation *continuation) {
    const QueryCall *query = (const QueryCall *)&continuation->call;
    Questions *questions = &continuation->questions;
    lua_rawgeti(L, SAVED, query->source);
    LuaSource *source = lua_touserdata(L, SOURCE);
    check_open(L, source);
    cull_answer(questions, read_answer(L));
    Question question = cull_next_question(&query->request, questions);
    if (question.callback != ASK_NOTHING) {
        return push_question(L, query, question);
    }
    bring_up_to_date(source);
    check_memory(L, cull_resume(&query->request, &source->context, questions));
    return 0;
}

int cull_run_query(lua_State *L, QueryCall *query) {
    LuaSource *source = lua_touserdata(L, query->source);
    Request *request = &query->request;
    request->has_filter = query->filter != 0;
    bring_up_to_date(source);
    RunStatus status =
        cull_run(request, &source->context,
                 request_may_ask(request) ? &cull_continuation_peek(L)->questions : NULL);
    check_memory(L, status != RUN_OUT_OF_MEMORY);
    if (status == RUN_DONE) {
        return query->call.finish(L, &query->call);
    }
    return cull_continuation_start(L, cull_continuation_take(L, &query->call), ask_next);
}
