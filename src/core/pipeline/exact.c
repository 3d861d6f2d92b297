// The narrow phase: drops what the walk found by its box, and a closer test does not.
#include "core/kernels/kernels.h"
#include "core/pipeline/stage.h"

unsigned cull_frustums_exact(const Run *run, uint32_t slot, unsigned among) {
    const Request *request = run->request;
    PlacedShape shape = request->source->kind->shape(request->source, slot);
    unsigned inside = 0;
    for (; among; among &= among - 1) {
        unsigned i = lowest_bit(among);
        inside |= (unsigned)cull_shape_in_frustum(&shape, request->frustums.at[i], NULL) << i;
    }
    return inside;
}

static Reason judge_exact(const Run *run, int list, uint32_t slot) {
    return cull_frustums_exact(run, slot, frustums_holding(run, list, slot)) ? REASON_VISIBLE
                                                                             : REASON_FRUSTUM;
}

// Adds the objects whose boxes are in one of the walk's volumes and cross a plane of
// its frustum. That is a search for that volume cut by each plane turned round.
static bool find_crossers(const Run *run, int frustum, IdList *crossers) {
    const Frustum *planes = run->request->frustums.at[frustum];
    Context *context = run->context;
    Search search;
    for (int first = 0; first < planes->plane_count; first += MAX_VOLUMES) {
        cull_search_begin(&search, SEARCH_UNION, run->search->layers);
        for (int i = first; i < planes->plane_count && i < first + MAX_VOLUMES; i++) {
            const Plane outside = {vec3_scale(planes->planes[i].normal, -1),
                                   -planes->planes[i].offset};
            search.volumes[search.volume_count] = run->search->volumes[frustum];
            cull_volume_cut(&search.volumes[search.volume_count++], &outside, 1);
        }
        const IdList *found = &context->spare_hits.lists[0];
        if (!cull_index_search(&run->request->source->index, &search, &context->spare_hits,
                               context->memory) ||
            !ARRAY_RESERVE(context->memory, crossers, crossers->count + found->count)) {
            return false;
        }
        for (size_t i = 0; i < found->count; i++) {
            crossers->at[crossers->count++] = found->at[i];
        }
    }
    return true;
}

// A shape is inside a frustum if its box is, so the kernels pick out the few that need the test.
// That does not pay for a short list, nor for one that occlusion has cut to a part of the volume.
static bool apply_exact(const Run *run, int list) {
    enum { SHORT_LIST = 64 };
    Context *context = run->context;
    IdList *slots = &context->hits.lists[list], *crossers = &context->spare_hits.lists[1];
    if (slots->count < SHORT_LIST || context->has_visible_boxes ||
        run->search->mode == SEARCH_CUBE_MAP || run->request->query.has_group) {
        return judge_each(run, judge_exact, list);
    }
    bool has_room =
        ARRAY_RESERVE(context->memory, &context->marks, run->request->source->generations.count);
    crossers->count = 0;
    for (unsigned left = frustums_of_list(run->request, list); has_room && left; left &= left - 1) {
        has_room = find_crossers(run, (int)lowest_bit(left), crossers);
    }
    if (!has_room) {
        return false;
    }
    ASSERT(!context->has_details);
    mark_slots(context, *crossers, true);
    mark_slots(context, overrides_of(run), true);
    const uint32_t *marks = context->marks.at;
    size_t kept = 0;
    for (size_t i = 0; i < slots->count; i++) {
        const uint32_t slot = slots->at[kept] = slots->at[i];
        kept += !marks[slot] || judge_exact(run, list, slot) == REASON_VISIBLE;
    }
    slots->count = kept;
    mark_slots(context, *crossers, false);
    mark_slots(context, overrides_of(run), false);
    return true;
}

static bool needs_exact(const Run *run) {
    return run->request->query.exact;
}

const Stage CULL_EXACT_STAGE = {needs_exact, judge_exact, apply_exact};
