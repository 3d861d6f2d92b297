// A view's rules for one object: its distance, its size on screen and its level of detail.
#include "core/scene/object.h"
#include "core/scene/view.h"

// The policy, in the form that judging one object needs.
typedef struct {
    Vec3 eye;
    double max_distance, lod_scale;
    double kept_share;   // of a step's distance, down to which its level is held
    ViewHeight smallest; // the least diameter that is kept
    const Scene *scene;
    const Object *objects;
    const SharedLadder *ladders;
    Sighting *sightings;
} Judge;

typedef struct {
    double distance, diameter_squared;
} Appearance;

bool cull_view_needs_eye(const View *view, const Scene *scene) {
    const Policy *policy = &view->policy;
    return sorts_by_distance(policy->query.sort) || isfinite(policy->query.max_distance) ||
           policy->min_screen_size > 0 || scene->ladders.user_count > 0;
}

static Appearance appearance_of_shape(const Scene *scene, uint32_t slot, const Vec3 *eye) {
    PlacedShape shape = cull_object_shape(scene, slot);
    Aabb bounds = cull_shape_bounds(&shape);
    double radius = vec3_length(cull_aabb_half_extents(&bounds));
    if (shape.local.is_sphere) {
        radius =
            cull_sphere_transformed(&shape.local.sphere, &shape.transform).radius + shape.margin;
    }
    double distance = vec3_distance(cull_aabb_center(&bounds, *eye), *eye);
    return (Appearance){smaller(distance, DBL_MAX), 4 * radius * radius};
}

FORCE_INLINE Appearance appearance_of(const Judge *judge, uint32_t slot) {
    const Object *object = &judge->objects[slot];
    Vec3 low = vec3_from_floats(object->local.min);
    Vec3 size = vec3_sub(vec3_from_floats(object->local.max), low);
    double diameter_squared = vec3_dot(size, size);
    if (!is_plain_box(object) || !(diameter_squared <= DBL_MAX)) {
        Vec3 eye = judge->eye;
        return appearance_of_shape(judge->scene, slot, &eye);
    }
    Vec3 center = vec3_add(vec3_along(low, size, 0.5), object->translation);
    return (Appearance){vec3_distance(center, judge->eye), diameter_squared};
}

// `held` is the level that it had, or 0. Most objects keep theirs, which two comparisons show.
FORCE_INLINE unsigned next_level(const SharedLadder *shared, double distance, unsigned held,
                                 double kept_share) {
    if (distance >= shared->starts[held] * kept_share && distance < shared->starts[held + 1]) {
        return held;
    }
    unsigned level = 1;
    for (unsigned next = 2; next <= (unsigned)shared->ladder.step_count + 1; next++) {
        level += distance >= shared->starts[next] * (next <= held ? kept_share : 1);
    }
    return level;
}

FORCE_INLINE Reason verdict_on(const Judge *judge, uint32_t slot) {
    const Object *object = &judge->objects[slot];
    const SharedLadder *shared = &judge->ladders[object->ladder];
    Appearance seen = appearance_of(judge, slot);
    Sighting *sighting = &judge->sightings[slot];
    sighting->next_level = (uint8_t)next_level(shared, seen.distance * judge->lod_scale,
                                               sighting->level, judge->kept_share);

    double smallest = judge->smallest.base + judge->smallest.slope * seen.distance;
    bool is_far = seen.distance > smaller(judge->max_distance, shared->ladder.max_distance);
    if ((is_far || seen.diameter_squared < smallest * smallest) &&
        !(object->flags & OBJECT_UNCULLED)) {
        return is_far ? REASON_DISTANCE : REASON_SCREEN_SIZE;
    }
    return REASON_VISIBLE;
}

// Returns how many are kept.
static size_t judge_list(const Judge judge, const IdList list) {
    size_t kept = 0;
    for (size_t i = 0; i < list.count; i++) {
        if (i + LOOK_AHEAD < list.count) {
            PREFETCH(&judge.objects[list.at[i + LOOK_AHEAD]]);
            PREFETCH(&judge.sightings[list.at[i + LOOK_AHEAD]]);
        }
        uint32_t slot = list.at[i];
        if (verdict_on(&judge, slot) == REASON_VISIBLE) {
            list.at[kept++] = slot;
        }
    }
    return kept;
}

bool cull_view_judge(View *view, Scene *scene, Vec3 eye) {
    Collection *collection = &scene->collection;
    if (!ARRAY_RESERVE(view->memory, &view->sightings, collection->births.count) ||
        !cull_ladders_reserve(&scene->ladders, collection->memory)) {
        return false;
    }
    cull_view_forget_removed(view, scene);
    const Policy *policy = &view->policy;
    ViewHeight height = cull_frustum_height(&view->frustums[0]);
    const Judge judge = {
        .eye = eye,
        .max_distance = policy->query.max_distance,
        .lod_scale = policy->lod_scale,
        .kept_share = 1 - policy->hysteresis,
        .smallest = {height.base * policy->min_screen_size, height.slope * policy->min_screen_size},
        .scene = scene,
        .objects = scene->objects.at,
        .ladders = scene->ladders.shared.at,
        .sightings = view->sightings.at,
    };
    collection->hits.lists[0].count = judge_list(judge, collection->hits.lists[0]);
    for (size_t i = 0; i < collection->questions.count; i++) {
        Candidate *candidate = &collection->questions.at[i];
        Reason reason = verdict_on(&judge, candidate->slot);
        if (candidate->kept && reason != REASON_VISIBLE) {
            candidate_drop(candidate, UINT8_MAX, reason);
        }
    }
    return true;
}
