// `is_visible`, `filter` and `policy`. The lists become candidates, each object once, which are
// asked about one callback at a time and then become lists again. A candidate is named by its slot
// and its generation, and so notices when it has been removed or replaced.
#include "core/pipeline/stage.h"

// Meanwhile an object's mark is its place among the candidates, plus one.
static Candidate *candidate_for(const Run *run, Questions *questions, uint32_t slot) {
    uint32_t *mark = &run->context->marks.at[slot];
    if (!*mark) {
        questions->candidates.at[questions->candidates.count++] =
            (Candidate){.slot = slot, .generation = run->request->source->generations.at[slot]};
        *mark = (uint32_t)questions->candidates.count;
    }
    return &questions->candidates.at[*mark - 1];
}

// The frustums about which an item's `is_visible` must be asked.
static unsigned frustums_to_ask(const Run *run, uint32_t slot) {
    unsigned frustums = 0;
    for (int list = run->request->first_list; list < run->request->end_list; list++) {
        frustums |= cull_masks_rule(run, list, slot) == REASON_VISIBLE
                        ? frustums_of_list(run->request, list)
                        : 0;
    }
    return scene_flag(run->scene, slot, OBJECT_UNCULLED) ? 0 : frustums;
}

static void add_override(const Run *run, Questions *questions, uint32_t slot) {
    unsigned to_ask = frustums_to_ask(run, slot);
    if (!to_ask) {
        return;
    }
    Candidate *candidate = candidate_for(run, questions, slot);
    candidate->to_ask = (uint8_t)to_ask;
    if (!candidate->kept && run->context->has_details) {
        candidate->detail = cull_detail_of(run, slot);
    }
    // Each of a camera's frustums is asked about apart, and its one list does not say which held
    // it.
    unsigned found = candidate->kept & cull_frustums_found(run, slot);
    candidate->kept =
        (uint8_t)(run->request->query.exact ? cull_frustums_exact(run, slot, found) : found);
}

static void add_lists(const Run *run, Questions *questions) {
    const Context *context = run->context;
    for (int list = run->request->first_list; list < run->request->end_list; list++) {
        const IdList slots = context->hits.lists[list];
        for (size_t i = 0; i < slots.count; i++) {
            Candidate *candidate = candidate_for(run, questions, slots.at[i]);
            bool is_settled = candidate < questions->candidates.at + questions->next;
            candidate->kept |= is_settled ? 0 : (uint8_t)frustums_of_list(run->request, list);
            candidate->detail = context->has_details ? context->details[list].at[i] : (Detail){0};
        }
    }
}

static void mark_candidates(const Run *run, const Questions *questions, bool on) {
    for (uint32_t i = 0; i < questions->candidates.count; i++) {
        const Candidate *candidate = &questions->candidates.at[i];
        if (collection_still_has(run->request->source, candidate->slot, candidate->generation)) {
            run->context->marks.at[candidate->slot] = on ? i + 1 : 0;
        }
    }
}

bool cull_gather_questions(const Run *run, Questions *questions) {
    const Request *request = run->request;
    Context *context = run->context;
    IdList overrides = overrides_of(run);
    bool has_questions = request->has_filter || request->has_policy;
    for (size_t i = 0; !has_questions && i < overrides.count; i++) {
        has_questions = frustums_to_ask(run, overrides.at[i]);
    }
    questions->latest.callback = ASK_NOTHING;
    questions->reason = context->reason;
    if (!has_questions) {
        return true;
    }
    size_t most = questions->candidates.count + overrides.count;
    for (int list = request->first_list; list < request->end_list; list++) {
        most += context->hits.lists[list].count;
    }
    if (!ARRAY_RESERVE(questions->memory, &questions->candidates, most) ||
        !ARRAY_RESERVE(context->memory, &context->marks, request->source->generations.count)) {
        return false;
    }
    mark_candidates(run, questions, true);
    add_lists(run, questions);
    for (size_t i = 0; i < overrides.count; i++) {
        add_override(run, questions, overrides.at[i]);
    }
    mark_candidates(run, questions, false);
    return true;
}

bool cull_copy_frustums(Request *request, Questions *questions) {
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
            questions->reason = REASON_CALLBACK;
        }
    } else if (questions->latest.callback == ASK_FILTER && answer != ANSWER_TRUE) {
        candidate->kept = 0;
        questions->reason = REASON_FILTER;
    } else if (questions->latest.callback == ASK_POLICY && answer == ANSWER_FALSE) {
        candidate->kept = 0;
        questions->reason = REASON_POLICY;
    }
}

void cull_answer_level(Questions *questions, uint8_t level) {
    questions->candidates.at[questions->next].detail.level = level;
}

bool cull_take_answers(const Run *run, const Questions *questions) {
    const Request *request = run->request;
    Context *context = run->context;
    context->has_keys = false;
    context->has_details = request->has_limits;
    context->reason = questions->reason;
    for (int list = request->first_list; list < request->end_list; list++) {
        IdList *slots = &context->hits.lists[list];
        if (!context_reserve(context, list, questions->next)) {
            return false;
        }
        slots->count = 0;
        for (size_t i = 0; i < questions->next; i++) {
            const Candidate *candidate = &questions->candidates.at[i];
            if (context->has_details) {
                context->details[list].at[slots->count] = candidate->detail;
            }
            slots->at[slots->count] = candidate->slot;
            slots->count +=
                (candidate->kept & frustums_of_list(request, list)) &&
                collection_still_has(request->source, candidate->slot, candidate->generation);
        }
    }
    return true;
}
