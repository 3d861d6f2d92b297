// The order of the stages.
#include "core/pipeline/stage.h"

// Before the walk, between it and the callbacks, and after those. Each list ends with NULL.
static const Stage *const FIRST[] = {&CULL_EARLY_OCCLUDERS_STAGE, NULL};
static const Stage *const EARLY[] = {&CULL_MASKS_STAGE,
                                     &CULL_EXACT_STAGE,
                                     &CULL_LIMITS_STAGE,
                                     &CULL_CASTER_SIZE_STAGE,
                                     &CULL_RECEIVERS_STAGE,
                                     &CULL_UNCULLED_STAGE,
                                     NULL};
static const Stage *const LATE[] = {&CULL_LATE_OCCLUDERS_STAGE, &CULL_OCCLUSION_STAGE,
                                    &CULL_BUDGET_STAGE, &CULL_SORT_STAGE, NULL};

void cull_apply_rule(const Run *run, Rule *rule, int list) {
    Context *context = run->context;
    IdList *slots = &context->hits.lists[list];
    size_t kept = 0;
    for (size_t i = 0; i < slots->count; i++) {
        Reason reason = rule(run, list, slots->at[i]);
        kept = settle_entry(context, list, i, kept, reason);
    }
    slots->count = kept;
}

static bool apply(const Stage *const *stages, const Run *run) {
    for (const Stage *stage; (stage = *stages); stages++) {
        int end = stage->is_needed(run) ? run->request->end_list : 0;
        for (int list = run->request->first_list; list < end; list++) {
            if (stage->rule) {
                cull_apply_rule(run, stage->rule, list);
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
    return request->accepts_keys && run->scene && !run->scene->keyless_count &&
           !request_may_ask(request) && !(request->query.marks_visible && run->scene->frame) &&
           !need_slots(EARLY, run) && !need_slots(LATE, run);
}

static RunStatus finish(Request *request, const Run *run, Questions *questions) {
    if (questions && questions->next < questions->candidates.count) {
        return cull_copy_frustums(request, questions) ? RUN_HAS_QUESTIONS : RUN_OUT_OF_MEMORY;
    }
    run->context->over_budget = 0;
    return apply(LATE, run) ? RUN_DONE : RUN_OUT_OF_MEMORY;
}

RunStatus cull_run(Request *request, Context *context, Questions *questions) {
    Search search;
    const Run run = {request, as_scene(request->source), context, &search};
    if (questions) {
        questions->candidates.count = questions->next = 0;
    }
    cull_plan_search(request, &search);
    context->has_details = context->has_visible_boxes = false;
    context->has_keys = search.wants_keys = can_list_keys(&run);
    if (!apply(FIRST, &run) || !cull_walk(&run) || !apply(EARLY, &run) ||
        (questions && !cull_gather_questions(&run, questions))) {
        return RUN_OUT_OF_MEMORY;
    }
    return finish(request, &run, questions);
}

RunStatus cull_resume(Request *request, Context *context, Questions *questions) {
    Search search;
    const Run run = {request, as_scene(request->source), context, &search};
    if (request->query.has_group) {
        request->query.group = group_if_present(request->source, request->query.group);
    }
    context->has_visible_boxes = false;
    cull_plan_search(request, &search);
    for (int list = request->first_list; list < request->end_list; list++) {
        context->hits.reaches[list] = REACH_UNKNOWN;
    }
    return cull_take_answers(&run, questions) ? finish(request, &run, NULL) : RUN_OUT_OF_MEMORY;
}
