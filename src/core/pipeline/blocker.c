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

// `hidden` is the member to leave out, or NO_ID.
static double distance_to_any(const OccluderSet *set, uint32_t slot, uint32_t hidden,
                              const Ray *ray, double limit) {
    const Index *members = set->members ? set->members(set->owner, slot) : NULL;
    double nearest = members ? -1 : distance_to(set, (OccluderId){slot, NO_ID}, ray, limit);
    for (size_t i = 0; members && i < members->leaves.count; i++) {
        const Leaf *leaf = &members->leaves.at[i];
        const Aabb bounds = cull_float_box_widened(&leaf->extent.bounds);
        const uint32_t rows = cull_aabb_raycast(&bounds, ray) >= 0 ? leaf->block.count : 0;
        for (uint32_t row = 0; row < rows; row++) {
            const OccluderId id = {slot, block_ids(&leaf->block, COLUMN_SLOTS)[row]};
            double distance = id.member == hidden ? -1 : distance_to(set, id, ray, limit);
            nearest = distance >= 0 ? (limit = distance) : nearest;
        }
    }
    return nearest;
}

static bool still_hides(const Run *run, int list, const Scene *scene, uint32_t slot) {
    if (!collection_has(&scene->collection, slot)) {
        return false;
    }
    if (run->scene) {
        return cull_judge_masks(run, list, slot) == REASON_VISIBLE;
    }
    const Filter filter = filter_of(&run->request->view->query);
    return filter_judge(&filter, scene, slot) == FILTER_PASSED;
}

static uint32_t nearest_blocker(const Run *run, int list, IdList drawn, uint32_t hidden,
                                const Ray *ray, double limit) {
    const Scene *scene = run->scene ? run->scene : as_scene(run->request->view->source);
    const OccluderSet set = collection_occluders(&scene->collection);
    uint32_t nearest = NO_ID;
    for (size_t i = 0; i < drawn.count; i++) {
        uint32_t slot = drawn.at[i];
        if ((run->scene && slot == hidden) || !still_hides(run, list, scene, slot)) {
            continue;
        }
        const Instances *batch = object_batch(scene, slot);
        bool is_own_batch = batch && &batch->collection == run->request->source;
        double distance = distance_to_any(&set, slot, is_own_batch ? hidden : NO_ID, ray, limit);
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
