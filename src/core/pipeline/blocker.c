// Names an occluder that is in the way, for an explanation. The depth buffer does not remember what
// was drawn where, so this casts rays through the pixels that the object is on.
#include "core/geometry/shape_queries.h"
#include "core/mesh/placed.h"
#include "core/pipeline/stage.h"

enum { PROBES = 128 };

// Roberts's sequence, which starts in the middle and covers a rectangle evenly at any length.
static Ray probe_ray(const Projection *projection, const ScreenRect *rectangle, int probe) {
    double across = fmod(0.5 + probe * 0.7548776662466927, 1);
    double down = fmod(0.5 + probe * 0.5698402909980532, 1);
    return cull_projection_ray(
        projection, rectangle->left + (int)(across * (rectangle->right - rectangle->left + 1)),
        rectangle->top + (int)(down * (rectangle->bottom - rectangle->top + 1)));
}

// Negative for a miss. As in the depth buffer, a box hides nothing from within.
static double distance_to(const OccluderSet *set, OccluderId id, const Ray *ray, double limit) {
    PlacedOccluder occluder;
    if (!set->find(set->owner, id, &occluder)) {
        return -1;
    }
    if (!occluder.mesh) {
        double distance =
            cull_shape_raycast(&(PlacedShape){occluder.local, occluder.transform, 0}, ray);
        return distance > 0 && distance <= limit ? distance : -1;
    }
    MeshHit hit = {.t = -1};
    cull_placed_mesh_raycast(occluder.mesh, &occluder.transform,
                             &(MeshRay){ray->origin, ray->direction, 0, limit, occluder.mesh->side},
                             &hit);
    return hit.t;
}

static uint32_t nearest_blocker(const Run *run, int list, IdList drawn, uint32_t hidden,
                                const Ray *ray, double limit) {
    const OccluderSet set = collection_occluders(run->request->source);
    uint32_t nearest = NO_ID;
    for (size_t i = 0; i < drawn.count; i++) {
        uint32_t slot = drawn.at[i];
        bool still_hides = slot != hidden && collection_has(run->request->source, slot) &&
                           cull_judge_masks(run, list, slot) == REASON_VISIBLE;
        double distance =
            still_hides ? distance_to(&set, (OccluderId){slot, NO_ID}, ray, limit) : -1;
        if (distance >= 0) {
            nearest = slot;
            limit = distance;
        }
    }
    return nearest;
}

// An object may be on no pixel's centre, so a second round takes the rays that pass it by.
uint32_t cull_find_blocker(const Run *run, int list, const Occlusion *occlusion, int frustum,
                           uint32_t slot) {
    const DepthBuffer *buffer = &occlusion->buffers.at[frustum];
    const PlacedShape shape = run->request->source->kind->shape(run->request->source, slot);
    const Aabb bounds = cull_shape_bounds(&shape);
    const FloatBox box = float_box_padded(&bounds);
    const ScreenRect rectangle = cull_depth_rectangle(buffer, &box);
    uint32_t blocker = NO_ID;
    for (int probe = 0; probe < 2 * PROBES && blocker == NO_ID; probe++) {
        Ray ray = probe_ray(&buffer->projection, &rectangle, probe % PROBES);
        double distance = probe < PROBES ? cull_shape_raycast(&shape, &ray) : INFINITY;
        blocker = distance > 0 ? nearest_blocker(run, list, occlusion->drawn, slot, &ray, distance)
                               : NO_ID;
    }
    return blocker;
}
