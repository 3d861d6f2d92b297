// Drops what the occluders of a lent view hide from its camera.
#include "core/pipeline/occlusion.h"

static Reason lent_occlusion_rule(const Run *run, int list, uint32_t slot) {
    const Collection *source = run->request->source;
    PlacedShape shape = source->kind->shape(source, slot);
    bool is_hidden = cull_occlusion_hides(&run->request->view->occlusion,
                                          frustums_holding(run, list, slot), &shape);
    return is_hidden ? REASON_OCCLUDED : REASON_VISIBLE;
}

static bool needs_lent_occlusion(const Run *run) {
    const Request *request = run->request;
    return request->kind == REQUEST_CAMERA && request_borrows_view(request) &&
           request->view->occlusion.drawn.count > 0;
}

const Stage CULL_LENT_OCCLUSION_STAGE = {.is_needed = needs_lent_occlusion,
                                         .rule = lent_occlusion_rule};
