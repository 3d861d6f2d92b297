// What the stages share. Each is one rule, in one file: it takes the context's lists and leaves
// shorter or reordered ones. pipeline.c puts them in order.
#pragma once

#include "core/pipeline/pipeline.h"
#include "core/store/object.h"

typedef struct {
    const Request *request;
    const Scene *scene; // the source, or NULL if that is no scene
    Context *context;
    const Search *search; // the walk's
} Run;

// Why an object of a list must go, or REASON_VISIBLE.
typedef Reason Rule(const Run *run, int list, uint32_t slot);

// It has either a rule, which is put to each object, or work of its own on a whole list.
typedef struct {
    bool (*is_needed)(const Run *run);
    Rule *rule;
    bool (*apply)(const Run *run, int list); // false when out of memory
    bool works_on_keys;
} Stage;

extern const Stage CULL_MASKS_STAGE, CULL_EXACT_STAGE, CULL_LIMITS_STAGE, CULL_CASTER_SIZE_STAGE,
    CULL_RECEIVERS_STAGE, CULL_UNCULLED_STAGE, CULL_EARLY_OCCLUDERS_STAGE,
    CULL_LATE_OCCLUDERS_STAGE, CULL_OCCLUSION_STAGE, CULL_BUDGET_STAGE, CULL_SORT_STAGE;

// A step in shortening a list in place: takes how many entries it has kept, and returns that anew.
static inline size_t settle_entry(Context *context, int list, size_t place, size_t kept,
                                  Reason reason) {
    context->hits.lists[list].at[kept] = context->hits.lists[list].at[place];
    if (context->has_details) {
        context->details[list].at[kept] = context->details[list].at[place];
    }
    context->reason = reason == REASON_VISIBLE ? context->reason : reason;
    return kept + (reason == REASON_VISIBLE);
}

void cull_apply_rule(const Run *run, Rule *rule, int list);

// Sets the marks of a list's slots, which must be within the marks' capacity.
static inline void mark_slots(Context *context, IdList slots, uint32_t mark) {
    for (size_t i = 0; i < slots.count; i++) {
        context->marks.at[slots.at[i]] = mark;
    }
}

// A light's passes are seen from the light, or along a sun's direction.
static inline Viewpoint viewpoint_of_list(const Request *request, int list) {
    if (request->kind != REQUEST_SHADOW) {
        return request->viewpoint;
    }
    const Camera *pass = &request->shadow.cameras[list];
    double width = pass->lens.right - pass->lens.left;
    if (request->shadow.light.kind == LIGHT_DIRECTIONAL) {
        return (Viewpoint){MEASURE_DEPTH, pass->pose.position, pass->pose.forward, {width, 0}};
    }
    return (Viewpoint){MEASURE_CENTER, pass->pose.position, pass->pose.forward, {0, width}};
}

// The items with `cull = false` or `is_visible` that a cull must consider.
static inline IdList overrides_of(const Run *run) {
    const Request *request = run->request;
    if (!run->scene) {
        return (IdList){0};
    }
    if (request->only == NO_ID) {
        return run->scene->overrides;
    }
    return (IdList){(uint32_t *)&request->only,
                    scene_flag(run->scene, request->only, OBJECT_OVERRIDES), 1};
}

// walk.c

void cull_plan_search(const Request *request, Search *search);
bool cull_walk(const Run *run);
bool cull_append(const Run *run, int list, uint32_t slot);

// The frustums in which the walk would find the object.
unsigned cull_frustums_found(const Run *run, uint32_t slot);

// Those of a list's frustums. Only a camera with several needs to look.
static inline unsigned frustums_holding(const Run *run, int list, uint32_t slot) {
    unsigned among = frustums_of_list(run->request, list);
    return among & (among - 1) ? cull_frustums_found(run, slot) : among;
}

// masks.c

// What the first rule says by `visible`, `layers` and `group` alone.
Reason cull_query_masks(const Scene *scene, const Query *query, uint32_t slot);

// The first rule, whole, for an object of a scene.
Rule cull_masks_rule;

// proxies.c

// The part of the first rule that chooses between groups and their proxies.
Reason cull_proxy_rule(const Run *run, uint32_t slot);

// exact.c

// Of the frustums whose bit is set in `among`, those in which the exact test finds the object.
unsigned cull_frustums_exact(const Run *run, uint32_t slot, unsigned among);

// limits.c

// The detail of an object to which the limits do not apply.
Detail cull_detail_of(const Run *run, uint32_t slot);

// Whether the limits keep one object.
bool cull_is_within_limits(const Run *run, uint32_t slot);

// sort.c

// Lower comes first. `detail` may be NULL.
uint64_t cull_rank_of(const Run *run, const Viewpoint *from, uint32_t slot, const Detail *detail);

// callbacks.c

// Adds the lists' objects to the candidates, unless there is nothing to ask.
bool cull_gather_questions(const Run *run, Questions *questions);
bool cull_copy_frustums(Request *request, Questions *questions);

// Refills the lists with the candidates that are kept and have not been removed.
bool cull_take_answers(const Run *run, const Questions *questions);
