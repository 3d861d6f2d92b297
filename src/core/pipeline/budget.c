// Keeps only the first `max_count` in the order of the sort, and selects them without sorting. Ties
// go to the lower slot, so that the choice neither flickers nor depends on the kind of index.
#include "core/pipeline/stage.h"

static bool precedes(Ranked a, Ranked b) {
    return a.rank < b.rank || (a.rank == b.rank && a.id < b.id);
}

static bool is_exempt(const Run *run, uint32_t slot) {
    return overrides_of(run).count && scene_flag(run->scene, slot, OBJECT_UNCULLED);
}

// Hoare's selection: leaves the entry that a sort would put at `place` there.
static Ranked select_ranked(Ranked *ranked, size_t count, size_t place) {
    uint64_t random = count;
    for (size_t low = 0, high = count; high - low > 1;) {
        random = random * UINT64_C(6364136223846793005) + 1;
        size_t chosen = low + (size_t)(random >> 33) % (high - low);
        Ranked pivot = ranked[chosen];
        ranked[chosen] = ranked[high - 1];
        size_t before = low;
        for (size_t i = low; i < high - 1; i++) {
            Ranked entry = ranked[i];
            ranked[i] = ranked[before];
            ranked[before] = entry;
            before += precedes(entry, pivot);
        }
        ranked[high - 1] = ranked[before];
        ranked[before] = pivot;
        low = place >= before ? before + (place > before) : low;
        high = place <= before ? before + (place == before) : high;
    }
    return ranked[place];
}

// The ranking's second half, which sorting reserves, keeps the entries in the list's order.
static bool apply_budget(const Run *run, int list) {
    Context *context = run->context;
    IdList *slots = &context->hits.lists[list];
    if (slots->count <= run->request->query.max_count) {
        return true;
    }
    const Viewpoint from = viewpoint_of_list(run->request, list);
    if (!cull_ranking_resize(&context->ranking, context->memory, slots->count)) {
        return false;
    }
    Ranked *contenders = context->ranking.at;
    Ranked *entries = contenders + slots->count;
    size_t count = 0;
    for (size_t i = 0; i < slots->count; i++) {
        uint32_t slot = slots->at[i];
        entries[i] = contenders[count] =
            (Ranked){cull_rank_of(run, &from, slot, detail_in(context, list, i)), slot};
        if (is_exempt(run, slot)) {
            entries[i].id = NO_ID;
        } else {
            count++;
        }
    }
    size_t exempt = slots->count - count;
    size_t room =
        run->request->query.max_count > exempt ? run->request->query.max_count - exempt : 0;
    Ranked first_cut = count ? select_ranked(contenders, count, room) : (Ranked){0};
    size_t kept = 0;
    for (size_t i = 0; i < slots->count; i++) {
        kept = keep_entry_if(context, list, i, kept,
                             entries[i].id == NO_ID || precedes(entries[i], first_cut));
    }
    context->over_budget = slots->count - kept;
    slots->count = kept;
    return true;
}

// One object competes with the others in the view's result. With no view, its rivals are unknown.
static Reason judge_budget(const Run *run, int list, uint32_t slot) {
    const Request *request = run->request;
    const ViewResult *view = request->view;
    if (!view) {
        return REASON_VISIBLE;
    }
    const Viewpoint from = viewpoint_of_list(request, list);
    const Detail detail = cull_detail_of(run, slot);
    const Ranked own = {cull_rank_of(run, &from, slot, &detail), slot};
    size_t ahead = 0;
    for (size_t i = 0; i < view->slots.count; i++) {
        uint32_t rival = view->slots.at[i];
        ahead += rival != slot && collection_has(request->source, rival) &&
                 (precedes((Ranked){cull_rank_of(run, &from, rival, &view->details.at[i]), rival},
                           own) ||
                  scene_flag(run->scene, rival, OBJECT_UNCULLED));
    }
    bool fits = ahead < request->query.max_count || is_exempt(run, slot);
    return fits ? REASON_VISIBLE : REASON_BUDGET;
}

static bool needs_budget(const Run *run) {
    return run->request->query.max_count != NO_LIMIT;
}

const Stage CULL_BUDGET_STAGE = {needs_budget, judge_budget, apply_budget};
