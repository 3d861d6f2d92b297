#include "core/audit/audit.h"

#include "core/base/sort.h"
#include "core/pipeline/stage.h"
#include "core/store/occluders.h"

// Something that a ray can meet: an item, or an instance of its batch.
typedef struct {
    uint32_t slot, instance;
    bool is_replaced; // by a proxy, or as a proxy by its group
} Body;

typedef struct {
    Run run; // the view's own, only to ask what it chose of each group and its proxy
    const AuditPlan *plan;
    Sight *sight;
    ARRAY(Body) bodies; // those in the picture's frustum: items, and then instances
    Ranking occluders;
} Audit;

static Traced traced_of(const Scene *scene, Body body) {
    const Collection *owner =
        body.instance == NO_ID ? &scene->collection : &object_batch(scene, body.slot)->collection;
    uint32_t slot = body.instance == NO_ID ? body.slot : body.instance;
    Traced traced = {owner->kind->shape(owner, slot), owner->kind->mesh(owner, slot)};
    traced.shape.margin = traced.mesh ? 0 : traced.shape.margin;
    return traced;
}

// What is drawn stops the rays if its triangles are known, and not the occluder that stands for it.
static bool find_stopper(const Scene *scene, Body body, Traced *stopper) {
    OccluderSet set = cull_scene_occluders(&scene->collection);
    PlacedOccluder occluder;
    if (body.is_replaced ||
        !set.find(set.owner, (OccluderId){body.slot, body.instance}, &occluder)) {
        return false;
    }
    *stopper = traced_of(scene, body);
    if (!stopper->mesh) {
        *stopper = (Traced){{occluder.local, occluder.transform, 0}, occluder.mesh};
    }
    return true;
}

static bool add_body(Audit *audit, Body body, Aabb bounds) {
    const Picture *picture = &audit->sight->picture;
    return cull_frustum_classify_aabb(picture->frustum, &bounds) == OUTSIDE ||
           ARRAY_PUSH(picture->memory, &audit->bodies, body);
}

static bool add_instances(Audit *audit, Body body, const Instances *batch) {
    const Collection *instances = &batch->collection;
    for (body.instance = 0; body.instance < instances->generations.count; body.instance++) {
        if (collection_has(instances, body.instance) && instance_is_shown(batch, body.instance) &&
            !add_body(audit, body, collection_bounds(instances, body.instance))) {
            return false;
        }
    }
    return true;
}

static bool add_bodies(Audit *audit, bool of_batches) {
    const Scene *scene = audit->run.scene;
    for (uint32_t slot = 0; slot < scene->collection.generations.count; slot++) {
        if (!collection_has(&scene->collection, slot) || scene_flag(scene, slot, OBJECT_EMPTY) ||
            scene_flag(scene, slot, OBJECT_FOLLOWS) != of_batches ||
            filter_judge(&audit->plan->filter, scene, slot) != FILTER_PASSED) {
            continue;
        }
        Body body = {slot, NO_ID,
                     scene->proxy_count && cull_judge_proxies(&audit->run, slot) == REASON_PROXY};
        if (!(of_batches ? add_instances(audit, body, object_batch(scene, slot))
                         : add_body(audit, body, object_bounds(scene, slot)))) {
            return false;
        }
    }
    return true;
}

// Nearest first, so that most of the rest can be passed over whole.
static bool stop_rays(Audit *audit) {
    Picture *picture = &audit->sight->picture;
    Vec3 eye = picture->frustum->eye;
    Ranking *ranking = &audit->occluders;
    if (!cull_ranking_resize(ranking, picture->memory, audit->bodies.count)) {
        return false;
    }
    Traced stopper;
    ranking->count = 0;
    for (uint32_t i = 0; i < audit->bodies.count; i++) {
        if (find_stopper(audit->run.scene, audit->bodies.at[i], &stopper)) {
            Aabb bounds = cull_shape_bounds(&stopper.shape);
            double distance = vec3_distance(aabb_nearest_point(&bounds, eye), eye);
            ranking->at[ranking->count++] = (Ranked){rank_of_number(distance), i};
        }
    }
    cull_ranking_sort(ranking);
    for (size_t i = 0; i < ranking->count; i++) {
        if (find_stopper(audit->run.scene, audit->bodies.at[ranking->at[i].id], &stopper) &&
            !cull_picture_stop_rays(picture, &stopper)) {
            return false;
        }
    }
    return true;
}

// A proxy that was passed over leaves it to its group's members to be missed.
static bool is_stood_in_for(const Audit *audit, Body body) {
    const Scene *scene = audit->run.scene;
    if (body.is_replaced && scene_flag(scene, body.slot, OBJECT_PROXY)) {
        return true;
    }
    for (uint32_t group = extras_of(scene, body.slot)->group; group != NO_ID;
         group = extras_of(scene, group)->group) {
        uint32_t proxy = extras_of(scene, group)->partner;
        if (proxy != NO_ID && view_level(audit->run.request->view, proxy)) {
            return true;
        }
    }
    return false;
}

static Standing standing_of(const Audit *audit, Body body) {
    if (view_level(audit->run.request->view, body.slot)) {
        return STANDING_KEPT;
    }
    return is_stood_in_for(audit, body) ? STANDING_REPLACED : STANDING_DROPPED;
}

static Mark mark_of(const Audit *audit, const Finding *finding) {
    if (audit->plan->detail != DETAIL_NONE) {
        return audit->plan->detail == DETAIL_ITEMS ? MARK_SHAPE : MARK_TRIANGLES;
    }
    if (finding->instance != NO_ID) {
        return MARK_SHAPE;
    }
    return finding->standing == STANDING_DROPPED ? MARK_LOST : MARK_NOTHING;
}

static bool find_what_shows(Audit *audit) {
    const Scene *scene = audit->run.scene;
    Sight *sight = audit->sight;
    for (size_t i = 0; i < audit->bodies.count; i++) {
        Body body = audit->bodies.at[i];
        if (scene_flag(scene, body.slot, OBJECT_UNLISTED)) {
            continue;
        }
        Traced traced = traced_of(scene, body);
        Finding finding = {body.slot, body.instance, 0, standing_of(audit, body)};
        Marking marking = {mark_of(audit, &finding), (uint32_t)sight->findings.count + 1};
        if (!cull_picture_count_pixels(&sight->picture, &traced, marking, &finding.pixels) ||
            (finding.pixels > 0 && !ARRAY_PUSH(sight->picture.memory, &sight->findings, finding))) {
            return false;
        }
    }
    return true;
}

static bool look(Audit *audit, const Frustum *frustum) {
    audit->bodies.count = 0;
    return cull_picture_begin(&audit->sight->picture, frustum, audit->plan->height,
                              audit->plan->detail == DETAIL_PIXELS) &&
           add_bodies(audit, false) && add_bodies(audit, true) && stop_rays(audit) &&
           find_what_shows(audit);
}

bool cull_audit(View *view, Scene *scene, const AuditPlan *plan, Sight *sight) {
    const Frustums own_camera = view->latest.camera;
    Request request;
    cull_scene_update(scene);
    if (!cull_view_request(view, scene, &own_camera, &request)) {
        return false;
    }
    request.query = view->latest.query;
    Audit audit = {.run = {.request = &request, .scene = scene}, .plan = plan, .sight = sight};
    bool is_done = true;
    for (int i = 0; is_done && i < plan->camera.count; i++) {
        is_done = look(&audit, plan->camera.at[i]);
    }
    ARRAY_FREE(sight->picture.memory, &audit.bodies);
    ARRAY_FREE(sight->picture.memory, &audit.occluders);
    return is_done;
}

void cull_sight_free(Sight *sight) {
    ARRAY_FREE(sight->picture.memory, &sight->findings);
    cull_picture_free(&sight->picture);
}
