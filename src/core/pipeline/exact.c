// The narrow phase: drops what the walk found by its box, and a closer test does not.
#include "core/geometry/shape_queries.h"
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

static bool meets_region(const Request *request, uint32_t slot) {
    const Collection *source = request->source;
    const Sphere *sphere = &request->sphere;
    if (request->query.shapes) {
        PlacedShape shape = source->kind->shape(source, slot);
        return request->kind == REQUEST_BOX ? cull_shape_meets_aabb(&shape, &request->box)
                                            : cull_shape_meets_sphere(&shape, sphere);
    }
    Aabb bounds = collection_bounds(source, slot);
    return cull_sphere_meets_aabb(&(Sphere){sphere->center, radius_rounded_up(sphere->radius)},
                                  &bounds);
}

static Reason exact_rule(const Run *run, int list, uint32_t slot) {
    bool is_met = request_is_cull(run->request)
                      ? cull_frustums_exact(run, slot, frustums_holding(run, list, slot))
                      : meets_region(run->request, slot);
    return is_met ? REASON_VISIBLE : REASON_FRUSTUM;
}

static bool needs_exact(const Run *run) {
    const Request *request = run->request;
    if (request_is_cull(request)) {
        return request->query.exact;
    }
    return request->kind == REQUEST_SPHERE ||
           (request->kind == REQUEST_BOX && request->query.shapes);
}

const Stage CULL_EXACT_STAGE = {.is_needed = needs_exact, .rule = exact_rule};
