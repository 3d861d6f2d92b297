// The lists become candidates, each object once, and after the answers become lists again. A
// candidate is named by its slot and its generation, and so notices when it has been replaced.
#include "core/pipeline/stage.h"

void cull_mark_candidates(const Run *run, const Questions *questions, bool on) {
    for (uint32_t i = 0; i < questions->candidates.count; i++) {
        const Candidate *candidate = &questions->candidates.at[i];
        if (collection_still_has(run->request->source, candidate->slot, candidate->generation)) {
            run->context->marks.at[candidate->slot] = on ? i + 1 : 0;
        }
    }
}

static Candidate *candidate_for(const Run *run, Questions *questions, uint32_t slot) {
    uint32_t *mark = &run->context->marks.at[slot];
    if (!*mark) {
        ASSERT(questions->candidates.count < questions->candidates.capacity);
        questions->candidates.at[questions->candidates.count++] =
            (Candidate){.slot = slot, .generation = run->request->source->generations.at[slot]};
        *mark = (uint32_t)questions->candidates.count;
    }
    return &questions->candidates.at[*mark - 1];
}

// The frustums of a list about which an item's `is_visible` must be asked.
static unsigned frustums_to_ask(const Run *run, int list, uint32_t slot) {
    bool is_asked = run_flag(run, slot, OBJECT_CALLBACK) && !run_flag(run, slot, OBJECT_UNCULLED) &&
                    cull_judge_masks(run, list, slot) == REASON_VISIBLE;
    return is_asked ? frustums_of_list(run->request, list) : 0;
}

// Each of a camera's frustums is asked about apart, and its one list does not say which held it.
static void keep_only_where_found(const Run *run, Candidate *candidate) {
    unsigned found = candidate->kept & cull_frustums_found(run, candidate->slot);
    candidate->kept =
        (uint8_t)(run->request->query.exact ? cull_frustums_exact(run, candidate->slot, found)
                                            : found);
}

Candidate cull_judge_candidate(const Run *run, int list, uint32_t slot) {
    const Reason reason = cull_judge_early(run, list, slot);
    Candidate candidate = {
        slot,
        run->request->source->generations.at[slot],
        .kept = reason == REASON_VISIBLE ? (uint8_t)frustums_of_list(run->request, list) : 0,
        .to_ask = (uint8_t)frustums_to_ask(run, list, slot),
        .reason = (uint8_t)reason,
        .detail = cull_detail_of(run, slot)};
    if (candidate.to_ask) {
        keep_only_where_found(run, &candidate);
    }
    return candidate;
}

static bool is_settled(const Questions *questions, const Candidate *candidate) {
    return candidate < questions->candidates.at + questions->next;
}

static void add_override(const Run *run, Questions *questions, uint32_t slot) {
    unsigned to_ask = 0;
    for (int list = 0; list < run->request->list_count; list++) {
        to_ask |= frustums_to_ask(run, list, slot);
    }
    Candidate *candidate = to_ask ? candidate_for(run, questions, slot) : NULL;
    if (candidate && !is_settled(questions, candidate)) {
        candidate->to_ask = (uint8_t)to_ask;
        candidate->detail = cull_detail_of(run, slot);
        keep_only_where_found(run, candidate);
    }
}

static void add_list(const Run *run, Questions *questions, int list) {
    const Context *context = run->context;
    const IdList slots = context->hits.lists[list];
    for (size_t i = 0; i < slots.count; i++) {
        Candidate *candidate = candidate_for(run, questions, slots.at[i]);
        candidate->is_listed = true;
        if (!is_settled(questions, candidate)) {
            candidate->kept |= (uint8_t)frustums_of_list(run->request, list);
            candidate->detail =
                context->has_details ? context->details[list].at[i] : (Detail){.level = 1};
        }
    }
}

bool cull_gather_questions(const Run *run, Questions *questions) {
    const Request *request = run->request;
    Context *context = run->context;
    const IdList overrides = overrides_of(run);
    size_t most = questions->candidates.count + overrides.count;
    for (int list = 0; list < request->list_count; list++) {
        most += context->hits.lists[list].count;
    }
    if (!ARRAY_RESERVE(questions->memory, &questions->candidates, most) ||
        !ARRAY_RESERVE(context->memory, &context->marks, request->source->generations.count)) {
        return false;
    }
    for (size_t i = 0; i < questions->candidates.count; i++) {
        questions->candidates.at[i].is_listed = false;
    }
    cull_mark_candidates(run, questions, true);
    for (int list = 0; list < request->list_count; list++) {
        add_list(run, questions, list);
    }
    for (size_t i = 0; i < overrides.count; i++) {
        add_override(run, questions, overrides.at[i]);
    }
    cull_mark_candidates(run, questions, false);
    return true;
}

bool cull_take_answers(const Run *run, const Questions *questions) {
    const Request *request = run->request;
    Context *context = run->context;
    context->has_keys = false;
    context->has_details = request->has_limits || request->query.resolution; // for `is_forced`
    for (int list = 0; list < request->list_count; list++) {
        IdList *slots = &context->hits.lists[list];
        if (!context_reserve(context, list, questions->next)) {
            return false;
        }
        slots->count = 0;
        context->hits.depth_ranges[list] = DEPTHS_UNKNOWN;
        for (size_t i = 0; i < questions->next; i++) {
            const Candidate *candidate = &questions->candidates.at[i];
            if (context->has_details) {
                context->details[list].at[slots->count] = candidate->detail;
            }
            slots->at[slots->count] = candidate->slot;
            slots->count +=
                (candidate->kept & frustums_of_list(request, list)) &&
                (candidate->is_listed || candidate->detail.is_forced) &&
                collection_still_has(request->source, candidate->slot, candidate->generation);
        }
    }
    return true;
}
