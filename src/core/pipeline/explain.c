#include "core/pipeline/explain.h"

#include "core/occlusion/hides.h"
#include "core/pipeline/stage.h"

static Explanation miss_of(const PlacedShape *shape, const Frustum *frustum) {
    Aabb bounds = cull_shape_bounds(shape);
    Explanation miss = {REASON_FRUSTUM, .plane = -1};
    for (int i = 0; i < frustum->plane_count && !aabb_is_empty(&bounds); i++) {
        double margin = -cull_plane_span_aabb(&frustum->planes[i], &bounds).high;
        if (margin > miss.margin) {
            miss = (Explanation){REASON_FRUSTUM, NO_ID, i, cull_frustum_plane_name(frustum, i),
                                 margin};
        }
    }
    if (miss.plane < 0) {
        miss.margin = larger(cull_aabb_gap(&bounds, &frustum->bounds), 0);
    }
    if (miss.margin == 0) {
        (void)cull_shape_in_frustum(shape, frustum, &miss.margin);
    }
    return miss;
}

static Explanation closest_miss(const Request *request, int list, uint32_t slot) {
    const PlacedShape shape = request->source->kind->shape(request->source, slot);
    Explanation closest = miss_of(&shape, request->frustums.at[list]);
    for (int i = 1; request->kind == REQUEST_CAMERA && i < request->frustums.count; i++) {
        Explanation miss = miss_of(&shape, request->frustums.at[i]);
        closest = miss.margin < closest.margin ? miss : closest;
    }
    return closest;
}

bool cull_explain_begin(Request *request, int list, uint32_t slot, Questions *questions) {
    Search search;
    const Run run = {request, as_scene(request->source), NULL, &search};
    cull_plan_search(request, &search);
    Candidate candidate = cull_judge_candidate(&run, list, slot);
    if (run_flag(&run, slot, OBJECT_UNLISTED)) {
        candidate = (Candidate){slot, candidate.generation, .reason = REASON_HIDDEN};
    } else if (candidate.reason == REASON_FRUSTUM) {
        // The walk's volumes are cut short by the distance limit and by the receivers.
        Request whole = *request;
        whole.receivers = NULL;
        whole.has_limits = false;
        cull_plan_search(&whole, &search);
        candidate.reason = (uint8_t)cull_judge_early(&run, list, slot);
        if (candidate.reason == REASON_VISIBLE) {
            candidate.reason = request->receivers ? REASON_RECEIVERS : REASON_DISTANCE;
        }
    }
    return cull_questions_begin(questions, request) &&
           ARRAY_PUSH(questions->memory, &questions->candidates, candidate);
}

// No late stage judges a batch: the walk passes by the boxes that its view's occluders hide.
static Explanation explain_instance(const Run *run, uint32_t slot) {
    const Request *request = run->request;
    if (!request->view_is_camera || request->view->occlusion.drawn.count == 0) {
        return (Explanation){.reason = REASON_VISIBLE};
    }
    const Occlusion *occlusion = &request->view->occlusion;
    const Aabb bounds = collection_bounds(request->source, slot);
    const FloatBox box = float_box_padded(&bounds);
    const unsigned frustums = frustums_holding(run, 0, slot);
    for (unsigned left = frustums; left; left &= left - 1) {
        if (!cull_depth_hides_box(&occlusion->buffers.at[lowest_bit(left)], &box)) {
            return (Explanation){.reason = REASON_VISIBLE};
        }
    }
    uint32_t blocker = NO_ID;
    return cull_find_blocker(run, 0, &occlusion->buffers.at[lowest_bit(frustums)], slot,
                             &blocker) == REASON_FRUSTUM
               ? closest_miss(request, 0, slot)
               : (Explanation){REASON_OCCLUDED, .occluder = blocker};
}

Explanation cull_explain_end(const Request *request, int list, const Questions *questions) {
    ASSERT(questions->candidates.count == 1 && questions->next == 1);
    const Candidate *candidate = questions->candidates.at;
    const uint32_t slot = candidate->slot;
    if (!collection_still_has(request->source, slot, candidate->generation)) {
        return (Explanation){.reason = REASON_HIDDEN};
    }
    if (!candidate->kept) {
        return candidate->reason == REASON_FRUSTUM ? closest_miss(request, list, slot)
                                                   : (Explanation){.reason = candidate->reason};
    }
    Search search;
    const Run run = {request, as_scene(request->source), NULL, &search};
    cull_plan_search(request, &search);
    if (!run.scene) {
        return explain_instance(&run, slot);
    }
    const Stage *const unoccluded[] = {&CULL_BUDGET_STAGE, NULL};
    const Reason reason = cull_judge_by(
        &run, candidate->detail.is_forced ? unoccluded : CULL_LATE_STAGES, list, slot);
    Explanation why = {reason, .occluder = NO_ID};
    if (reason == REASON_OCCLUDED) {
        cull_hidden_by(&run, list, slot, &why.occluder);
    }
    return reason == REASON_FRUSTUM ? closest_miss(request, list, slot) : why;
}
