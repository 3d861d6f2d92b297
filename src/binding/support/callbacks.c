// Asks `is_visible` and `filter` about a query's candidates, one callback at a time.
#include "binding/support/subject.h"

// What a job's `asked` holds when it is not the bit of a frustum.
enum { ASKED_NOTHING = 0, ASKED_FILTER = 1 << MAX_FRUSTUMS };

enum { SUBJECT = SAVED + 1 };

static void take_answer(lua_State *L, Candidate *candidate, unsigned asked) {
    if (asked == ASKED_FILTER) {
        if (!lua_toboolean(L, ANSWER)) {
            candidate_drop(candidate, UINT8_MAX, REASON_FILTER);
        }
    } else if (lua_toboolean(L, ANSWER)) {
        candidate->kept |= (uint8_t)asked;
    } else if (!lua_isnil(L, ANSWER)) {
        candidate_drop(candidate, asked, REASON_CALLBACK);
    }
}

static int push_question(lua_State *L, Job *job, Candidate *candidate) {
    const Inquiry *inquiry = (const Inquiry *)&job->call;
    bool is_shadow = inquiry->light != 0;
    int pushed = 0;
    if (candidate->ask && inquiry->kind->push_is_visible(L, SUBJECT, candidate->slot)) {
        unsigned frustum = lowest_bit(candidate->ask);
        job->asked = 1U << frustum;
        candidate->ask &= (uint8_t)~job->asked;
        inquiry->kind->push_item(L, SUBJECT, candidate->slot);
        lua_rawgeti(L, SAVED, inquiry->frustums + (int)frustum);
        lua_pushstring(L, is_shadow ? "shadow" : "camera");
        pushed = 4;
    } else if (candidate->kept && inquiry->filter && job->asked != ASKED_FILTER) {
        job->asked = ASKED_FILTER;
        candidate->ask = 0;
        lua_rawgeti(L, SAVED, inquiry->filter);
        inquiry->kind->push_item(L, SUBJECT, candidate->slot);
        pushed = 2;
    }
    if (pushed && is_shadow) {
        lua_rawgeti(L, SAVED, inquiry->light);
        pushed++;
    }
    return pushed;
}

static int step(lua_State *L, Job *job) {
    Inquiry *inquiry = (Inquiry *)&job->call;
    Candidates *candidates = &job->candidates;
    lua_rawgeti(L, SAVED, inquiry->subject);
    void *subject = lua_touserdata(L, SUBJECT);
    check_open(L, subject);
    Collection *collection = inquiry->kind->collection(subject);
    if (job->asked != ASKED_NOTHING) {
        take_answer(L, &candidates->at[job->cursor], job->asked);
    }
    for (; job->cursor < candidates->count; job->cursor++, job->asked = ASKED_NOTHING) {
        Candidate *candidate = &candidates->at[job->cursor];
        if (!collection_still_has(collection, candidate->slot, candidate->birth)) {
            continue;
        }
        int pushed = push_question(L, job, candidate);
        if (pushed) {
            return pushed;
        }
        if (inquiry->wants_one && candidate->kept) {
            candidates->count = job->cursor + 1;
        }
    }
    inquiry->verdict = candidates->at[0];
    check_memory(L, cull_collection_resume(collection, inquiry->list_count, candidates));
    return 0;
}

static bool has_hits(const Collection *collection, int list_count) {
    for (int i = 0; i < list_count; i++) {
        if (collection->hits.lists[i].count) {
            return true;
        }
    }
    return false;
}

int cull_inquire(lua_State *L, Inquiry *inquiry, Collection *collection) {
    if (!collection->questions.count &&
        !(inquiry->filter && has_hits(collection, inquiry->list_count))) {
        return inquiry->call.finish(L, &inquiry->call);
    }
    Job *job = cull_job_take(L, &inquiry->call);
    check_memory(L, cull_collection_suspend(collection, inquiry->list_count, &job->candidates,
                                            &job->owner.memory));
    return cull_job_start(L, job, step);
}
