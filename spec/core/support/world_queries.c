// The operations that ask something of a world's scene.
#include "support/check.h"
#include "support/world.h"

static Query random_query(Random *random, const Region *region) {
    Query query = QUERY_DEFAULTS;
    query.layers = random_layers(random);
    query.exact = random_one_in(random, 4);
    query.sort = random_one_in(random, 2) ? SORT_NONE : (Sort)random_below(random, SORT_NONE);
    query.eye = random_point(random, region);
    return query;
}

// Stands in for `is_visible`, which keeps, drops or passes on an item by its slot.
static bool answer_questions(World *world, int list_count) {
    Collection *collection = &world->scene.collection;
    Candidates *candidates = &world->candidates;
    if (collection->questions.count == 0) {
        return true;
    }
    if (!cull_collection_suspend(collection, list_count, candidates, &world->memory)) {
        return false;
    }
    for (size_t i = 0; i < candidates->count; i++) {
        Candidate *candidate = &candidates->at[i];
        if (candidate->slot % 3 == 0) {
            candidate->kept |= candidate->ask;
        } else if (candidate->slot % 3 == 1) {
            candidate_drop(candidate, candidate->ask, REASON_CALLBACK);
        }
    }
    return cull_collection_resume(collection, list_count, candidates);
}

static bool finish(World *world, const Query *query) {
    IdList *list = &world->scene.collection.hits.lists[0];
    if (!answer_questions(world, 1) ||
        !cull_scene_sort(&world->scene, list, query->sort, query->eye, NULL)) {
        return false;
    }
    digest_set(&world->answer, list);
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

// What `explain` would say of an item is what the walk says.
static bool spot_check(Scene *scene, Random *random, const Selection *selection) {
    const Collection *collection = &scene->collection;
    uint32_t slot = random_slot(random, collection);
    if (slot == NO_ID) {
        return true;
    }
    if (!cull_scene_select_one(scene, selection, slot)) {
        return false;
    }
    Candidate verdict = collection->questions.at[0];
    if (!cull_scene_select(scene, selection)) {
        return false;
    }
    CHECK(lists(&collection->hits.lists[0], slot) == (verdict.kept && !verdict.ask));
    return true;
}

bool cull_camera(World *world, Random *random) {
    Scene *scene = &world->scene;
    Query query = random_query(random, &world->region);
    Eyes eyes;
    random_eyes(random, &world->region, &eyes);
    Selection selection;
    cull_selection_for_camera(&selection, &eyes.all, &query);
    if (!spot_check(scene, random, &selection)) {
        return false;
    }
    selection.search.wants_keys =
        query.sort == SORT_NONE && cull_selection_can_list_keys(scene, &selection);
    if (!cull_scene_select(scene, &selection) || !finish(world, &query)) {
        return false;
    }
    cull_scene_mark_seen(scene, &scene->collection.hits.lists[0]);
    return true;
}

bool query_region(World *world, Random *random) {
    Query query = random_query(random, &world->region);
    Sphere sphere = {query.eye, random_between(random, 0, world->region.reach)};
    Selection selection;
    Search *search = cull_selection_for_region(&selection, &query);
    selection.sphere = random_one_in(random, 2) ? &sphere : NULL;
    Aabb box = selection.sphere ? sphere_bounds(&sphere) : random_box(random, &world->region);
    cull_search_add_box(search, &box);
    return cull_scene_select(&world->scene, &selection) && finish(world, &query);
}

bool cast_ray(World *world, Random *random) {
    Collection *collection = &world->scene.collection;
    Query query = random_query(random, &world->region);
    Ray ray = random_ray(random, &world->region);
    double length = random_one_in(random, 2) ? world->region.reach : INFINITY;
    Selection selection;
    cull_search_add_ray(cull_selection_for_region(&selection, &query), &ray, length);
    if (!cull_scene_select(&world->scene, &selection) ||
        !cull_sort_along_ray(collection, &collection->hits.lists[0], &ray, length)) {
        return false;
    }
    digest_list(&world->answer, &collection->hits.lists[0]);
    return true;
}

// Replaying the events must give the visible set, and none of them may be needless.
static void replay_events(World *world) {
    View *view = &world->view;
    const uint32_t *births = world->scene.collection.births.at;
    uint32_t *entered = world->entered.at;
    for (Event event; (event = cull_view_peek_event(view, &world->scene)).kind != EVENT_NONE;) {
        cull_view_take_event(view, &event);
        uint32_t slot = event.member.slot;
        CHECK((entered[slot] == 0) == (event.kind == EVENT_ENTER));
        CHECK(!lists(&view->visible, slot) || entered[slot] != births[slot]);
        entered[slot] = event.kind == EVENT_ENTER ? births[slot] : 0;
    }
    size_t members = 0;
    for (size_t slot = 0; slot < world->entered.capacity; slot++) {
        members += entered[slot] != 0;
    }
    CHECK(members == view->visible.count);
    for (size_t i = 0; i < view->visible.count; i++) {
        CHECK(entered[view->visible.at[i]] == births[view->visible.at[i]]);
    }
}

static void digest_levels(Digest *digest, const View *view) {
    uint64_t sum = 0;
    for (size_t i = 0; i < view->visible.count; i++) {
        sum += set_term(view->visible.at[i], view->levels.at[i]);
    }
    digest_add(digest, sum);
}

bool cull_view(World *world, Random *random) {
    View *view = &world->view;
    Scene *scene = &world->scene;
    Eyes eyes;
    random_eyes(random, &world->region, &eyes);
    Policy *policy = &view->policy;
    policy->query = random_query(random, &world->region);
    policy->query.max_distance = random_one_in(random, 2) ? world->region.reach : INFINITY;
    policy->min_screen_size = eyes.each[0].is_camera && random_one_in(random, 3) ? 0.01 : 0;
    policy->hysteresis = random_between(random, 0, 0.5);
    bool wants_events = !random_one_in(random, 8);
    Selection selection;
    cull_selection_for_camera(&selection, &eyes.all, &policy->query);
    cull_aim_at(&view->pending, &eyes.all);
    if (!ARRAY_RESERVE(&world->memory, &world->entered, scene->collection.births.count) ||
        !cull_scene_select(scene, &selection) ||
        !cull_view_judge(view, scene, eyes.each, policy->query.eye) ||
        !finish(world, &policy->query) || !cull_view_commit(view, scene, view->look.number)) {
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
    ShadowPlan plan = {.light = random_light(random, &world->region)};
    ShadowHistory *history = &world->histories[plan.light.kind];
    Query query = random_query(random, &world->region);
    ShadowOptions options = {query.exact, random_one_in(random, 2), query.sort};
    Frustum camera;
    random_camera(random, &world->region, &camera);
    cull_shadow_plan(&plan, &camera, history);
    Eyes passes = {.all.count = plan.count};
    for (int i = 0; i < plan.count; i++) {
        cull_frustum_from_camera(&passes.each[i], &plan.cameras[i]);
        passes.all.at[i] = &passes.each[i];
    }
    ShadowChanges changes;
    if (!cull_shadow_select(&world->scene, &plan, &passes.all, &camera, &options) ||
        !answer_questions(world, plan.count) ||
        !cull_shadow_commit(&world->scene, &plan, options.sort, history, &changes)) {
        return false;
    }
    digest_add(&world->answer, set_term(changes.poses << 8 | changes.lenses, changes.casters));
    for (int i = 0; i < plan.count; i++) {
        digest_set(&world->answer, &history->casters[i]);
    }
    return true;
}

bool begin_frame(World *world, Random *random) {
    (void)random;
    return cull_scene_begin_frame(&world->scene);
}
