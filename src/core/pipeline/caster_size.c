// Drops a caster that would be too small in its shadow map.
#include "core/pipeline/stage.h"

static Reason judge_caster_size(const Run *run, int list, uint32_t slot) {
    const Request *request = run->request;
    Viewpoint light = viewpoint_of_list(request, list);
    return screen_size_of(&light, request->source, slot) < request->min_caster_size
               ? REASON_SCREEN_SIZE
               : REASON_VISIBLE;
}

static bool needs_caster_size(const Run *run) {
    return run->request->min_caster_size > 0;
}

const Stage CULL_CASTER_SIZE_STAGE = {.is_needed = needs_caster_size, .judge = judge_caster_size};
