// Runs a request, and puts the questions of its run to the user's callbacks, one at a time.
#include "binding/support/source.h"

enum { SOURCE = SAVED + 1 };

void cull_read_source_options(Argument table, unsigned call, const SourceType *kind,
                              QueryOptions *options) {
    lua_State *L = table.L;
    const LuaSource *source = lua_touserdata(L, 1);
    const Scene *scene = as_scene(source->collection);
    cull_read_query(table, call, options);
    if (options->filter || (scene && scene->callback_count)) {
        cull_continuation_reserve(L);
    }
    check_open(L, source);
    if (options->group) {
        options->query.group = kind->read_group(1, argument(L, options->group, "group"));
    }
}

static uint8_t read_level(lua_State *L) {
    int64_t level = 0;
    if (!to_integer(L, ANSWER, &level) || level < 1 || level > MAX_LEVELS) {
        cull_refuse(argument(L, ANSWER, "the policy's result"),
                    "return false, true, nil or a level from 1 to %d", MAX_LEVELS);
    }
    return (uint8_t)level;
}

static void take_answer(lua_State *L, Questions *questions) {
    if (lua_isnil(L, ANSWER)) {
        cull_answer(questions, ANSWER_NIL);
    } else if (questions->latest.callback == ASK_POLICY && !lua_isboolean(L, ANSWER)) {
        cull_answer_level(questions, read_level(L));
    } else {
        cull_answer(questions, lua_toboolean(L, ANSWER) ? ANSWER_TRUE : ANSWER_FALSE);
    }
}

static int push_question(lua_State *L, const CullCall *query, Question question) {
    if (question.callback == ASK_IS_VISIBLE) {
        query->kind->push_is_visible(L, SOURCE, question.slot);
        query->kind->push_item(L, SOURCE, question.slot);
        lua_rawgeti(L, SAVED, query->frustums + question.frustum);
        lua_pushstring(L, query->light ? "shadow" : "camera");
    } else {
        lua_rawgeti(L, SAVED, question.callback == ASK_POLICY ? query->policy : query->filter);
        query->kind->push_item(L, SOURCE, question.slot);
    }
    if (question.callback == ASK_POLICY) {
        lua_pushnumber(L, question.detail.distance);
        lua_pushnumber(L, question.detail.screen_size);
        push_integer(L, question.detail.level);
    }
    if (query->light) {
        lua_rawgeti(L, SAVED, query->light);
    }
    return lua_gettop(L) - SOURCE;
}

int cull_ask_next(lua_State *L, Continuation *continuation, LuaSource **source) {
    CullCall *query = (CullCall *)&continuation->call;
    lua_settop(L, SAVED);
    lua_rawgeti(L, SAVED, query->source);
    *source = lua_touserdata(L, SOURCE);
    check_open(L, *source);
    take_answer(L, &continuation->questions);
    Question question = cull_next_question(&query->request, &continuation->questions);
    if (question.callback != ASK_NOTHING) {
        return push_question(L, query, question);
    }
    lua_rawgeti(L, SAVED, 1); // later stages may work in its memory, as a view's do
    check_open(L, lua_touserdata(L, -1));
    if (query->passes) {
        lua_rawgeti(L, SAVED, query->passes);
        check_open(L, lua_touserdata(L, -1));
    }
    source_bring_up_to_date(*source);
    return 0;
}

static void mark_time(LuaSource *source, const Request *request) {
    if (request->query.resolution) {
        scene_end_epoch((Scene *)source->collection);
    }
}

static int ask_and_resume(lua_State *L, Continuation *continuation) {
    for (RunStatus status = RUN_HAS_QUESTIONS; status == RUN_HAS_QUESTIONS;) {
        LuaSource *source = NULL;
        int pushed = cull_ask_next(L, continuation, &source);
        if (pushed) {
            return pushed;
        }
        Request *request = &((CullCall *)&continuation->call)->request;
        mark_time(source, request);
        status = cull_resume(request, &source->context, &continuation->questions);
        check_memory(L, status != RUN_OUT_OF_MEMORY);
    }
    return 0;
}

int cull_run_call(lua_State *L, CullCall *query) {
    LuaSource *source = lua_touserdata(L, query->source);
    Request *request = &query->request;
    request->has_filter = query->filter != 0;
    source_bring_up_to_date(source);
    mark_time(source, request);
    RunStatus status =
        cull_run(request, &source->context,
                 request_may_ask(request) ? &cull_continuation_peek(L)->questions : NULL);
    check_memory(L, status != RUN_OUT_OF_MEMORY);
    if (status == RUN_DONE) {
        return query->call.finish(L, &query->call);
    }
    return cull_continuation_start(L, cull_continuation_take(L, &query->call), ask_and_resume);
}
