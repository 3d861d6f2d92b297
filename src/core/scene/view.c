#include "core/scene/view.h"

#include "core/scene/object.h"

enum { LOOK_AHEAD = 16 };

void cull_view_free(View *view) {
    ARRAY_FREE(view->memory, &view->sightings);
    ARRAY_FREE(view->memory, &view->visible);
    ARRAY_FREE(view->memory, &view->levels);
    ARRAY_FREE(view->memory, &view->members);
    ARRAY_FREE(view->memory, &view->entering);
}

bool cull_view_needs_eye(const View *view, const Scene *scene) {
    const Policy *policy = &view->policy;
    return sorts_by_distance(policy->query.sort) || isfinite(policy->query.max_distance) ||
           policy->min_screen_size > 0 || scene->ladders.user_count > 0;
}

void cull_view_aim(View *view, const Frustums *camera) {
    view->frustum_count = camera->count;
    for (int i = 0; i < camera->count; i++) {
        view->frustums[i] = *camera->at[i];
    }
}

Frustums cull_view_camera(const View *view) {
    Frustums camera = {.count = view->frustum_count};
    for (int i = 0; i < camera.count; i++) {
        camera.at[i] = &view->frustums[i];
    }
    return camera;
}

// The policy, in the form that judging one object needs.
typedef struct {
    Vec3 eye;
    double max_distance, lod_scale;
    double kept_share;   // of a step's distance, down to which its level is held
    ViewHeight smallest; // the least diameter that is kept
    const SharedLadder *ladders;
} Limits;

typedef struct {
    double distance, diameter_squared;
} Appearance;

static Appearance appearance_of_shape(const Scene *scene, uint32_t slot, Vec3 eye) {
    PlacedShape shape = cull_object_shape(scene, slot);
    Aabb bounds = cull_shape_bounds(&shape);
    double radius = vec3_length(cull_aabb_half_extents(&bounds));
    if (shape.local.is_sphere) {
        radius =
            cull_sphere_transformed(&shape.local.sphere, &shape.transform).radius + shape.margin;
    }
    return (Appearance){vec3_distance(cull_aabb_center(&bounds, eye), eye), 4 * radius * radius};
}

FORCE_INLINE Appearance appearance_of(const Scene *scene, uint32_t slot, Vec3 eye) {
    const Object *object = &scene->objects.at[slot];
    Vec3 low = vec3_from_floats(object->local.min);
    Vec3 size = vec3_sub(vec3_from_floats(object->local.max), low);
    double diameter_squared = vec3_dot(size, size);
    if (!is_plain_box(object) || !(diameter_squared <= DBL_MAX)) {
        return appearance_of_shape(scene, slot, eye);
    }
    Vec3 center = vec3_add(vec3_along(low, size, 0.5), object->translation);
    return (Appearance){vec3_distance(center, eye), diameter_squared};
}

FORCE_INLINE unsigned next_level(const Limits *limits, const Ladder *ladder, double distance,
                                 unsigned held) {
    unsigned level = 0;
    for (unsigned step = 0; step < (unsigned)ladder->step_count; step++) {
        level += distance >= ladder->steps[step] * (step < held ? limits->kept_share : 1);
    }
    return level;
}

FORCE_INLINE Reason judge(View *view, const Scene *scene, const Limits *limits, uint32_t slot) {
    const Ladder *ladder = &limits->ladders[scene->objects.at[slot].ladder].ladder;
    Appearance seen = appearance_of(scene, slot, limits->eye);
    Sighting *sighting = &view->sightings.at[slot];
    bool continues =
        (sighting->birth == scene->collection.births.at[slot]) & (sighting->frame == view->frame);
    sighting->next_level = (uint8_t)next_level(limits, ladder, seen.distance * limits->lod_scale,
                                               sighting->level * (unsigned)continues);

    double smallest = limits->smallest.base + limits->smallest.slope * seen.distance;
    if (seen.distance > smaller(limits->max_distance, ladder->max_distance)) {
        return REASON_DISTANCE;
    }
    return seen.diameter_squared < smallest * smallest ? REASON_SCREEN_SIZE : REASON_VISIBLE;
}

static void judge_list(View *view, const Scene *scene, Limits limits, IdList *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (i + LOOK_AHEAD < list->count) {
            uint32_t ahead = list->at[i + LOOK_AHEAD];
            PREFETCH(&scene->objects.at[ahead]);
            PREFETCH(&view->sightings.at[ahead]);
            PREFETCH(&scene->collection.births.at[ahead]);
        }
        uint32_t slot = list->at[i];
        list->at[kept] = slot;
        kept += judge(view, scene, &limits, slot) == REASON_VISIBLE || scene_flag(scene, slot, OBJECT_UNCULLED);
    }
    list->count = kept;
}

static void judge_question(View *view, const Scene *scene, const Limits *limits,
                           Candidate *candidate) {
    Reason reason = judge(view, scene, limits, candidate->slot);
    if (candidate->kept && reason != REASON_VISIBLE &&
        !scene_flag(scene, candidate->slot, OBJECT_UNCULLED)) {
        candidate_drop(candidate, UINT8_MAX, reason);
    }
}

bool cull_view_judge(View *view, Scene *scene, Vec3 eye) {
    static const SharedLadder no_ladder = {.ladder.max_distance = INFINITY};
    Collection *collection = &scene->collection;
    if (!ARRAY_RESERVE(view->memory, &view->sightings, collection->births.count)) {
        return false;
    }
    const Policy *policy = &view->policy;
    ViewHeight height = cull_frustum_height(&view->frustums[0]);
    const Limits limits = {
        .eye = eye,
        .max_distance = policy->query.max_distance,
        .lod_scale = policy->lod_scale,
        .kept_share = 1 - policy->hysteresis,
        .smallest = {height.base * policy->min_screen_size, height.slope * policy->min_screen_size},
        .ladders = scene->ladders.user_count ? scene->ladders.shared.at : &no_ladder,
    };
    judge_list(view, scene, limits, &collection->hits.lists[0]);
    for (size_t i = 0; i < collection->questions.count; i++) {
        judge_question(view, scene, &limits, &collection->questions.at[i]);
    }
    return true;
}

bool cull_view_commit(View *view, const Scene *scene, bool wants_events) {
    const IdList *list = &scene->collection.hits.lists[0];
    size_t most_entering = wants_events ? list->count : 0;
    if (!ARRAY_RESERVE(view->memory, &view->visible, list->count) ||
        !ARRAY_RESERVE(view->memory, &view->levels, list->count) ||
        !ARRAY_RESERVE(view->memory, &view->entering, most_entering) ||
        !ARRAY_RESERVE(view->memory, &view->members, most_entering)) {
        return false;
    }
    uint32_t frame = ++view->frame;
    size_t entering = 0;
    for (size_t i = 0; i < list->count; i++) {
        uint32_t slot = list->at[i];
        uint32_t birth = scene->collection.births.at[slot];
        Sighting *sighting = &view->sightings.at[slot];
        bool announced = sighting->announced && sighting->birth == birth;
        *sighting = (Sighting){birth, frame, sighting->next_level, sighting->next_level, announced};
        view->visible.at[i] = slot;
        view->levels.at[i] = sighting->level;
        if (wants_events && !announced) {
            view->entering.at[entering++] = slot;
        }
    }
    view->visible.count = list->count;
    view->entering.count = entering;
    view->next_entering = 0;
    view->next_member = wants_events ? 0 : view->members.count;
    return true;
}

void cull_view_prune(View *view, const Scene *scene) {
    IdList *visible = &view->visible;
    size_t kept = 0;
    for (size_t i = 0; i < visible->count; i++) {
        uint32_t slot = visible->at[i];
        visible->at[kept] = slot;
        view->levels.at[kept] = view->levels.at[i];
        kept += collection_still_has(&scene->collection, slot, view->sightings.at[slot].birth);
    }
    visible->count = kept;
}
