// The operations that ask something of a world's scene.
#include "support/check.h"
#include "support/world.h"

Query random_query(Random *random, const World *world) {
    Query query = QUERY_DEFAULTS;
    query.layers = random_layers(random);
    query.exact = random_one_in(random, 4);
    query.sort = random_one_in(random, 2) ? SORT_NONE : (Sort)random_below(random, SORT_SIZE);
    query.eye = random_point(random, &world->region);
    query.has_eye = true;
    query.measure = random_one_in(random, 4) ? MEASURE_BOUNDS : MEASURE_CENTER;
    query.group = random_one_in(random, 6) ? random_object(random, &world->scene, true) : NO_ID;
    query.has_group = query.group != NO_ID;
    if (query.sort != SORT_NONE && random_one_in(random, 2)) {
        query.max_count = random_below(random, 30);
    }
    return query;
}

void vary_for_camera(Random *random, const Eyes *eyes, Query *query) {
    if (eyes->each[0].is_camera) {
        query->has_eye = random_one_in(random, 2);
        query->sort = random_one_in(random, 4) ? SORT_SIZE : query->sort;
        query->measure = random_one_in(random, 4) ? MEASURE_DEPTH : query->measure;
    }
}

static bool run(World *world, Request *request) {
    if (!world_run(world, request)) {
        return false;
    }
    digest_set(&world->answer, &world->context.hits.lists[0]);
    return true;
}

// What `explain` would say of an item is what the whole run says. Only a view explains a budget.
static bool spot_check(World *world, Random *random, const Request *request) {
    Request all = *request;
    uint32_t slot = random_slot(random, request->source);
    Reason reason = REASON_VISIBLE;
    if (slot == NO_ID || request->query.max_count != NO_LIMIT) {
        return true;
    }
    if (!world_explain(world, request, 0, slot, &reason) || !world_run(world, &all)) {
        return false;
    }
    CHECK(lists(&world->context.hits.lists[0], slot) == (reason == REASON_VISIBLE));
    return true;
}

bool cull_camera(World *world, Random *random) {
    Query query = random_query(random, world);
    Eyes eyes;
    random_eyes(random, &world->region, &eyes);
    vary_for_camera(random, &eyes, &query);
    Request request;
    cull_request_camera(&request, &world->scene.collection, &query, &eyes.all);
    request.has_filter = random_one_in(random, 6);
    if (!spot_check(world, random, &request)) {
        return false;
    }
    request.accepts_keys = true;
    if (!run(world, &request)) {
        return false;
    }
    cull_scene_mark_seen(&world->scene, &world->context.hits.lists[0]);
    return true;
}

bool query_region(World *world, Random *random) {
    Query query = random_query(random, world);
    Lookup lookup = {&world->scene.collection,
                     {.shapes = random_one_in(random, 2)},
                     filter_of(&query),
                     query.max_count,
                     query.sort,
                     {query.measure, .eye = query.eye}};
    if (random_one_in(random, 2)) {
        lookup.probe.kind = PROBE_SPHERE;
        lookup.probe.sphere = (Sphere){query.eye, random_between(random, 0, world->region.reach)};
    } else {
        lookup.probe.kind = PROBE_BOX;
        lookup.probe.box = random_box(random, &world->region);
    }
    if (!world_look_up(world, &lookup, random_one_in(random, 6))) {
        return false;
    }
    digest_set(&world->answer, &world->collector.hits.lists[0]);
    return true;
}

Light random_light(Random *random, const Region *region) {
    Light light = {.half_angle = PI / 4, .resolution = 1024, .distance = region->reach};
    light.kind = (LightKind)random_below(random, LIGHT_KINDS);
    light.layers = random_layers(random);
    light.position = random_point(random, region);
    light.direction = random_direction(random);
    light.range = random_between(random, 0.01, 2) * region->reach;
    light.half_angle += random_one_in(random, 2) ? random_between(random, 0, 0.7) : 0;
    light.cascades = 1 + (int)random_below(random, MAX_PASSES);
    light.lambda = random_between(random, 0, 1);
    light.overlap = random_one_in(random, 4) ? random_between(random, 0, 0.9) : 0;
    light.has_reach = random_one_in(random, 4);
    light.reach = light.range;
    light.split_count = random_one_in(random, 4) ? light.cascades : 0;
    for (int i = 0; i < light.split_count; i++) {
        light.splits[i] = region->reach * (i + 1) / 4;
    }
    return light;
}

// False if the view has none that the binding would take.
static bool camera_of_view(const View *view, const Light *light, Frustum *frustum) {
    Camera enclosing;
    if (view->latest.camera.count == 1) {
        *frustum = view->frustums[0];
    } else if (cull_frustum_enclosing(&view->latest.camera, &enclosing)) {
        cull_frustum_from_camera(frustum, &enclosing);
    } else {
        return false;
    }
    return light->kind != LIGHT_DIRECTIONAL ||
           (frustum->is_camera && isfinite(frustum->near_depth));
}

// What is kept between culls depends on which allocations failed, so this has a history of its own.
// Occlusion only drops casters, and a second cull that reuses the drawing drops the same.
static bool check_light_occlusion(World *world, Request request) {
    Request plain = request;
    size_t counts[MAX_PASSES] = {0};
    if (!world_run(world, &plain)) {
        return false;
    }
    for (int i = 0; i < request.list_count; i++) {
        counts[i] = world->context.hits.lists[i].count;
    }
    ShadowHistory history = {.memory = &world->memory};
    request.query.resolution = MIN_RESOLUTION;
    request.query.max_triangles = 600;
    bool is_done = cull_shadow_provide_occlusion(&history, &request);
    Digest digests[2] = {0, 0};
    for (int cull = 0; is_done && cull < 2; cull++) {
        Request copy = request;
        is_done = world_run(world, &copy);
        for (int i = 0; is_done && i < request.list_count; i++) {
            const IdList *casters = &world->context.hits.lists[i];
            CHECK(casters->count <= counts[i]);
            digest_set(&digests[cull], casters);
        }
    }
    CHECK(!is_done || digests[0] == digests[1]);
    cull_shadow_history_free(&history);
    return is_done;
}

bool cull_shadows(World *world, Random *random) {
    // Half the lights are one and the same, so that some passes do not change.
    random = random_one_in(random, 2) ? &(Random){0} : random;
    Request request;
    ShadowPlan *plan = &request.shadow;
    plan->light = random_light(random, &world->region);
    ShadowHistory *history = &world->histories[plan->light.kind];
    Query query = random_query(random, world);
    query.max_count = NO_LIMIT;
    query.has_group = false;
    Frustum camera;
    random_camera(random, &world->region, &camera);
    View *view = random_culled_view(random, world);
    if ((view && !camera_of_view(view, &plan->light, &camera)) ||
        (plan->light.kind == LIGHT_DIRECTIONAL &&
         light_last_split(&plan->light, &camera) <= camera.near_depth)) {
        return true;
    }
    cull_shadow_plan(plan, &camera, history);
    Eyes passes = {.all.count = plan->count};
    for (int i = 0; i < plan->count; i++) {
        cull_frustum_from_camera(&passes.each[i], &plan->cameras[i]);
        passes.all.at[i] = &passes.each[i];
    }
    ShadowChanges changes;
    cull_request_shadow(&request, &world->scene.collection, &query, &passes.all);
    request.receivers = random_one_in(random, 2) ? &camera : NULL;
    request.min_caster_size = random_one_in(random, 4) ? 0.01 : 0;
    uint64_t epoch = scene_end_epoch(&world->scene);
    if (view && !cull_view_as_light_camera(view, &world->scene, &request)) {
        return false;
    }
    if (random_one_in(random, 4) && !check_light_occlusion(world, request)) {
        return false;
    }
    int pass = (int)random_below(random, (size_t)plan->count);
    uint32_t slot = random_slot(random, request.source);
    Reason reason = REASON_HIDDEN;
    if ((slot != NO_ID && !world_explain(world, &request, pass, slot, &reason)) ||
        !world_run(world, &request) ||
        !cull_shadow_commit(history, &request, &world->context, epoch, &changes)) {
        return false;
    }
    CHECK(lists(&history->casters[pass], slot) == (reason == REASON_VISIBLE));
    digest_add(
        &world->answer,
        set_term(changes.positions << 16 | changes.axes << 8 | changes.lenses, changes.casters));
    for (int i = 0; i < plan->count; i++) {
        digest_set(&world->answer, &history->casters[i]);
    }
    return true;
}

bool begin_frame(World *world, Random *random) {
    (void)random;
    return cull_scene_begin_frame(&world->scene);
}
