// A view's rules for one object: its distance, its size on screen and its level of detail.
#include "core/scene/object.h"
#include "core/scene/view.h"

// The policy, in the form that judging one object needs. Lengths and their factors are squared.
typedef struct {
    Vec3 eye;
    double max_distance, lod_scale;
    double kept_share;   // of a step's distance, down to which its level is held
    ViewHeight smallest; // the least diameter that is kept; one of its two terms is zero
    const Scene *scene;
    const Figure *figures;
    const SharedLadder *ladders;
    Sighting *sightings;
} Judge;

static double squared(double value) {
    return value * value;
}

bool cull_view_needs_eye(const View *view, const Scene *scene) {
    const Policy *policy = &view->policy;
    return sorts_by_distance(policy->query.sort) || isfinite(policy->query.max_distance) ||
           policy->min_screen_size > 0 || scene->ladders.user_count > 0;
}

FORCE_INLINE bool is_far(const Judge *judge, const SharedLadder *shared, double distance) {
    return !(distance <= smaller(shared->end_squared, judge->max_distance));
}

FORCE_INLINE bool is_small(const Judge *judge, const Figure *figure, double distance) {
    return figure->diameter_squared < judge->smallest.base + judge->smallest.slope * distance;
}

FORCE_INLINE double distance_to(const Judge *judge, Vec3 center) {
    Vec3 offset = vec3_sub(center, judge->eye);
    return vec3_dot(offset, offset);
}

static Reason verdict_on(const Judge *judge, uint32_t slot) {
    const Figure *figure = &judge->figures[slot];
    const SharedLadder *shared = &judge->ladders[figure->ladder];
    double distance = distance_to(judge, figure->center);
    if (isnan(distance)) {
        Aabb bounds = object_bounds(judge->scene, slot);
        distance = smaller(distance_to(judge, cull_aabb_center(&bounds, judge->eye)), 1e200);
    }
    Sighting *sighting = &judge->sightings[slot];
    sighting->next_level = 1;
    for (int level = 2; level <= shared->ladder.step_count + 1; level++) {
        double share = level <= sighting->level ? judge->kept_share : 1;
        sighting->next_level +=
            distance * judge->lod_scale >= shared->starts_squared[level] * share;
    }
    if (is_far(judge, shared, distance) || is_small(judge, figure, distance)) {
        Reason reason = is_far(judge, shared, distance) ? REASON_DISTANCE : REASON_SCREEN_SIZE;
        return scene_flag(judge->scene, slot, OBJECT_UNCULLED) ? REASON_VISIBLE : reason;
    }
    return REASON_VISIBLE;
}

// The usual verdict, which takes only a few comparisons to confirm: visible, at the same level.
FORCE_INLINE bool stays_as_it_was(const Judge *judge, uint32_t slot) {
    const Figure *figure = &judge->figures[slot];
    const SharedLadder *shared = &judge->ladders[figure->ladder];
    Sighting *sighting = &judge->sightings[slot];
    const double *starts = &shared->starts_squared[sighting->level];
    double distance = distance_to(judge, figure->center);
    double scaled = distance * judge->lod_scale;
    sighting->next_level = sighting->level;
    return scaled >= starts[0] * judge->kept_share && scaled < starts[1] &&
           !is_far(judge, shared, distance) && !is_small(judge, figure, distance);
}

// Returns how many are kept.
static size_t judge_list(const Judge *judge, const IdList list) {
    enum { FAR_AHEAD = 2 * LOOK_AHEAD }; // a turn of this loop is short
    const Judge local = *judge;          // which no store can alias
    size_t kept = 0;
    for (size_t i = 0; i < list.count; i++) {
        if (i + FAR_AHEAD < list.count) {
            PREFETCH(&local.figures[list.at[i + FAR_AHEAD]]);
            PREFETCH(&local.sightings[list.at[i + FAR_AHEAD]]);
        }
        uint32_t slot = list.at[i];
        if (stays_as_it_was(&local, slot) || verdict_on(judge, slot) == REASON_VISIBLE) {
            list.at[kept++] = slot;
        }
    }
    return kept;
}

bool cull_view_judge(View *view, Scene *scene, Vec3 eye) {
    Collection *collection = &scene->collection;
    if (!ARRAY_RESERVE(view->memory, &view->sightings, collection->births.count) ||
        !cull_ladders_reserve(&scene->ladders, collection->memory) ||
        !cull_scene_keep_figures(scene)) {
        return false;
    }
    cull_view_forget_removed(view, scene);
    const Policy *policy = &view->policy;
    ViewHeight height = cull_frustum_height(&view->frustums[0]);
    const Judge judge = {
        .eye = eye,
        .max_distance = squared(policy->query.max_distance),
        .lod_scale = squared(policy->lod_scale),
        .kept_share = squared(1 - policy->hysteresis),
        .smallest = {squared(height.base * policy->min_screen_size),
                     squared(height.slope * policy->min_screen_size)},
        .scene = scene,
        .figures = scene->figures.at,
        .ladders = scene->ladders.shared.at,
        .sightings = view->sightings.at,
    };
    collection->hits.lists[0].count = judge_list(&judge, collection->hits.lists[0]);
    for (size_t i = 0; i < collection->questions.count; i++) {
        Candidate *candidate = &collection->questions.at[i];
        Reason reason = verdict_on(&judge, candidate->slot);
        if (candidate->kept && reason != REASON_VISIBLE) {
            candidate_drop(candidate, UINT8_MAX, reason);
        }
    }
    return true;
}
