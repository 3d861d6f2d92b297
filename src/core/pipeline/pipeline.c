// The way of a cull: draw the occluders, walk the index, apply the early stages, let the callbacks
// answer, apply the late stages, and sort. cull_run shows it whole, for a cull with no callback.
#include "core/pipeline/pipeline.h"

#include "core/pipeline/stage.h"

// Leaves hold integer items beside slots, so a cull that needs no stage never looks an object up.
static bool can_list_keys(const Run *run) {
    const Request *request = run->request;
    return request->accepts_keys && run->scene && !run->scene->keyless_count &&
           !request_may_ask(request) && !(request->query.marks_visible && run->scene->frame) &&
           !cull_needs_stages(run, CULL_EARLY_STAGES) &&
           !cull_needs_stages(run, CULL_LATE_STAGES) && request->query.sort == SORT_NONE;
}

// What the walk may skip by: the view that is the camera, or else what this run has drawn.
static const Occlusion *occlusion_for_walk(const Request *request, bool has_drawn) {
    if (request->kind == REQUEST_CAMERA && request->view_is_camera) {
        return &request->view->occlusion;
    }
    return has_drawn ? request->occlusion : NULL;
}

static bool run_early_stages(const Run *run, Search *search, bool has_drawn) {
    run->context->has_details = false;
    run->context->has_keys = search->wants_keys = can_list_keys(run);
    return cull_walk(run, occlusion_for_walk(run->request, has_drawn)) &&
           cull_apply_stages(run, CULL_EARLY_STAGES) && cull_add_unculled(run);
}

static RunStatus run_late_stages(const Run *run) {
    run->context->over_budget = 0;
    return cull_apply_stages(run, CULL_LATE_STAGES) && cull_sort_lists(run) ? RUN_DONE
                                                                            : RUN_OUT_OF_MEMORY;
}

static bool draws_first(const Request *request) {
    const bool draws = request->kind == REQUEST_CAMERA && request->query.resolution > 0;
    ASSERT(!draws || request->occlusion);
    return draws;
}

// Callbacks that keep moving the occluders get a cull without them in the end.
enum { MAX_ROUNDS = 16 };

// Takes a run with callbacks on to its next questions. `is_drawn` says that what it drew is right.
static RunStatus advance(const Run *run, Search *search, Questions *questions, bool is_drawn) {
    const Request *request = run->request;
    Rounds *rounds = &questions->rounds;
    if (draws_first(request) && !is_drawn) {
        rounds->has_walked = false;
        if (++rounds->count > MAX_ROUNDS) {
            occlusion_reset(request->occlusion);
        } else if (!cull_draw_on_trust(run, questions)) {
            return RUN_OUT_OF_MEMORY;
        }
    }
    if (questions->next == questions->candidates.count && !rounds->has_walked) {
        if (!run_early_stages(run, search, draws_first(request)) ||
            !cull_gather_questions(run, questions)) {
            return RUN_OUT_OF_MEMORY;
        }
        rounds->has_walked = true;
        rounds->has_visible_boxes = run->context->has_visible_boxes;
    }
    if (questions->next < questions->candidates.count) {
        rounds->turn = run->context->turn;
        return RUN_HAS_QUESTIONS;
    }
    run->context->has_visible_boxes = rounds->has_visible_boxes;
    return cull_take_answers(run, questions) ? run_late_stages(run) : RUN_OUT_OF_MEMORY;
}

RunStatus cull_run(Request *request, Context *context, Questions *questions) {
    Search search;
    const Run run = {request, as_scene(request->source), context, &search};
    context->turn += request->occlusion != NULL;
    cull_plan_search(request, &search);
    if (request_may_ask(request)) {
        return cull_questions_begin(questions, request) ? advance(&run, &search, questions, false)
                                                        : RUN_OUT_OF_MEMORY;
    }
    const bool draws = draws_first(request);
    return (!draws || cull_draw_occluders(&run)) && run_early_stages(&run, &search, draws)
               ? run_late_stages(&run)
               : RUN_OUT_OF_MEMORY;
}

RunStatus cull_resume(Request *request, Context *context, Questions *questions) {
    ASSERT(questions->next == questions->candidates.count);
    Search search;
    const Run run = {request, as_scene(request->source), context, &search};
    if (request->query.has_group) {
        request->query.group = group_if_present(request->source, request->query.group);
    }
    cull_plan_search(request, &search);
    const bool is_undisturbed = questions->rounds.turn == context->turn;
    context->turn += request->occlusion != NULL;
    if (draws_first(request) && questions->rounds.count > MAX_ROUNDS) {
        occlusion_reset(request->occlusion);
        return advance(&run, &search, questions, true);
    }
    return advance(&run, &search, questions,
                   draws_first(request) && is_undisturbed && cull_drawing_holds(&run, questions));
}

static Reason judge_unasked(const Run *run, int list, uint32_t slot) {
    (void)list;
    return scene_flag(run->scene, slot, OBJECT_CALLBACK) ? REASON_CALLBACK : REASON_VISIBLE;
}

static bool needs_unasked(const Run *run) {
    return run->scene->callback_count > 0;
}

bool cull_run_to_occlusion(const Request *request, Context *context) {
    ASSERT(request->kind == REQUEST_SHADOW && request->query.resolution && !request->has_filter);
    for (int i = 0; i < request->list_count; i++) {
        PassOcclusion *pass = &request->pass_occlusions[i];
        pass->resolution = pass->is_unread ? 0 : pass->resolution;
    }
    static const Stage unasked = {needs_unasked, .judge = judge_unasked};
    Search search;
    const Run run = {request, as_scene(request->source), context, &search};
    cull_plan_search(request, &search);
    return run_early_stages(&run, &search, false) &&
           cull_apply_stages(&run,
                             (const Stage *const[]){&unasked, &CULL_LIGHT_OCCLUSION_STAGE, NULL});
}
