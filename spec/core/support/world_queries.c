// The operations that ask something of a world's scene.
#include "support/check.h"
#include "support/world.h"

static Query random_query(Random *random, const Region *region) {
    Query query = QUERY_DEFAULTS;
    query.layers = random_layers(random);
    query.exact = random_one_in(random, 4);
    query.sort = random_one_in(random, 2) ? SORT_NONE : (Sort)random_below(random, SORT_SIZE);
    query.eye = random_point(random, region);
    query.has_eye = true;
    return query;
}

static bool run(World *world, Request *request) {
    if (!world_run(world, request)) {
        return false;
    }
    digest_set(&world->answer, &world->context.hits.lists[0]);
    return true;
}

static bool lists(const IdList *list, uint32_t id) {
    size_t times = 0;
    for (size_t i = 0; i < list->count; i++) {
        times += list->at[i] == id;
    }
    CHECK(times <= 1);
    return times;
}

// What `explain` would say of an item is what the whole run says.
static bool spot_check(World *world, Random *random, const Request *request) {
    const IdList *result = &world->context.hits.lists[0];
    Request one = *request;
    Request all = *request;
    one.only = random_slot(random, request->source);
    if (one.only == NO_ID) {
        return true;
    }
    if (!world_run(world, &one)) {
        return false;
    }
    bool is_kept = cull_explain(&one, &world->context).reason == REASON_VISIBLE;
    if (!world_run(world, &all)) {
        return false;
    }
    CHECK(lists(result, one.only) == is_kept);
    return true;
}

bool cull_camera(World *world, Random *random) {
    Query query = random_query(random, &world->region);
    Eyes eyes;
    random_eyes(random, &world->region, &eyes);
    Request request;
    cull_request_camera(&request, &world->scene.collection, &query, &eyes.all);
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
    Query query = random_query(random, &world->region);
    Request request;
    if (random_one_in(random, 2)) {
        Sphere sphere = {query.eye, random_between(random, 0, world->region.reach)};
        cull_request_sphere(&request, &world->scene.collection, &query, &sphere);
    } else {
        Aabb box = random_box(random, &world->region);
        cull_request_box(&request, &world->scene.collection, &query, &box);
    }
    return run(world, &request);
}

bool cast_ray(World *world, Random *random) {
    Query query = random_query(random, &world->region);
    Ray ray = random_ray(random, &world->region);
    query.max_distance = random_one_in(random, 2) ? world->region.reach : INFINITY;
    Request request;
    cull_request_ray(&request, &world->scene.collection, &query, &ray);
    if (!world_run(world, &request)) {
        return false;
    }
    digest_list(&world->answer, &world->context.hits.lists[0]);
    return true;
}

// Replaying the events must give the visible set, and none of them may be needless.
static void replay_events(World *world) {
    View *view = &world->view;
    const uint32_t *generations = world->scene.collection.generations.at;
    uint32_t *entered = world->entered.at;
    for (Event event; (event = cull_view_peek_event(view, &world->scene)).kind != EVENT_NONE;) {
        cull_view_take_event(view, &event);
        uint32_t slot = event.slot;
        if (event.kind == EVENT_LOD) {
            CHECK(entered[slot] == generations[slot] && event.level != event.previous_level);
            continue;
        }
        CHECK((entered[slot] == 0) == (event.kind == EVENT_ENTER));
        CHECK(!lists(&view->latest.slots, slot) || entered[slot] != generations[slot]);
        entered[slot] = event.kind == EVENT_ENTER ? generations[slot] : 0;
    }
    size_t members = 0;
    for (size_t slot = 0; slot < world->entered.capacity; slot++) {
        members += entered[slot] != 0;
    }
    CHECK(members == view->latest.slots.count);
    for (size_t i = 0; i < view->latest.slots.count; i++) {
        CHECK(entered[view->latest.slots.at[i]] == generations[view->latest.slots.at[i]]);
    }
}

static void digest_levels(Digest *digest, const View *view) {
    uint64_t sum = 0;
    for (size_t i = 0; i < view->latest.slots.count; i++) {
        sum += set_term(view->latest.slots.at[i], view->latest.details.at[i].level);
    }
    digest_add(digest, sum);
}

bool cull_view(World *world, Random *random) {
    View *view = &world->view;
    Scene *scene = &world->scene;
    Eyes eyes;
    random_eyes(random, &world->region, &eyes);
    Query *query = &view->query;
    *query = random_query(random, &world->region);
    query->max_distance = random_one_in(random, 2) ? world->region.reach : INFINITY;
    query->min_screen_size = eyes.each[0].is_camera && random_one_in(random, 3) ? 0.01 : 0;
    query->hysteresis = random_between(random, 0, 0.5);
    bool wants_events = !random_one_in(random, 8);
    Request request;
    if (!ARRAY_RESERVE(&world->memory, &world->entered, scene->collection.generations.count) ||
        !cull_view_request(view, scene, &eyes.all, &request) ||
        !spot_check(world, random, &request) || !run(world, &request) ||
        !cull_view_commit(view, &request, &world->context)) {
        return false;
    }
    digest_levels(&world->answer, view);
    if (wants_events) {
        replay_events(world);
    }
    return true;
}

static Light random_light(Random *random, const Region *region) {
    Light light = {.half_angle = PI / 4, .resolution = 1024, .distance = region->reach};
    light.kind = (LightKind)random_below(random, LIGHT_KINDS);
    light.layers = random_layers(random);
    light.position = random_point(random, region);
    light.direction = random_direction(random);
    light.range = random_between(random, 0.01, 2) * region->reach;
    light.half_angle += random_one_in(random, 2) ? random_between(random, 0, 0.7) : 0;
    light.cascades = 1 + (int)random_below(random, MAX_PASSES);
    light.lambda = random_between(random, 0, 1);
    return light;
}

bool cull_shadows(World *world, Random *random) {
    // Half the lights are one and the same, so that some passes do not change.
    random = random_one_in(random, 2) ? &(Random){0} : random;
    Request request;
    ShadowPlan *plan = &request.shadow;
    plan->light = random_light(random, &world->region);
    ShadowHistory *history = &world->histories[plan->light.kind];
    Query query = random_query(random, &world->region);
    Frustum camera;
    random_camera(random, &world->region, &camera);
    cull_shadow_plan(plan, &camera, history);
    Eyes passes = {.all.count = plan->count};
    for (int i = 0; i < plan->count; i++) {
        cull_frustum_from_camera(&passes.each[i], &plan->cameras[i]);
        passes.all.at[i] = &passes.each[i];
    }
    ShadowChanges changes;
    cull_request_shadow(&request, &world->scene.collection, &query, &passes.all);
    request.receivers = random_one_in(random, 2) ? &camera : NULL;
    uint64_t epoch = scene_end_epoch(&world->scene);
    if (!world_run(world, &request) ||
        !cull_shadow_commit(history, plan, &world->scene, &world->context, epoch, &changes)) {
        return false;
    }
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
