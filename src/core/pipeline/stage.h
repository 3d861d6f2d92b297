// What the stages share. Each is one rule, in one file: it takes the context's lists and leaves
// shorter or reordered ones. pipeline.c puts them in order.
#pragma once

#include "core/pipeline/pipeline.h"
#include "core/store/object.h"

typedef struct {
    const Request *request;
    const Scene *scene; // the source, or NULL if that is no scene
    Context *context;
    const Search *search; // the walk's; NULL after callbacks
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

extern const Stage CULL_MASKS_STAGE, CULL_EXACT_STAGE, CULL_RAY_STAGE, CULL_LIMITS_STAGE,
    CULL_UNCULLED_STAGE, CULL_SORT_STAGE;

// The items with `cull = false` or `is_visible` that a cull must consider.
static inline IdList overrides_of(const Run *run) {
    const Request *request = run->request;
    if (!run->scene || !request_is_cull(request)) {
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

// masks.c

// The first rule, whole, for an object of a scene.
Rule cull_masks_rule;

// exact.c

// Of the frustums whose bit is set in `among`, those in which the exact test finds the object.
unsigned cull_frustums_exact(const Run *run, uint32_t slot, unsigned among);

// limits.c

// The detail of an object to which the limits do not apply.
Detail cull_detail_of(const Run *run, uint32_t slot);

// callbacks.c

// Fills `questions`, or leaves it with no candidates if there is nothing to ask.
bool cull_gather_questions(const Run *run, Questions *questions);
bool cull_copy_frustums(Request *request, Questions *questions);

// Refills the lists with the candidates that are kept and have not been removed.
bool cull_take_answers(const Run *run, const Questions *questions);
