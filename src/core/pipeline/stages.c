// The order of the stages, for whole lists and for one object alike.
#include "core/pipeline/stage.h"

const Stage *const CULL_EARLY_STAGES[] = {&CULL_MASKS_STAGE,     &CULL_EXACT_STAGE,
                                          &CULL_LIMITS_STAGE,    &CULL_CASTER_SIZE_STAGE,
                                          &CULL_RECEIVERS_STAGE, NULL};
const Stage *const CULL_LATE_STAGES[] = {&CULL_OCCLUSION_STAGE, &CULL_LIGHT_OCCLUSION_STAGE,
                                         &CULL_LATE_RECEIVERS_STAGE, &CULL_BUDGET_STAGE, NULL};

bool cull_needs_stages(const Run *run, const Stage *const *stages) {
    while (*stages && !(*stages)->is_needed(run)) {
        stages++;
    }
    return *stages;
}

bool cull_apply_stages(const Run *run, const Stage *const *stages) {
    bool has_room = true;
    for (const Stage *stage; has_room && (stage = *stages); stages++) {
        const int lists = stage->is_needed(run) ? run->request->list_count : 0;
        ASSERT(lists == 0 || !run->context->has_keys);
        for (int list = 0; has_room && list < lists; list++) {
            has_room = stage->apply ? stage->apply(run, list) : judge_each(run, stage->judge, list);
        }
    }
    return has_room;
}

Reason cull_judge_by(const Run *run, const Stage *const *stages, int list, uint32_t slot) {
    Reason reason = REASON_VISIBLE;
    for (; *stages && reason == REASON_VISIBLE; stages++) {
        reason = (*stages)->is_needed(run) ? (*stages)->judge(run, list, slot) : reason;
    }
    return reason;
}

Reason cull_judge_early(const Run *run, int list, uint32_t slot) {
    const Reason reason = cull_judge_masks(run, list, slot);
    if (reason != REASON_VISIBLE || run_flag(run, slot, OBJECT_UNCULLED)) {
        return reason;
    }
    return cull_frustums_found(run, slot) & frustums_of_list(run->request, list)
               ? cull_judge_by(run, CULL_EARLY_STAGES, list, slot)
               : REASON_FRUSTUM;
}
