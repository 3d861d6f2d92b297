#include "core/frame/batch_history.h"

#include "core/store/object.h"

Gauge cull_gauge_of_view(const ViewResult *view) {
    const Query *query = &view->query;
    return (Gauge){true, view->viewpoint, query->max_distance, query->distance_scale,
                   query->lod_scale};
}

Gauge cull_gauge_of_camera(const Frustum *camera) {
    Gauge gauge = NO_GAUGE;
    gauge.has_eye = camera->is_camera;
    gauge.viewpoint =
        (Viewpoint){MEASURE_NONE, camera->eye, camera->forward, cull_frustum_height(camera)};
    return gauge;
}

static bool gauges_agree(const Gauge *a, const Gauge *b) {
    const Viewpoint *first = &a->viewpoint, *second = &b->viewpoint;
    return a->has_eye == b->has_eye && a->max_distance == b->max_distance &&
           a->distance_scale == b->distance_scale && a->lod_scale == b->lod_scale &&
           first->measure == second->measure && vec3_equal(first->eye, second->eye) &&
           (measures_squares(first) || vec3_equal(first->axis, second->axis)) &&
           first->height.base == second->height.base && first->height.slope == second->height.slope;
}

typedef struct {
    const Scene *scene;
    IdList casters;
    const Camera *camera;
    Context *context;
} PassBatches;

// A sum, so that the order of the lists does not count.
static bool digest_batch(const PassBatches *pass, uint32_t item, const Gauge *gauge,
                         uint64_t *digest) {
    const Scene *scene = pass->scene;
    Collection *batch = &object_batch(scene, item)->collection;
    Frustum frustum;
    cull_frustum_from_camera(&frustum, pass->camera);
    Query query = QUERY_DEFAULTS;
    query.max_distance = gauge->max_distance;
    query.distance_scale = gauge->distance_scale;
    query.lod_scale = gauge->lod_scale;
    Request request;
    cull_request_camera(&request, batch, &query, &(Frustums){{&frustum}, 1});
    request.viewpoint = gauge->has_eye ? gauge->viewpoint : request.viewpoint;
    request.has_limits |= isfinite(query.max_distance);
    if ((request.has_limits && !cull_collection_keep_spheres(batch)) ||
        cull_run(&request, pass->context, NULL) != RUN_DONE) {
        return false;
    }
    const IdList found = pass->context->hits.lists[0];
    for (size_t i = 0; i < found.count; i++) {
        uint64_t level = request.has_limits ? pass->context->details[0].at[i].level : 1;
        *digest += scrambled_bits(((uint64_t)item * MAX_OBJECTS + found.at[i]) << 8 | level);
    }
    return true;
}

// A batch with no levels or limits of its own is the same to every eye, unless `is_limited`.
static bool digest_pass(const PassBatches *pass, const Gauge *gauge, bool is_limited,
                        uint64_t *digest) {
    const Scene *scene = pass->scene;
    *digest = 0;
    for (size_t i = 0; i < pass->casters.count; i++) {
        uint32_t item = pass->casters.at[i];
        if (scene_flag(scene, item, OBJECT_FOLLOWS) &&
            (is_limited || object_batch(scene, item)->collection.common_lod) &&
            !digest_batch(pass, item, gauge, digest)) {
            return false;
        }
    }
    return true;
}

// A pass that has changed anyway is not looked at. Its digest can wait until it stands still.
bool cull_batches_compare(BatchHistory *history, const Gauge *gauge, const Scene *scene,
                          const ShadowPlan *plan, const IdList *casters, Context *context,
                          unsigned *changed) {
    history->known &= ~*changed;
    if (gauges_agree(&history->gauge, gauge)) {
        return true;
    }
    const BatchHistory before = *history;
    history->gauge = *gauge;
    const bool is_limited = isfinite(smaller(before.gauge.max_distance, gauge->max_distance));
    const bool is_alike = isfinite(before.gauge.max_distance) == isfinite(gauge->max_distance);
    history->known = 0;
    for (int i = 0; i < plan->count; i++) {
        const PassBatches pass = {scene, casters[i], &plan->cameras[i], context};
        uint64_t previous = before.digests[i];
        if (*changed >> i & 1) {
            continue;
        }
        bool is_known = before.known >> i & 1 && is_alike;
        if ((!is_known && !digest_pass(&pass, &before.gauge, is_limited, &previous)) ||
            !digest_pass(&pass, gauge, is_limited, &history->digests[i])) {
            return false;
        }
        history->known |= (unsigned)is_alike << i;
        *changed |= (unsigned)(previous != history->digests[i]) << i;
    }
    return true;
}
