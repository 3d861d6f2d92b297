// Every cull: one request, run over one collection, in a context that the caller owns.
//
// A run that has callbacks to ask stops short. The caller then takes its questions out of the
// context, answers them one by one, and resumes. In between, anything may happen to the collection
// and the context, other runs included.
#pragma once

#include "core/pipeline/context.h"
#include "core/pipeline/request.h"
#include "core/store/scene.h"

typedef enum { RUN_OUT_OF_MEMORY, RUN_DONE, RUN_HAS_QUESTIONS } RunStatus;

// An object whose fate callbacks may still change.
typedef struct {
    uint32_t slot, generation;
    uint8_t kept;   // a bit for each frustum that keeps it so far
    uint8_t to_ask; // a bit for each frustum about which `is_visible` is yet to be asked
    Detail detail;
} Candidate;

typedef enum { ASK_NOTHING, ASK_IS_VISIBLE, ASK_FILTER, ASK_POLICY } Callback;

typedef struct {
    Callback callback;
    uint32_t slot;
    int frustum; // for `is_visible`
    Detail detail;
} Question;

typedef enum { ANSWER_NIL, ANSWER_FALSE, ANSWER_TRUE } Answer;

typedef struct {
    Memory *memory;
    ARRAY(Candidate) candidates;
    ARRAY(Frustum) frustums; // copies, since a callback may change the user's own
    size_t next;
    Question latest;
    Reason reason;
} Questions;

void cull_questions_free(Questions *questions);

static inline bool request_may_ask(const Request *request) {
    const Scene *scene = as_scene(request->source);
    return request->has_filter || request->has_policy || (scene && scene->callback_count > 0);
}

// A scene's followers must be up to date, and for limits the collection must keep its spheres.
// `questions` may be NULL unless the request may ask. If it does, it is left pointing into them.
RunStatus cull_run(Request *request, Context *context, Questions *questions);

// ASK_NOTHING when there are no more. Any other must be answered before the next.
Question cull_next_question(const Request *request, Questions *questions);
void cull_answer(Questions *questions, Answer answer);

// A policy's answer.
void cull_answer_level(Questions *questions, uint8_t level);

RunStatus cull_resume(Request *request, Context *context, Questions *questions);

// Why a finished run over one object kept or dropped it.
typedef struct {
    Reason reason;
    uint32_t occluder; // for REASON_OCCLUDED

    // For REASON_FRUSTUM: where it missed the frustum that it came closest to, and by how much.
    int plane;              // -1 if it passed every plane, and another test dropped it
    const char *plane_name; // NULL for that, and for bare planes
    double margin;
} Explanation;

Explanation cull_explain(const Request *request, const Context *context);
