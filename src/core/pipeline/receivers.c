// Drops the casters whose shadows can fall only where the occluders of the view that is the camera
// hide them.
#include "core/pipeline/stage.h"

// The depths along a camera's axis between which a pass's shadows can fall.
static Span depths_shaded(const Request *request, int pass, const Frustum *camera) {
    const Camera *map = &request->shadow.cameras[pass];
    const Slice *slice = &request->shadow.slices[pass];
    Span depths = {INFINITY, -INFINITY};
    for (int corner = 0; corner < 8; corner++) {
        Vec3 point = map->pose.position;
        if (!map->lens.perspective) {
            point = edge_point(&request->receivers->edges[corner % 4],
                               corner < 4 ? slice->padded_near : slice->padded_far);
        } else if (corner < 4) {
            Vec3 aside = vec3_along(
                vec3_scale(map->pose.right, corner & 1 ? map->lens.left : map->lens.right),
                map->pose.up, corner & 2 ? map->lens.bottom : map->lens.top);
            point = vec3_along(point, vec3_add(map->pose.forward, aside), map->lens.far_depth);
        }
        double depth = vec3_dot(vec3_sub(point, camera->eye), camera->forward);
        depths = (Span){smaller(depths.low, depth), larger(depths.high, depth)};
    }
    return (Span){larger(depths.low, camera->near_depth), smaller(depths.high, camera->padded_far)};
}

// False if it is empty.
static bool draw_mask(const Request *request, int pass, ReceiverMask *mask) {
    const ViewResult *view = request->view;
    const Sightline *lines = view->sightlines.at;
    cull_mask_begin(mask, &request->shadow.cameras[pass], &request->shadow.light);
    for (size_t first = 0, end = 0; first < view->sightlines.count; first = end) {
        while (end < view->sightlines.count && lines[end].frustum == lines[first].frustum) {
            end++;
        }
        const Frustum *camera = view->camera.at[lines[first].frustum];
        cull_mask_add(mask, camera, depths_shaded(request, pass, camera), lines + first,
                      end - first);
    }
    return cull_mask_end(mask);
}

static bool may_shade(const Run *run, const ReceiverMask *mask, uint32_t slot) {
    const BoundingSphere sphere = collection_sphere(run->request->source, slot);
    // A ball's margin is a box, whose corners pass its sphere.
    const double radius =
        sphere.diameter * (scene_flag(run->scene, slot, OBJECT_SPHERE) ? 0.87 : 0.5);
    const Shading shading = cull_mask_shading(mask, sphere.center, radius);
    if (shading != MAY_SHADE) {
        return shading == SHADES;
    }
    const PlacedShape shape = cull_object_shape(run->scene, slot);
    return cull_mask_may_shade(mask, &shape);
}

static bool has_sightlines(const Request *request) {
    return request->view && request->view->sightlines.count > 0;
}

static Reason judge_receivers(const Run *run, int list, uint32_t slot) {
    if (!has_sightlines(run->request)) {
        return REASON_VISIBLE;
    }
    ReceiverMask mask;
    return draw_mask(run->request, list, &mask) && may_shade(run, &mask, slot) ? REASON_VISIBLE
                                                                               : REASON_RECEIVERS;
}

static bool apply_receivers(const Run *run, int list) {
    IdList *slots = &run->context->hits.lists[list];
    if (slots->count == 0 || !has_sightlines(run->request)) {
        return true;
    }
    ReceiverMask mask;
    const bool has_any = draw_mask(run->request, list, &mask);
    size_t kept = 0;
    for (size_t i = 0; i < slots->count; i++) {
        kept = keep_entry_if(run->context, list, i, kept,
                             (has_any && may_shade(run, &mask, slots->at[i])) ||
                                 is_kept_regardless(run, list, i, 0));
    }
    slots->count = kept;
    return true;
}

static bool needs_receivers(const Run *run) {
    return run->request->receivers && !run->request->query.resolution &&
           has_sightlines(run->request);
}

const Stage CULL_RECEIVERS_STAGE = {needs_receivers, judge_receivers, apply_receivers};

// A light's own occlusion comes first, so that what it keeps between culls does not depend on the
// camera. Its walk has then not been cut to the receivers' hull, and this does that too.

static void plan_hull(const Request *request, Search *search) {
    Request unoccluded = *request;
    unoccluded.query.resolution = 0;
    cull_plan_search(&unoccluded, search);
}

static Reason judge_late_receivers(const Run *run, int list, uint32_t slot) {
    Search search;
    plan_hull(run->request, &search);
    const Run in_hull = {run->request, run->scene, NULL, &search};
    if (scene_flag(run->scene, slot, OBJECT_UNCULLED)) {
        return REASON_VISIBLE;
    }
    return cull_frustums_found(&in_hull, slot) >> list & 1 ? judge_receivers(run, list, slot)
                                                           : REASON_RECEIVERS;
}

static bool apply_late_receivers(const Run *run, int list) {
    IdList *slots = &run->context->hits.lists[list];
    Search search;
    plan_hull(run->request, &search);
    const Run in_hull = {run->request, run->scene, NULL, &search};
    size_t kept = 0;
    for (size_t i = 0; i < slots->count; i++) {
        kept = keep_entry_if(run->context, list, i, kept,
                             cull_frustums_found(&in_hull, slots->at[i]) >> list & 1 ||
                                 is_kept_regardless(run, list, i, 0));
    }
    slots->count = kept;
    return apply_receivers(run, list);
}

static bool needs_late_receivers(const Run *run) {
    return run->request->receivers && run->request->query.resolution;
}

const Stage CULL_LATE_RECEIVERS_STAGE = {needs_late_receivers, judge_late_receivers,
                                         apply_late_receivers};
