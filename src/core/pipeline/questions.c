#include "core/pipeline/questions.h"

bool cull_questions_begin(Questions *questions, Request *request) {
    questions->candidates.count = questions->next = 0;
    questions->latest.callback = ASK_NOTHING;
    questions->rounds = (Rounds){0};
    if (!ARRAY_RESERVE(questions->memory, &questions->frustums, (size_t)request->frustums.count)) {
        return false;
    }
    for (int i = 0; i < request->frustums.count; i++) {
        questions->frustums.at[i] = *request->frustums.at[i];
        request->frustums.at[i] = &questions->frustums.at[i];
    }
    return true;
}

void cull_questions_free(Questions *questions) {
    ARRAY_FREE(questions->memory, &questions->candidates);
    ARRAY_FREE(questions->memory, &questions->frustums);
}

static Callback next_callback(const Request *request, const Candidate *candidate, Callback latest) {
    uint32_t slot = candidate->slot;
    if (!collection_still_has(request->source, slot, candidate->generation)) {
        return ASK_NOTHING;
    }
    if (candidate->to_ask && latest <= ASK_IS_VISIBLE &&
        scene_flag(as_scene(request->source), slot, OBJECT_CALLBACK)) {
        return ASK_IS_VISIBLE;
    }
    if (candidate->kept && request->has_filter && latest < ASK_FILTER) {
        return ASK_FILTER;
    }
    return candidate->kept && request->has_policy && latest < ASK_POLICY ? ASK_POLICY : ASK_NOTHING;
}

Question cull_next_question(const Request *request, Questions *questions) {
    while (questions->next < questions->candidates.count) {
        const Candidate *candidate = &questions->candidates.at[questions->next];
        questions->latest = (Question){
            next_callback(request, candidate, questions->latest.callback), candidate->slot,
            candidate->to_ask ? (int)lowest_bit(candidate->to_ask) : 0, candidate->detail};
        if (questions->latest.callback != ASK_NOTHING) {
            break;
        }
        questions->next++;
    }
    return questions->latest;
}

void cull_answer(Questions *questions, Answer answer) {
    if (questions->latest.callback == ASK_NOTHING) {
        return;
    }
    Candidate *candidate = &questions->candidates.at[questions->next];
    uint8_t frustum = (uint8_t)(1U << questions->latest.frustum);
    if (questions->latest.callback == ASK_IS_VISIBLE) {
        candidate->to_ask &= (uint8_t)~frustum;
        candidate->kept |= answer == ANSWER_TRUE ? frustum : 0;
        candidate->detail.is_forced |= answer == ANSWER_TRUE;
        if (answer == ANSWER_FALSE) {
            candidate->kept &= (uint8_t)~frustum;
            candidate->reason = REASON_CALLBACK;
        }
    } else if (questions->latest.callback == ASK_FILTER && answer != ANSWER_TRUE) {
        candidate->kept = 0;
        candidate->reason = REASON_FILTER;
    } else if (questions->latest.callback == ASK_POLICY && answer == ANSWER_FALSE) {
        candidate->kept = 0;
        candidate->reason = REASON_POLICY;
    }
}

void cull_answer_level(Questions *questions, uint8_t level) {
    questions->candidates.at[questions->next].detail.level = level;
}
