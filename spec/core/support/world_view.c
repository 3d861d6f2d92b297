// The operations on a world's view.
#include "core/audit/audit.h"
#include "support/check.h"
#include "support/world.h"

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

static void set_random_options(World *world, Random *random, Eyes *eyes) {
    Query *query = &world->view.query;
    *query = random_query(random, world);
    query->resolution =
        random_one_in(random, 2) ? MIN_RESOLUTION + (int)random_below(random, 30) : 0;
    query->max_triangles =
        random_one_in(random, 4) ? random_below(random, 200) : DEFAULT_MAX_TRIANGLES;
    bool needs_lens = query->resolution || world->scene.collection.lod_table.size_user_count;
    (needs_lens ? random_cameras : random_eyes)(random, &world->region, eyes);
    vary_for_camera(random, eyes, query);
    query->max_distance = random_one_in(random, 3) ? world->region.reach : INFINITY;
    query->min_screen_size = eyes->each[0].is_camera && random_one_in(random, 3) ? 0.01 : 0;
    query->hysteresis = random_between(random, 0, 0.5);
    query->limit_hysteresis = random_one_in(random, 2) ? query->hysteresis : 0;
    query->distance_scale = random_one_in(random, 4) ? random_below(random, 4) / 2.0 : 1;
    query->lod_scale = random_one_in(random, 4) ? random_below(random, 4) / 2.0 : 1;
}

// The callbacks are decided by the number of the cull, so that an explanation has the same.
static bool make_request(World *world, const Frustums *camera, uint64_t cull, Request *request) {
    if (!cull_view_request(&world->view, &world->scene, camera, request)) {
        return false;
    }
    request->has_filter = cull % 5 == 0;
    request->has_policy = cull % 7 == 0;
    return true;
}

bool cull_view(World *world, Random *random) {
    View *view = &world->view;
    Eyes eyes;
    set_random_options(world, random, &eyes);
    Request request;
    if (!ARRAY_RESERVE(&world->memory, &world->entered,
                       world->scene.collection.generations.count) ||
        !make_request(world, &eyes.all, view->culls + 1, &request) || !world_run(world, &request) ||
        !cull_view_commit(view, &request, &world->context)) {
        return false;
    }
    digest_levels(&world->answer, view);
    if (!random_one_in(random, 8)) {
        replay_events(world);
    }
    world->view_is_current = true;
    return true;
}

static bool explain(World *world, uint32_t slot, Reason *reason) {
    View *view = &world->view;
    Request request;
    view->query = view->latest.query; // a cull that failed has left its own
    return make_request(world, &view->latest.camera, view->culls, &request) &&
           world_explain(world, &request, 0, slot, reason);
}

// An explanation may follow any edit. Straight after the cull, it agrees with the result.
bool explain_in_view(World *world, Random *random) {
    uint32_t slot = random_slot(random, &world->scene.collection);
    Reason reason = REASON_VISIBLE;
    if (slot == NO_ID || !world->view.culls) {
        return true;
    }
    if (!explain(world, slot, &reason)) {
        return false;
    }
    CHECK(!world->view_is_current ||
          lists(&world->view.latest.slots, slot) == (reason == REASON_VISIBLE));
    digest_add(&world->answer, reason);
    return true;
}

static bool has_lenses(const View *view) {
    bool has = view->culls > 0;
    for (int i = 0; i < view->latest.camera.count; i++) {
        has &= view->frustums[i].is_camera;
    }
    return has;
}

// The edits here give items any occluder at all, and the audit rightly finds fault with one that
// sticks out of what is drawn.
static bool has_drawn_false_occluder(const World *world) {
    const Scene *scene = &world->scene;
    const IdList drawn = world->view.latest.occlusion.drawn;
    bool has = false;
    for (size_t i = 0; i < drawn.count; i++) {
        const uint32_t slot = drawn.at[i];
        if (cull_object_occluder_kind(scene, slot) == OCCLUDER_GIVEN) {
            const PlacedShape bounds = cull_object_shape(scene, slot);
            has |= scene_flag(scene, slot, OBJECT_MESH | OBJECT_FOLLOWS) ||
                   !cull_occluder_fits(&scene->occluders.at[slot].shape, &bounds);
        }
    }
    return has;
}

// Nothing that shows is outside the frustum or hidden.
bool audit_view(World *world, Random *random) {
    View *view = &world->view;
    if (!has_lenses(view)) {
        return true;
    }
    int height = MIN_RESOLUTION + (int)random_below(random, 24); // whatever the depth buffer's is
    AuditPlan plan = {view->latest.camera, filter_of(&view->latest.query), height,
                      (AuditDetail)random_below(random, DETAIL_PIXELS + 1)};
    Sight sight = {.picture.memory = &world->memory};
    bool is_done = cull_audit(view, &world->scene, &plan, &sight);
    for (size_t i = 0; is_done && i < sight.findings.count; i++) {
        const Finding *finding = &sight.findings.at[i];
        digest_add(&world->answer, set_term(finding->pixels, finding->standing));
        if (finding->standing == STANDING_DROPPED && world->view_is_current) {
            Reason reason = REASON_VISIBLE;
            is_done = explain(world, finding->slot, &reason);
            CHECK(!is_done || (reason != REASON_VISIBLE && reason != REASON_FRUSTUM &&
                               (reason != REASON_OCCLUDED || has_drawn_false_occluder(world))));
        }
    }
    cull_sight_free(&sight);
    return is_done;
}

static bool read_depths(World *world, const DepthBuffer *buffer) {
    size_t count = (size_t)buffer->width * (size_t)buffer->height;
    ARRAY(float) depths = {0};
    if (!ARRAY_RESERVE(&world->memory, &depths, count)) {
        return false;
    }
    cull_depth_read(buffer, buffer->width, buffer->height, depths.at);
    for (size_t i = 0; i < count; i++) {
        CHECK(!isnan(depths.at[i]));
        digest_add(&world->answer, rank_of_number(depths.at[i]));
    }
    ARRAY_FREE(&world->memory, &depths);
    return true;
}

bool ask_view(World *world, Random *random) {
    const View *view = &world->view;
    for (int i = 0; view->culls && i < 8; i++) {
        Light light = random_light(random, &world->region);
        Shape shape = {.box = random_box(random, &world->region)};
        if (random_one_in(random, 2)) {
            shape = (Shape){.is_sphere = true, .sphere = {light.position, light.range / 20}};
        }
        digest_add(&world->answer, cull_view_sees(view, &shape));
        digest_add(&world->answer,
                   light.kind == LIGHT_DIRECTIONAL || cull_view_sees_light(view, &light));
    }
    const Occlusion *occlusion = &view->latest.occlusion;
    return occlusion->buffers.count == 0 || read_depths(world, occlusion->buffers.at);
}

View *random_culled_view(Random *random, World *world) {
    return random_one_in(random, 2) && world->view.culls ? &world->view : NULL;
}
