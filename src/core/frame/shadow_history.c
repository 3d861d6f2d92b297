#include "core/frame/shadow_history.h"

#include "core/store/object.h"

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
            double extent = vec3_dot(half, slant);
            depths =
                (Span){smaller(depths.low, middle - extent), larger(depths.high, middle + extent)};
        }
    }
    return depths;
}

// The walk has measured what it listed, in float32. That will do unless it is too coarse, or a
// caster that has been dropped since may be what reached past the cascade's own depth.
static Span depths_of_pass(const Scene *scene, const Hits *hits, int pass, const Camera *cascade) {
    const DepthRange *range = &hits->depth_ranges[pass];
    const Pose *pose = &cascade->pose;
    double origin = vec3_dot(pose->position, pose->forward);
    Span depths = {range->depths.low - origin, range->depths.high - origin};
    double farthest = larger(-depths.low, depths.high);
    double half = cascade->lens.right;
    bool is_fine = PADDING * (vec3_manhattan(pose->position) + larger(farthest, 0)) < half / 1024;
    bool is_current = range->count == hits->lists[pass].count || farthest < 0.99 * half;
    return is_fine && is_current ? depths : depths_of(scene, &hits->lists[pass], pose);
}

static bool any_stamped_since(const Scene *scene, const IdList *casters, uint64_t epoch) {
    for (size_t i = 0; scene->stamped_epoch > epoch && i < casters->count; i++) {
        if (is_stamped_since(scene, casters->at[i], epoch)) {
            return true;
        }
    }
    return false;
}

static unsigned level_before(const ShadowHistory *history, int pass, size_t place) {
    return history->levels[pass].count ? history->levels[pass].at[place] : 1;
}

static unsigned level_now(const Context *context, int pass, size_t place) {
    return context->has_details ? context->details[pass].at[place].level : 1;
}

static bool same_levels(const ShadowHistory *history, int pass, const Context *context) {
    bool has_levels = context->has_details || history->levels[pass].count;
    for (size_t i = 0; has_levels && i < history->casters[pass].count; i++) {
        if (level_before(history, pass, i) != level_now(context, pass, i)) {
            return false;
        }
    }
    return true;
}

// An edit elsewhere in the index can reorder a list without changing what is in it.
static bool same_in_any_order(const ShadowHistory *history, int pass, Context *context) {
    const IdList *now = &context->hits.lists[pass];
    const IdList *before = &history->casters[pass];
    IdList *marks = &context->marks;
    bool same = now->count == before->count;
    if (!same) {
        return false;
    }
    for (size_t i = 0; i < now->count; i++) {
        marks->at[now->at[i]] = level_now(context, pass, i);
    }
    for (size_t i = 0; same && i < before->count; i++) {
        same = before->at[i] < marks->capacity &&
               marks->at[before->at[i]] == level_before(history, pass, i);
    }
    for (size_t i = 0; i < now->count; i++) {
        marks->at[now->at[i]] = 0;
    }
    return same;
}

static size_t level_count(const Context *context, int pass) {
    return context->has_details ? context->hits.lists[pass].count : 0;
}

static void record_pass(ShadowHistory *history, const ShadowPlan *plan, int pass,
                        const Scene *scene, Context *context, ShadowChanges *changes) {
    const IdList *casters = &context->hits.lists[pass];
    const Camera *camera = &plan->cameras[pass];
    IdList *remembered = &history->casters[pass];
    bool is_new = pass >= history->count;
    Camera *before = &history->cameras[pass];
    bool has_moved = is_new || !vec3_equal(camera->pose.position, before->pose.position);
    changes->positions |= (unsigned)has_moved << pass;
    changes->axes |= (unsigned)(is_new || !axes_equal(&camera->pose, &before->pose)) << pass;
    changes->lenses |= (unsigned)(is_new || !lens_equal(&camera->lens, &before->lens)) << pass;
    before->pose = camera->pose; // in two parts, since Clang calls memcpy for a whole camera
    before->lens = camera->lens;

    bool is_same = !is_new && same_ids(casters, remembered) && same_levels(history, pass, context);
    bool has_same = is_same || (!is_new && same_in_any_order(history, pass, context));
    changes->order |= (unsigned)!is_same << pass;
    changes->casters |= (unsigned)(!has_same || any_stamped_since(scene, casters, history->epoch))
                        << pass;
    if (!is_same) {
        copy_ids_into(remembered, casters);
    }
    history->levels[pass].count = level_count(context, pass);
    for (size_t i = 0; i < history->levels[pass].count; i++) {
        history->levels[pass].at[i] = context->details[pass].at[i].level;
    }
}

static uint64_t digest_of_stamps(const Scene *scene, IdList slots) {
    uint64_t digest = 0;
    for (size_t i = 0; i < slots.count; i++) {
        digest += scrambled_bits((uint64_t)scene->objects.at[slots.at[i]].stamp << 32 |
                                 (slots.at[i] + 1));
    }
    return digest;
}

bool cull_shadow_commit(ShadowHistory *history, Request *request, Context *context, uint64_t epoch,
                        ShadowChanges *changes) {
    ShadowPlan *plan = &request->shadow;
    const Scene *scene = as_scene(request->source);
    bool has_room =
        ARRAY_RESERVE(context->memory, &context->marks, scene->collection.generations.count);
    for (int pass = 0; has_room && pass < plan->count; pass++) {
        has_room =
            ARRAY_RESERVE(history->memory, &history->casters[pass],
                          context->hits.lists[pass].count) &&
            ARRAY_RESERVE(history->memory, &history->levels[pass], level_count(context, pass));
    }
    if (!has_room) {
        return false;
    }
    *changes = (ShadowChanges){0};
    for (int pass = 0; pass < plan->count; pass++) {
        Camera *camera = &plan->cameras[pass];
        const IdList unlisted =
            request->pass_occlusions ? request->pass_occlusions[pass].unlisted : (IdList){0};
        const uint64_t digest = digest_of_stamps(scene, unlisted);
        changes->casters |= (unsigned)(digest != history->unlisted[pass]) << pass;
        history->unlisted[pass] = digest;
        if (plan->light.has_reach) {
            cascade_close_at_reach(camera, &plan->light);
        } else if (plan->light.kind == LIGHT_DIRECTIONAL) {
            const Span listed = depths_of_pass(scene, &context->hits, pass, camera);
            const Span others = depths_of(scene, &unlisted, &camera->pose);
            cull_cascade_close(
                camera, (Span){smaller(listed.low, others.low), larger(listed.high, others.high)});
        }
        record_pass(history, plan, pass, scene, context, changes);
    }
    history->count = plan->count;
    history->epoch = epoch;
    history->has_occlusion = request->pass_occlusions;
    return true;
}

bool cull_shadow_provide_occlusion(ShadowHistory *history, Request *request) {
    if (!request->query.resolution) {
        return true;
    }
    if (!history->occlusion) {
        history->occlusion = cull_allocate(history->memory, sizeof *history->occlusion);
        if (!history->occlusion) {
            return false;
        }
        *history->occlusion = (LightOcclusion){0};
        for (int i = 0; i < MAX_PASSES; i++) {
            history->occlusion->passes[i].occlusion.memory = history->memory;
        }
    }
    request->pass_occlusions = history->occlusion->passes;
    return true;
}

bool cull_shadow_has_buffers(const ShadowHistory *history) {
    bool has_any = false;
    for (int i = 0; history->occlusion && i < MAX_PASSES; i++) {
        has_any |= pass_has_buffer(&history->occlusion->passes[i]);
    }
    return has_any;
}

void cull_shadow_release_buffers(ShadowHistory *history) {
    for (int i = 0; history->occlusion && i < MAX_PASSES; i++) {
        PassOcclusion *pass = &history->occlusion->passes[i];
        pass->is_unread = history->occlusion->lit[i].drawings != pass->drawings;
        pass_release_buffer(pass);
    }
}

// `visible_lights` may have drawn it anew since, for a lamp that has moved.
const Occlusion *cull_shadow_occlusion(const ShadowHistory *history, int pass) {
    const PassOcclusion *own =
        history->has_occlusion && pass < history->count ? &history->occlusion->passes[pass] : NULL;
    return own && own->occlusion.drawn.count > 0 &&
                   (!own->camera.lens.perspective ||
                    camera_equal(&own->camera, &history->cameras[pass]))
               ? &own->occlusion
               : NULL;
}

void cull_shadow_history_free(ShadowHistory *history) {
    for (int i = 0; history->occlusion && i < MAX_PASSES; i++) {
        pass_occlusion_free(&history->occlusion->passes[i]);
        ARRAY_FREE(history->memory, &history->occlusion->lit[i].depths);
    }
    cull_free(history->memory, history->occlusion,
              history->occlusion ? sizeof *history->occlusion : 0);
    history->occlusion = NULL;
    history->has_occlusion = false;
    for (int i = 0; i < MAX_PASSES; i++) {
        ARRAY_FREE(history->memory, &history->casters[i]);
        ARRAY_FREE(history->memory, &history->levels[i]);
    }
    history->count = 0;
}
