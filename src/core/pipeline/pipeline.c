// The order of the stages.
#include "core/pipeline/stage.h"

// Between the walk and the callbacks, and after those. Each list ends with NULL.
static const Stage *const EARLY[] = {&CULL_MASKS_STAGE,  &CULL_EXACT_STAGE,    &CULL_RAY_STAGE,
                                     &CULL_LIMITS_STAGE, &CULL_UNCULLED_STAGE, NULL};
static const Stage *const LATE[] = {&CULL_SORT_STAGE, NULL};

static void apply_rule(const Run *run, Rule *rule, int list) {
    Context *context = run->context;
    IdList *slots = &context->hits.lists[list];
    size_t kept = 0;
    for (size_t i = 0; i < slots->count; i++) {
        Reason reason = rule(run, list, slots->at[i]);
        slots->at[kept] = slots->at[i];
        if (context->has_details) {
            context->details[list].at[kept] = context->details[list].at[i];
        }
        kept += reason == REASON_VISIBLE;
        context->reason = reason == REASON_VISIBLE ? context->reason : reason;
    }
    slots->count = kept;
}

static bool apply(const Stage *const *stages, const Run *run) {
    for (const Stage *stage; (stage = *stages); stages++) {
        int lists = stage->is_needed(run) ? request_list_count(run->request) : 0;
        for (int list = 0; list < lists; list++) {
            if (stage->rule) {
                apply_rule(run, stage->rule, list);
            } else if (!stage->apply(run, list)) {
                return false;
            }
        }
    }
    return true;
}

static bool need_slots(const Stage *const *stages, const Run *run) {
    while (*stages && ((*stages)->works_on_keys || !(*stages)->is_needed(run))) {
        stages++;
    }
    return *stages;
}

// Leaves hold integer items beside slots, so a cull that needs no stage never looks an object up.
static bool can_list_keys(const Run *run) {
    const Request *request = run->request;
    return request->accepts_keys && !request_may_ask(request) && !run->scene->keyless_count &&
           !(request_is_cull(request) && run->scene->frame) && !need_slots(EARLY, run) &&
           !need_slots(LATE, run);
}

RunStatus cull_run(Request *request, Context *context, Questions *questions) {
    Search search;
    const Run run = {request, as_scene(request->source), context, &search};
    cull_plan_search(request, &search);
    context->has_details = false;
    context->has_keys = search.wants_keys = can_list_keys(&run);
    if (!cull_walk(&run) || !apply(EARLY, &run) ||
        (questions && !cull_gather_questions(&run, questions))) {
        return RUN_OUT_OF_MEMORY;
    }
    bool asks = questions && questions->candidates.count > 0;
    if (asks ? !cull_copy_frustums(request, questions) : !apply(LATE, &run)) {
        return RUN_OUT_OF_MEMORY;
    }
    return asks ? RUN_HAS_QUESTIONS : RUN_DONE;
}

// A filter may have moved what a ray hit, so the hits are measured again.
bool cull_resume(const Request *request, Context *context, const Questions *questions) {
    const Run run = {request, as_scene(request->source), context, NULL};
    for (int list = 0; list < request_list_count(request); list++) {
        context->hits.reaches[list] = REACH_UNKNOWN;
    }
    return cull_take_answers(&run, questions) &&
           apply((const Stage *const[]){&CULL_RAY_STAGE, NULL}, &run) && apply(LATE, &run);
}
