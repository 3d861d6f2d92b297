// Draws a view's occluders into a depth buffer for each frustum. What will not be drawn hides
// nothing, so an item's occluder counts only if the item passes the earlier rules.
//
// Callbacks cannot be asked in mid-drawing, since they may change the scene. So occluders are drawn
// on trust and asked about afterwards, and are drawn again if one is refused. A later round passes
// by the first that are new to it, so as to ask about all that stand behind the holes. It does that
// for three times as many as have been asked about, so the rounds are few however many are refused.
#include "core/kernels/kernels.h"
#include "core/pipeline/stage.h"

typedef bool Admits(const void *judge, OccluderId id);

// An item that hides by its own bounds has been found in the frustum already.
static bool would_be_listed(const void *judge, OccluderId id) {
    const Run *run = judge;
    if (id.member != NO_ID) {
        return cull_limits_keep_instance(run, id);
    }
    const uint32_t flags = run->scene->objects.at[id.slot].flags;
    if (!(flags & (OBJECT_UNLISTED | OBJECT_OWN_OCCLUDER))) {
        return cull_judge_early(run, 0, id.slot) == REASON_VISIBLE;
    }
    return cull_judge_masks(run, 0, id.slot) == REASON_VISIBLE &&
           (flags & (OBJECT_UNLISTED | OBJECT_UNCULLED) ||
            cull_judge_by(run, CULL_EARLY_STAGES, 0, id.slot) == REASON_VISIBLE);
}

// Each frustum gets an equal share of the triangles that are left.
static bool draw_frustum(const Run *run, int frustum, Admits *admits, const void *judge) {
    const Request *request = run->request;
    const DrawOrder order = {
        .set = collection_occluders(request->source),
        .raster = cull_raster(request->source->index.simd),
        .volume = &run->search->volumes[frustum],
        .layers = request->query.layers,
        .max_triangles = (request->query.max_triangles - request->occlusion->triangles) /
                         (size_t)(request->frustums.count - frustum),
        .admits = admits,
        .judge = judge,
    };
    return cull_occlusion_draw(request->occlusion, &run->context->draw_queue, run->context->memory,
                               &order, request->frustums.at[frustum], request->query.resolution);
}

static bool draw(const Run *run, Admits *admits, const void *judge) {
    occlusion_reset(run->request->occlusion);
    bool has_room = true;
    for (int i = 0; has_room && i < run->request->frustums.count; i++) {
        has_room = draw_frustum(run, i, admits, judge);
    }
    return has_room;
}

bool cull_draw_occluders(const Run *run) {
    return draw(run, would_be_listed, run);
}

// The candidates are marked meanwhile.
typedef struct {
    const Run *run;
    Questions *questions;
    size_t trusted_from; // once there are so many candidates, new occluders are drawn
} Trust;

static const Candidate *candidate_of(const Run *run, const Questions *questions, uint32_t slot) {
    const uint32_t mark = run->context->marks.at[slot];
    return mark ? &questions->candidates.at[mark - 1] : NULL;
}

static bool needs_asking(const Run *run, uint32_t slot) {
    return !run->context->marks.at[slot] && !scene_flag(run->scene, slot, OBJECT_UNLISTED) &&
           (run->request->has_filter || run->request->has_policy ||
            scene_flag(run->scene, slot, OBJECT_CALLBACK));
}

static void add_question(const Run *run, Questions *questions, uint32_t slot) {
    ASSERT(questions->candidates.at &&
           questions->candidates.count < questions->candidates.capacity);
    questions->candidates.at[questions->candidates.count++] = cull_judge_candidate(run, 0, slot);
    run->context->marks.at[slot] = (uint32_t)questions->candidates.count;
}

// `is_visible` can keep an item wherever it is.
static bool may_be_listed(const Run *run, const Candidate *candidate, OccluderId id) {
    const bool may_be_forced =
        candidate ? candidate->detail.is_forced : scene_flag(run->scene, id.slot, OBJECT_CALLBACK);
    return (!candidate || candidate->kept) &&
           (may_be_forced && id.member == NO_ID
                ? cull_judge_masks(run, 0, id.slot) == REASON_VISIBLE
                : would_be_listed(run, id));
}

static bool is_trusted(const void *judge, OccluderId id) {
    const Trust *trust = judge;
    Questions *questions = trust->questions;
    const Candidate *candidate = candidate_of(trust->run, questions, id.slot);
    if ((candidate && candidate >= questions->candidates.at + questions->next) ||
        !may_be_listed(trust->run, candidate, id)) {
        return false;
    }
    if (id.member == NO_ID && questions->candidates.count < trust->trusted_from &&
        needs_asking(trust->run, id.slot)) {
        add_question(trust->run, questions, id.slot);
        return false;
    }
    return true;
}

bool cull_draw_on_trust(const Run *run, Questions *questions) {
    Context *context = run->context;
    Rounds *rounds = &questions->rounds;
    const IdList *drawn = &run->request->occlusion->drawn;
    const Trust trust = {run, questions, 4 * questions->candidates.count};
    if (!ARRAY_RESERVE(context->memory, &context->marks, run->request->source->generations.count) ||
        !ARRAY_RESERVE(questions->memory, &questions->candidates, trust.trusted_from)) {
        return false;
    }
    cull_mark_candidates(run, questions, true);
    rounds->epoch = run->scene->epoch;
    rounds->first_new = questions->candidates.count;
    bool has_room =
        draw(run, is_trusted, &trust) && ARRAY_RESERVE(questions->memory, &questions->candidates,
                                                       questions->candidates.count + drawn->count);
    rounds->passed_by = questions->candidates.count;
    for (size_t i = 0; has_room && i < drawn->count; i++) {
        if (needs_asking(run, drawn->at[i])) {
            add_question(run, questions, drawn->at[i]);
        }
    }
    cull_mark_candidates(run, questions, false);
    return has_room;
}

// Once the walk has listed an item it stays in the result, whatever becomes of its limits.
static bool still_hides(const Run *run, const Questions *questions, uint32_t slot) {
    if (!collection_has(run->request->source, slot) ||
        !scene_flag(run->scene, slot, OBJECT_OCCLUDER) ||
        is_stamped_since(run->scene, slot, questions->rounds.epoch - 1)) {
        return false;
    }
    const Candidate *candidate = candidate_of(run, questions, slot);
    if (!questions->rounds.has_walked) {
        return may_be_listed(run, candidate, (OccluderId){slot, NO_ID});
    }
    return (!candidate || candidate->kept) && cull_judge_masks(run, 0, slot) == REASON_VISIBLE;
}

bool cull_drawing_holds(const Run *run, const Questions *questions) {
    Context *context = run->context;
    const IdList drawn = run->request->occlusion->drawn;
    for (size_t i = questions->rounds.first_new; i < questions->rounds.passed_by; i++) {
        if (questions->candidates.at[i].kept) {
            return false;
        }
    }
    if (!ARRAY_RESERVE(context->memory, &context->marks, run->request->source->generations.count)) {
        return false; // and drawing again will fail
    }
    cull_mark_candidates(run, questions, true);
    bool holds = true;
    for (size_t i = 0; holds && i < drawn.count; i++) {
        holds = still_hides(run, questions, drawn.at[i]);
    }
    cull_mark_candidates(run, questions, false);
    return holds;
}
