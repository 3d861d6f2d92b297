// Puts each list in the order that was asked for.
#include "core/pipeline/stage.h"

uint64_t cull_rank_of(const Run *run, const Viewpoint *from, uint32_t slot, const Detail *detail) {
    const Request *request = run->request;
    if (request->query.sort == SORT_SIZE && detail && request->kind == REQUEST_CAMERA) {
        return ~rank_of_number(detail->screen_size);
    }
    return rank_in_order(request->query.sort, from, request->source, slot);
}

// The ranking's ids are places in the list, so that the details can follow their objects.
static bool sort_list(const Run *run, int list) {
    Context *context = run->context;
    const IdList slots = context->hits.lists[list];
    const Viewpoint from = viewpoint_of_list(run->request, list);
    const size_t detail_count = context->has_details ? slots.count : 0;
    if (!cull_ranking_resize(&context->ranking, context->memory, slots.count) ||
        !ARRAY_RESERVE(context->memory, &context->spare_details, detail_count)) {
        return false;
    }
    Ranked *ranked = context->ranking.at;
    for (uint32_t i = 0; i < slots.count; i++) {
        ranked[i] = (Ranked){cull_rank_of(run, &from, slots.at[i], detail_in(context, list, i)), i};
    }
    cull_ranking_sort(&context->ranking);
    for (size_t i = 0; i < slots.count; i++) {
        ranked[i].rank = slots.at[ranked[i].id];
    }
    for (size_t i = 0; i < slots.count; i++) {
        slots.at[i] = (uint32_t)ranked[i].rank;
    }
    for (size_t i = 0; i < detail_count; i++) {
        context->spare_details.at[i] = context->details[list].at[ranked[i].id];
    }
    for (size_t i = 0; i < detail_count; i++) {
        context->details[list].at[i] = context->spare_details.at[i];
    }
    return true;
}

bool cull_sort_lists(const Run *run) {
    bool has_room = true;
    for (int list = 0;
         has_room && run->request->query.sort != SORT_NONE && list < run->request->list_count;
         list++) {
        has_room = sort_list(run, list);
    }
    return has_room;
}
