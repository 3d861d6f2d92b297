// What the stages share. Each is one rule, in one file: it takes the context's lists and leaves
// shorter or reordered ones. stages.c puts them in order.
#pragma once

#include "core/pipeline/questions.h"
#include "core/store/object.h"

typedef struct {
    const Request *request;
    const Scene *scene; // the source, or NULL if that is no scene
    Context *context;
    const Search *search; // the walk's
} Run;

// Why an object must go from a list, or REASON_VISIBLE. It reads nothing of the context.
typedef Reason Judge(const Run *run, int list, uint32_t slot);

typedef struct {
    bool (*is_needed)(const Run *run);
    Judge *judge;
    // The same for a whole list at once, where that is quicker; else NULL. False when out of
    // memory.
    bool (*apply)(const Run *run, int list);
} Stage;

extern const Stage CULL_MASKS_STAGE, CULL_EXACT_STAGE, CULL_LIMITS_STAGE, CULL_CASTER_SIZE_STAGE,
    CULL_RECEIVERS_STAGE, CULL_OCCLUSION_STAGE, CULL_LIGHT_OCCLUSION_STAGE,
    CULL_LATE_RECEIVERS_STAGE, CULL_BUDGET_STAGE;

// A step in shortening a list in place: takes how many entries it has kept, and returns that anew.
static inline size_t keep_entry_if(Context *context, int list, size_t place, size_t kept,
                                   bool is_kept) {
    context->hits.lists[list].at[kept] = context->hits.lists[list].at[place];
    if (context->has_details) {
        context->details[list].at[kept] = context->details[list].at[place];
    }
    return kept + is_kept;
}

static inline bool judge_each(const Run *run, Judge *judge, int list) {
    IdList *slots = &run->context->hits.lists[list];
    size_t kept = 0;
    for (size_t i = 0; i < slots->count; i++) {
        kept = keep_entry_if(run->context, list, i, kept,
                             judge(run, list, slots->at[i]) == REASON_VISIBLE);
    }
    slots->count = kept;
    return true;
}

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

// Only the objects of a scene have any.
static inline bool run_flag(const Run *run, uint32_t slot, uint32_t flags) {
    return run->scene && scene_flag(run->scene, slot, flags);
}

// The items with `cull = false`, `occludable = false` or `is_visible`, which no search of the index
// finds.
static inline IdList overrides_of(const Run *run) {
    return run->scene ? run->scene->overrides : (IdList){0};
}

// Whether `cull = false`, its `is_visible` or one of the flags keeps an entry of a list.
static inline bool is_kept_regardless(const Run *run, int list, size_t place, uint32_t flags) {
    const Context *context = run->context;
    return overrides_of(run).count > 0 &&
           ((context->has_details && context->details[list].at[place].is_forced) ||
            scene_flag(run->scene, context->hits.lists[list].at[place], OBJECT_UNCULLED | flags));
}

// These files are listed so that each calls only earlier ones.

// volumes.c

void cull_plan_search(const Request *request, Search *search);

// The frustums in which the walk would find the object.
unsigned cull_frustums_found(const Run *run, uint32_t slot);

// Those of a list's frustums. Only a camera with several needs to look.
static inline unsigned frustums_holding(const Run *run, int list, uint32_t slot) {
    unsigned among = frustums_of_list(run->request, list);
    return among & (among - 1) ? cull_frustums_found(run, slot) : among;
}

// proxies.c and masks.c

Reason cull_judge_proxies(const Run *run, uint32_t slot);
Judge cull_judge_masks;

// exact.c

// Of the frustums whose bit is set in `among`, those in which the exact test finds the object.
unsigned cull_frustums_exact(const Run *run, uint32_t slot, unsigned among);

// limits.c

// Whether or not the limits keep it. Without any, it has only the first level.
Detail cull_detail_of(const Run *run, uint32_t slot);

// Whether a cull of a scene's batch would keep an instance, under the limits of the request.
bool cull_limits_keep_instance(const Run *run, OccluderId id);

// sort.c

// Lower comes first. `detail` may be NULL.
uint64_t cull_rank_of(const Run *run, const Viewpoint *from, uint32_t slot, const Detail *detail);
bool cull_sort_lists(const Run *run);

// blocker.c

// For an object that a buffer hides: REASON_OCCLUDED and an occluder that is in the way, unless all
// those have gone since, or the object is merely off the picture.
Reason cull_find_blocker(const Run *run, int list, const DepthBuffer *buffer, uint32_t slot,
                         uint32_t *blocker);

// occlusion.c

// By what was last drawn for the list. For REASON_OCCLUDED it names the blocker.
Reason cull_hidden_by(const Run *run, int list, uint32_t slot, uint32_t *blocker);
Judge cull_judge_occlusion;

// A bit for each of up to MAX_BOXES objects that some frustum may see.
uint32_t cull_rows_seen(const Run *run, const Occlusion *occlusion, IdList slots);

// walk.c

// Fills the lists, without the boxes that `occlusion` hides, unless that is NULL.
bool cull_walk(const Run *run, const Occlusion *occlusion);

// An item with `cull = false` joins every list that its masks leave open.
bool cull_add_unculled(const Run *run);

// stages.c

// Before the callbacks, and after them. Each ends with NULL.
extern const Stage *const CULL_EARLY_STAGES[], *const CULL_LATE_STAGES[];

bool cull_needs_stages(const Run *run, const Stage *const *stages);
bool cull_apply_stages(const Run *run, const Stage *const *stages);
Reason cull_judge_by(const Run *run, const Stage *const *stages, int list, uint32_t slot);

// All that comes before the callbacks, for one object.
Judge cull_judge_early;

// callbacks.c

// An object as it would come to the callbacks of one list.
Candidate cull_judge_candidate(const Run *run, int list, uint32_t slot);

// Makes each one's mark its place among them plus one, or zero again. The marks must have room.
void cull_mark_candidates(const Run *run, const Questions *questions, bool on);

// Adds the lists' objects to the candidates.
bool cull_gather_questions(const Run *run, Questions *questions);

// Refills the lists with the candidates that are kept and have not been removed.
bool cull_take_answers(const Run *run, const Questions *questions);

// occluders.c

// For a camera's run with no callbacks.
bool cull_draw_occluders(const Run *run);

// For one with callbacks. It leaves them the questions on which the drawing depends.
bool cull_draw_on_trust(const Run *run, Questions *questions);

// Whether that drawing is right, now that they have been answered.
bool cull_drawing_holds(const Run *run, const Questions *questions);
