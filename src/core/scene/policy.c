// A view's rules for one object: its distance, its size on screen and its level of detail.
//
// All three depend on the distance alone, which changes by no more than the eye travels. So a
// verdict of "visible" stands until the eye has gone as far as the nearest threshold was, and most
// objects need no arithmetic at all.
#include "core/scene/object.h"
#include "core/scene/view.h"

typedef struct {
    const Scene *scene;
    Sighting *sightings;
    Terms terms;
    Look look;
} Judge;

static double squared(double value) {
    return value * value;
}

bool cull_view_needs_eye(const View *view, const Scene *scene) {
    const Policy *policy = &view->policy;
    return sorts_by_distance(policy->query.sort) || isfinite(policy->query.max_distance) ||
           policy->min_screen_size > 0 || scene->ladders.user_count > 0;
}

static double squared_distance(Vec3 a, Vec3 b) {
    Vec3 offset = vec3_sub(a, b);
    return vec3_dot(offset, offset);
}

static double travel_allowed(const Terms *terms, const Figure *figure, const SharedLadder *shared,
                             unsigned level, double distance) {
    double nearest = shared->starts_squared[level] * terms->kept_share / terms->lod_scale;
    double farthest = smaller(terms->max_distance, shared->end_squared);
    farthest = smaller(shared->starts_squared[level + 1] / terms->lod_scale, farthest);
    farthest = smaller((figure->diameter_squared - terms->smallest.base) / terms->smallest.slope,
                       farthest);
    double length = sqrt(distance);
    return smaller(sqrt(larger(farthest, 0)) - length, length - sqrt(larger(nearest, 0))) -
           length * 1e-9;
}

static Reason verdict_on(const Judge *judge, uint32_t slot) {
    const Scene *scene = judge->scene;
    const Terms *terms = &judge->terms;
    const Figure *figure = &scene->figures.at[slot];
    const SharedLadder *shared = &scene->ladders.shared.at[figure->ladder];
    double distance = squared_distance(figure->center, judge->look.eye);
    if (isnan(distance)) {
        Aabb bounds = object_bounds(scene, slot);
        distance = smaller(
            squared_distance(cull_aabb_center(&bounds, judge->look.eye), judge->look.eye), 1e200);
    }
    Sighting *sighting = &judge->sightings[slot];
    unsigned level = 1;
    for (int next = 2; next <= shared->ladder.step_count + 1; next++) {
        double share = next <= sighting->level ? terms->kept_share : 1;
        level += distance * terms->lod_scale >= shared->starts_squared[next] * share;
    }
    sighting->next_level = (uint8_t)level;
    sighting->due = 0;
    sighting->key = scene->keys.at[slot];

    bool is_far = distance > smaller(terms->max_distance, shared->end_squared);
    if (is_far ||
        figure->diameter_squared < terms->smallest.base + terms->smallest.slope * distance) {
        Reason reason = is_far ? REASON_DISTANCE : REASON_SCREEN_SIZE;
        return scene_flag(scene, slot, OBJECT_UNCULLED) ? REASON_VISIBLE : reason;
    }
    if (level == sighting->level) { // it has stayed for a frame, so it may well stay for more
        double allowed = travel_allowed(&judge->look.terms, figure, shared, level, distance);
        sighting->due = padded_down(clamped(judge->look.travel + allowed, 0, MAX_COORDINATE));
    }
    return REASON_VISIBLE;
}

// Lists the places of those whose verdict no longer stands. `previous` is the number of the view's
// last look, or 0 if its verdicts are void.
static size_t find_open(const Judge *judge, const IdList list, uint64_t previous, uint32_t *open) {
    const Sighting *sightings = judge->sightings;
    const uint8_t *refigured = judge->scene->refigured.at;
    const uint64_t looks_since = judge->look.number - previous;
    const float travel = previous ? padded_up(judge->look.travel) : INFINITY;
    size_t count = 0;
    for (size_t i = 0; i < list.count; i++) {
        PREFETCH(&sightings[id_ahead(list, i)]);
        uint32_t slot = list.at[i];
        bool stands =
            travel < sightings[slot].due && (uint8_t)(refigured[slot] - previous) >= looks_since;
        if (!USUALLY(stands)) {
            PREFETCH(&judge->scene->figures.at[slot]);
            PREFETCH(&judge->scene->keys.at[slot]);
            open[count++] = (uint32_t)i;
        }
    }
    return count;
}

// Takes out the ids at some ascending places.
static void close_gaps(IdList *list, const uint32_t *places, size_t count) {
    for (size_t gap = 0; gap < count; gap++) {
        size_t first = places[gap] + 1;
        size_t end = gap + 1 < count ? places[gap + 1] : list->count;
        memmove(list->at + first - (gap + 1), list->at + first, (end - first) * sizeof *list->at);
    }
    list->count -= count;
}

// `places` is working space, as long as the list.
static void judge_list(const Judge *judge, IdList *list, uint64_t previous, uint32_t *places) {
    size_t open_count = find_open(judge, *list, previous, places);
    size_t dropped = 0;
    for (size_t i = 0; i < open_count; i++) {
        if (verdict_on(judge, list->at[places[i]]) != REASON_VISIBLE) {
            places[dropped++] = places[i];
        }
    }
    close_gaps(list, places, dropped);
}

static Terms terms_of(const Policy *policy, const Frustum *camera) {
    ViewHeight height = cull_frustum_height(camera);
    return (Terms){squared(policy->query.max_distance),
                   squared(policy->lod_scale),
                   squared(1 - policy->hysteresis),
                   {squared(height.base * policy->min_screen_size),
                    squared(height.slope * policy->min_screen_size)}};
}

// Moves the look on. Returns whether the verdicts of the last one can still stand.
static bool look_again(Look *look, const Terms *terms, Vec3 eye) {
    const double longest_travel = 1e6; // past which a float32 `due` is too coarse to be of use
    const Terms *held = &look->terms;
    look->travel += vec3_distance(eye, look->eye);
    look->eye = eye;
    if (terms->max_distance == held->max_distance && terms->lod_scale == held->lod_scale &&
        terms->kept_share == held->kept_share && terms->smallest.base <= held->smallest.base &&
        terms->smallest.slope <= held->smallest.slope && look->travel < longest_travel) {
        return true;
    }
    look->travel = 0;
    look->terms = *terms;
    look->terms.smallest =
        (ViewHeight){terms->smallest.base * 1.001, terms->smallest.slope * 1.001};
    return false;
}

bool cull_view_judge(View *view, Scene *scene, const Frustum *camera, Vec3 eye) {
    Collection *collection = &scene->collection;
    if (!ARRAY_RESERVE(view->memory, &view->sightings, collection->births.count) ||
        !ARRAY_RESERVE(view->memory, &view->open, collection->hits.lists[0].count) ||
        !cull_ladders_reserve(&scene->ladders, collection->memory) ||
        !cull_scene_keep_figures(scene)) {
        return false;
    }
    cull_view_forget_removed(view, scene);
    Terms terms = terms_of(&view->policy, camera);
    bool can_stand =
        look_again(&view->look, &terms, eye) && view->committed_look == view->look.number;
    uint64_t previous = can_stand ? view->look.number : 0;
    view->look.number = ++scene->looks;

    const Judge judge = {scene, view->sightings.at, terms, view->look};
    judge_list(&judge, &collection->hits.lists[0], previous, view->open.at);
    for (size_t i = 0; i < collection->questions.count; i++) {
        Candidate *candidate = &collection->questions.at[i];
        Reason reason = verdict_on(&judge, candidate->slot);
        if (candidate->kept && reason != REASON_VISIBLE) {
            candidate_drop(candidate, UINT8_MAX, reason);
        }
    }
    return true;
}
