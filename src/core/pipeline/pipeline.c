// The way of a cull.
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

static bool find(const Run *run, Search *search, bool has_drawn) {
    run->context->has_details = false;
    run->context->has_keys = search->wants_keys = can_list_keys(run);
    return cull_walk(run, occlusion_for_walk(run->request, has_drawn)) &&
           cull_apply_stages(run, CULL_EARLY_STAGES) && cull_add_unculled(run);
}

static RunStatus finish(const Run *run) {
    run->context->over_budget = 0;
    return cull_apply_stages(run, CULL_LATE_STAGES) && cull_sort_lists(run) ? RUN_DONE
                                                                            : RUN_OUT_OF_MEMORY;
}

RunStatus cull_run(Request *request, Context *context, Questions *questions) {
    Search search;
    const Run run = {request, as_scene(request->source), context, &search};
    cull_plan_search(request, &search);
    if (request_may_ask(request)) {
        return cull_questions_begin(questions, request) && find(&run, &search, false) &&
                       cull_gather_questions(&run, questions)
                   ? RUN_HAS_QUESTIONS
                   : RUN_OUT_OF_MEMORY;
    }
    const bool draws = request->query.resolution > 0;
    return (!draws || cull_draw_occluders(&run, NULL)) && find(&run, &search, draws)
               ? finish(&run)
               : RUN_OUT_OF_MEMORY;
}

RunStatus cull_resume(Request *request, Context *context, Questions *questions) {
    Search search;
    const Run run = {request, as_scene(request->source), context, &search};
    if (request->query.has_group) {
        request->query.group = group_if_present(request->source, request->query.group);
    }
    context->has_visible_boxes = false;
    cull_plan_search(request, &search);
    return cull_take_answers(&run, questions) &&
                   (!request->query.resolution || cull_draw_occluders(&run, context->hits.lists))
               ? finish(&run)
               : RUN_OUT_OF_MEMORY;
}
