// What a run has to ask of `is_visible`, `filter` and `policy`. It stops short, and its caller
// answers these one by one. In between, anything may happen to the collection and the context,
// other runs included.
#pragma once

#include "core/pipeline/request.h"
#include "core/store/scene.h"

// An object whose fate callbacks may still change.
typedef struct {
    uint32_t slot, generation;
    uint8_t kept;   // a bit for each frustum that keeps it so far
    uint8_t to_ask; // a bit for each frustum about which `is_visible` is yet to be asked
    uint8_t reason; // the Reason for which it was last dropped
    bool is_listed; // by the latest walk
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

// How far a view with occlusion has got: see occluders.c.
typedef struct {
    int count;        // of the drawings so far
    size_t passed_by; // the end of the candidates that the latest one left out, to be asked about
    size_t first_new; // and their start
    uint64_t epoch;   // the scene's, as it was drawn
    uint64_t turn;    // the context's, when this run last had it
    bool has_walked, has_visible_boxes;
} Rounds;

typedef struct {
    Memory *memory;
    ARRAY(Candidate) candidates;
    ARRAY(Frustum) frustums; // copies, since a callback may change the user's own
    size_t next;             // the candidates before it are settled
    Question latest;
    Rounds rounds;
} Questions;

static inline bool request_may_ask(const Request *request) {
    const Scene *scene = as_scene(request->source);
    return request->has_filter || request->has_policy || (scene && scene->callback_count > 0);
}

// Empties them, and leaves the request pointing into them. False when out of memory.
bool cull_questions_begin(Questions *questions, Request *request);

// ASK_NOTHING when there are no more. Any other must be answered before the next.
Question cull_next_question(const Request *request, Questions *questions);
void cull_answer(Questions *questions, Answer answer);

// A policy's answer.
void cull_answer_level(Questions *questions, uint8_t level);

void cull_questions_free(Questions *questions);
