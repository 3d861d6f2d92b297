#include "core/audit/audit.h"

#include "core/base/sort.h"
#include "core/pipeline/stage.h"

typedef struct {
    Run run; // only to ask the first rule
    Picture picture;
    Ranking occluders;
    Finding *findings;
} Audit;

static Reason masks_of(const Audit *audit, uint32_t slot) {
    bool is_there = collection_has(&audit->run.scene->collection, slot);
    return is_there ? cull_judge_masks(&audit->run, 0, slot) : REASON_HIDDEN;
}

static bool may_show(const Audit *audit, const Aabb *bounds) {
    return cull_frustum_classify_aabb(audit->picture.frustum, bounds) != OUTSIDE;
}

// Nearest first, so that most of the rest can be passed over whole. Of a group and its proxy, only
// the one that the view chose is there to stop a ray.
static bool stop_rays(Audit *audit) {
    const Scene *scene = audit->run.scene;
    Vec3 eye = audit->picture.frustum->eye;
    Ranking *ranking = &audit->occluders;
    if (!cull_ranking_resize(ranking, audit->picture.memory, scene->collection.count)) {
        return false;
    }
    ranking->count = 0;
    for (uint32_t slot = 0; slot < scene->collection.generations.count; slot++) {
        if (masks_of(audit, slot) == REASON_VISIBLE && scene_flag(scene, slot, OBJECT_OCCLUDER)) {
            PlacedShape shape = occluder_shape(scene, slot);
            Aabb bounds = cull_shape_bounds(&shape);
            double distance = vec3_distance(aabb_nearest_point(&bounds, eye), eye);
            ranking->at[ranking->count] = (Ranked){rank_of_number(distance), slot};
            ranking->count += may_show(audit, &bounds);
        }
    }
    cull_ranking_sort(ranking);
    for (size_t i = 0; i < ranking->count; i++) {
        uint32_t slot = ranking->at[i].id;
        Traced occluder = {occluder_shape(scene, slot), scene->occluders.at[slot].shape.mesh};
        if (!cull_picture_stop_rays(&audit->picture, &occluder)) {
            return false;
        }
    }
    return true;
}

static bool count_pixels(Audit *audit) {
    const Scene *scene = audit->run.scene;
    for (uint32_t slot = 0; slot < scene->collection.generations.count; slot++) {
        Reason reason = masks_of(audit, slot);
        if ((reason != REASON_VISIBLE && reason != REASON_PROXY) ||
            scene_flag(scene, slot, OBJECT_UNLISTED | OBJECT_EMPTY)) {
            continue;
        }
        Aabb bounds = object_bounds(scene, slot);
        if (may_show(audit, &bounds)) {
            Traced item = {cull_object_shape(scene, slot), object_mesh(scene, slot)};
            item.shape.margin = item.mesh ? 0 : item.shape.margin;
            if (!cull_picture_count_pixels(&audit->picture, &item, &audit->findings[slot].pixels)) {
                return false;
            }
        }
    }
    return true;
}

// A proxy that was passed over leaves it to its group's members to be missed.
static bool is_stood_in_for(const Audit *audit, uint32_t slot) {
    const Scene *scene = audit->run.scene;
    if (scene_flag(scene, slot, OBJECT_PROXY) && masks_of(audit, slot) == REASON_PROXY) {
        return true;
    }
    for (uint32_t group = rules_of(scene, slot)->group; group != NO_ID;
         group = rules_of(scene, group)->group) {
        uint32_t proxy = rules_of(scene, group)->partner;
        if (proxy != NO_ID && view_level(audit->run.request->view, proxy)) {
            return true;
        }
    }
    return false;
}

static void judge(const Audit *audit) {
    const Collection *items = &audit->run.scene->collection;
    for (uint32_t slot = 0; slot < items->generations.count; slot++) {
        Finding *finding = &audit->findings[slot];
        bool is_kept = collection_has(items, slot) && view_level(audit->run.request->view, slot) &&
                       !scene_flag(audit->run.scene, slot, OBJECT_GROUP);
        finding->is_wasted = is_kept && finding->pixels == 0;
        finding->is_missed = !is_kept && finding->pixels > 0 && !is_stood_in_for(audit, slot);
    }
}

bool cull_audit(View *view, Scene *scene, int resolution, Finding *findings) {
    const Frustums camera = view->latest.camera;
    Request request;
    cull_scene_update(scene);
    if (!cull_view_request(view, scene, &camera, &request)) {
        return false;
    }
    request.query = view->latest.query;
    memset(findings, 0, scene->collection.generations.count * sizeof *findings);
    Audit audit = {{&request, scene, NULL, NULL}, {.memory = view->memory}, .findings = findings};
    bool is_done = true;
    for (int i = 0; is_done && i < camera.count; i++) {
        is_done = cull_picture_begin(&audit.picture, camera.at[i], resolution) &&
                  stop_rays(&audit) && count_pixels(&audit);
    }
    judge(&audit);
    cull_picture_free(&audit.picture);
    ARRAY_FREE(view->memory, &audit.occluders);
    return is_done;
}
