#include "core/scene/shadow_passes.h"

#include "core/scene/object.h"
#include "core/shadow/receiver_hull.h"

void cull_shadow_plan(ShadowPlan *plan, const Frustum *camera, const ShadowHistory *history) {
    const Light *light = &plan->light;
    plan->count = cull_light_pass_count(light);
    if (light->kind != LIGHT_DIRECTIONAL) {
        cull_light_cameras(light, plan->cameras);
        return;
    }
    for (int i = 0; i < plan->count; i++) {
        plan->slices[i] = cull_cascade_slice(light, camera, i);
        plan->cameras[i] =
            cull_cascade_fit(light, camera, plan->slices[i], history->cameras[i].lens.right);
    }
}

// `receivers` is the camera, or NULL to keep every caster.
static void search_cascades(Search *search, const ShadowPlan *plan, const Frustums *passes,
                            const Frustum *receivers) {
    cull_search_begin(search, SEARCH_EACH, plan->light.layers);
    for (int i = 0; i < plan->count; i++) {
        Volume *volume = cull_search_add_frustum(search, passes->at[i]);
        if (receivers) {
            Hull hull;
            cull_hull_of_slice(&hull, &plan->light, receivers, plan->slices[i], &plan->cameras[i]);
            cull_volume_cut(volume, hull.planes, hull.count);
        }
    }
}

static void search_round_light(Search *search, const ShadowPlan *plan, const Frustums *passes,
                               const Frustum *receivers) {
    const Light *light = &plan->light;
    const Lens *lens = &plan->cameras[0].lens;
    bool is_omni = light->kind == LIGHT_OMNI;
    cull_search_begin(search, is_omni ? SEARCH_CUBE : SEARCH_EACH, light->layers);
    Volume *volume = is_omni ? cull_search_add_cube(search, light->position, lens->near_depth,
                                                    lens->far_depth, lens->right)
                             : cull_search_add_frustum(search, passes->at[0]);
    if (receivers) {
        Hull hull;
        cull_hull_of_frustum(&hull, light, receivers);
        cull_volume_cut(volume, hull.planes, hull.count);
    }
}

bool cull_shadow_select(Scene *scene, ShadowPlan *plan, const Frustums *passes,
                        const Frustum *camera, const ShadowOptions *options) {
    bool cascaded = plan->light.kind == LIGHT_DIRECTIONAL;
    Selection selection;
    selection.purpose = cascaded ? FOR_CASCADES : FOR_SHADOW;
    selection.exact = options->exact;
    selection.frustums = *passes;
    selection.sphere = NULL;
    (cascaded ? search_cascades : search_round_light)(&selection.search, plan, passes,
                                                      options->receivers ? camera : NULL);
    bool selected = cull_scene_select(scene, &selection);
    plan->epoch = scene->epoch++;
    return selected;
}

static Span depths_of(const Scene *scene, const IdList *casters, const Pose *pose) {
    Span depths = {0, 0};
    Vec3 slant = vec3_abs(pose->forward);
    for (size_t i = 0; i < casters->count; i++) {
        PREFETCH(&scene->objects.at[id_ahead(*casters, i)]);
        Aabb bounds = object_bounds(scene, casters->at[i]);
        if (aabb_is_finite(&bounds)) {
            Vec3 half = vec3_scale(vec3_sub(bounds.max, bounds.min), 0.5);
            double middle =
                vec3_dot(vec3_sub(vec3_add(bounds.min, half), pose->position), pose->forward);
            double reach = vec3_dot(half, slant);
            depths =
                (Span){smaller(depths.low, middle - reach), larger(depths.high, middle + reach)};
        }
    }
    return depths;
}

// A stamp is the low half of an epoch. An old one that wraps into the window only costs a redraw.
static bool any_stamped_since(const Scene *scene, const IdList *casters, uint64_t epoch) {
    uint64_t window = scene->epoch - epoch;
    for (size_t i = 0; scene->stamped_epoch > epoch && i < casters->count; i++) {
        if ((uint32_t)(scene->objects.at[casters->at[i]].stamp - epoch - 1) < window) {
            return true;
        }
    }
    return false;
}

// An edit elsewhere in the index can reorder a list without changing what is in it.
static bool same_slots(Collection *collection, const IdList *now, const IdList *before) {
    if (now->count != before->count) {
        return false;
    }
    if (now->count == 0 || memcmp(now->at, before->at, now->count * sizeof *now->at) == 0) {
        return true;
    }
    uint32_t *marks = collection->marks.at;
    bool same = true;
    for (size_t i = 0; i < now->count; i++) {
        marks[now->at[i]] = 1;
    }
    for (size_t i = 0; same && i < before->count; i++) {
        same = before->at[i] < collection->births.count && marks[before->at[i]];
    }
    for (size_t i = 0; i < now->count; i++) {
        marks[now->at[i]] = 0;
    }
    return same;
}

// Everything that can fail.
static bool prepare_pass(Scene *scene, ShadowPlan *plan, int pass, Sort sort,
                         ShadowHistory *history) {
    IdList *casters = &scene->collection.hits.lists[pass];
    Camera *camera = &plan->cameras[pass];
    bool cascaded = plan->light.kind == LIGHT_DIRECTIONAL;
    if (cascaded) {
        cull_cascade_close(camera, depths_of(scene, casters, &camera->pose));
    }
    return ARRAY_RESERVE(history->memory, &history->casters[pass], casters->count) &&
           cull_scene_sort(scene, casters, sort, camera->pose.position,
                           cascaded ? &camera->pose.forward : NULL);
}

static void record_pass(Scene *scene, const ShadowPlan *plan, int pass, ShadowHistory *history,
                        ShadowChanges *changes) {
    const IdList *casters = &scene->collection.hits.lists[pass];
    const Camera *camera = &plan->cameras[pass];
    IdList *remembered = &history->casters[pass];
    bool is_new = pass >= history->count;
    Camera *before = &history->cameras[pass];
    if (is_new || !camera_identical(camera, before)) {
        changes->poses |= (unsigned)(is_new || !pose_equal(&camera->pose, &before->pose)) << pass;
        changes->lenses |= (unsigned)(is_new || !lens_equal(&camera->lens, &before->lens)) << pass;
        *before = *camera;
    }
    changes->casters |= (unsigned)(is_new || !same_slots(&scene->collection, casters, remembered) ||
                                   any_stamped_since(scene, casters, history->epoch))
                        << pass;
    copy_ids_into(remembered, casters);
}

bool cull_shadow_commit(Scene *scene, ShadowPlan *plan, Sort sort, ShadowHistory *history,
                        ShadowChanges *changes) {
    Collection *collection = &scene->collection;
    cull_scene_follow(scene); // a callback may have changed a batch
    if (!ARRAY_RESERVE(collection->memory, &collection->marks, collection->births.count)) {
        return false;
    }
    for (int pass = 0; pass < plan->count; pass++) {
        if (!prepare_pass(scene, plan, pass, sort, history)) {
            return false;
        }
    }
    *changes = (ShadowChanges){0};
    for (int pass = 0; pass < plan->count; pass++) {
        record_pass(scene, plan, pass, history, changes);
    }
    history->count = plan->count;
    history->epoch = plan->epoch;
    return true;
}

void cull_shadow_history_free(ShadowHistory *history) {
    for (int i = 0; i < MAX_PASSES; i++) {
        ARRAY_FREE(history->memory, &history->casters[i]);
    }
    history->count = 0;
}
