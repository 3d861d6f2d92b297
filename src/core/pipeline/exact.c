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

static Reason exact_rule(const Run *run, int list, uint32_t slot) {
    const Request *request = run->request;
    if (request->kind == REQUEST_SPHERE) {
        Sphere sphere = {request->sphere.center, radius_rounded_up(request->sphere.radius)};
        Aabb bounds = collection_bounds(request->source, slot);
        return cull_sphere_meets_aabb(&sphere, &bounds) ? REASON_VISIBLE : REASON_FRUSTUM;
    }
    // The test must be of a frustum that found the object, and a union's list does not say which.
    unsigned among = frustums_of_list(request, list);
    among = among & (among - 1) ? cull_frustums_found(run, slot) : among;
    return cull_frustums_exact(run, slot, among) ? REASON_VISIBLE : REASON_FRUSTUM;
}

static bool needs_exact(const Run *run) {
    const Request *request = run->request;
    return request_is_cull(request) ? request->query.exact : request->kind == REQUEST_SPHERE;
}

const Stage CULL_EXACT_STAGE = {.is_needed = needs_exact, .rule = exact_rule};
