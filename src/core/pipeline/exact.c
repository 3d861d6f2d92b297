// The narrow phase: drops what the walk found by its box, and a closer test does not.
#include "core/pipeline/stage.h"

unsigned cull_frustums_exact(const Run *run, uint32_t slot, unsigned among) {
    const Request *request = run->request;
    PlacedShape shape = request->source->kind->shape(request->source, slot);
    unsigned inside = 0;
    for (; among; among &= among - 1) {
        unsigned i = lowest_bit(among);
        inside |= (unsigned)cull_shape_in_frustum(&shape, request->frustums.at[i], NULL) << i;
    }
    return inside;
}

static Reason judge_exact(const Run *run, int list, uint32_t slot) {
    return cull_frustums_exact(run, slot, frustums_holding(run, list, slot)) ? REASON_VISIBLE
                                                                             : REASON_FRUSTUM;
}

static bool needs_exact(const Run *run) {
    return run->request->query.exact;
}

const Stage CULL_EXACT_STAGE = {.is_needed = needs_exact, .judge = judge_exact};
