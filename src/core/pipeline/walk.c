// Fills the lists with what the index finds, and with the items that are hidden in it so that the
// kernels never branch on a rule.
#include "core/kernels/kernels.h"
#include "core/occlusion/visible.h"
#include "core/pipeline/stage.h"

static bool append(const Run *run, int list, uint32_t slot) {
    Context *context = run->context;
    IdList *ids = &context->hits.lists[list];
    if (!context_reserve(context, list, ids->count + 1)) {
        return false;
    }
    if (context->has_details) {
        context->details[list].at[ids->count] = cull_detail_of(run, slot);
    }
    context->hits.depth_ranges[list] = DEPTHS_UNKNOWN;
    ids->at[ids->count++] = context->has_keys ? run->scene->keys.at[slot] : slot;
    return true;
}

// To the lists that have one of the frustums, and whose masks it passes.
static bool append_to_each(const Run *run, unsigned frustums, uint32_t slot) {
    bool has_room = true;
    for (int list = 0; has_room && list < run->request->list_count; list++) {
        has_room = !(frustums & frustums_of_list(run->request, list)) ||
                   cull_judge_masks(run, list, slot) != REASON_VISIBLE || append(run, list, slot);
    }
    return has_room;
}

// Lists an item of a scene where the index would have.
static bool walk_to(const Run *run, uint32_t slot, const Occlusion *occlusion) {
    if (scene_flag(run->scene, slot, OBJECT_GROUP | OBJECT_UNLISTED | OBJECT_UNCULLED)) {
        return true;
    }
    const unsigned found = cull_frustums_found(run, slot);
    if (found && occlusion && !scene_flag(run->scene, slot, OBJECT_UNOCCLUDED)) {
        const PlacedShape shape = cull_object_shape(run->scene, slot);
        if (cull_occlusion_hides(occlusion, found, &shape, object_mesh(run->scene, slot))) {
            return true;
        }
    }
    return append_to_each(run, found, slot);
}

static bool walk_group(const Run *run) {
    const uint32_t group = run->request->query.group;
    Hits *hits = &run->context->hits;
    hits->lists[0].count = 0;
    hits->work = (Work){0};
    bool has_room = true;
    for (uint32_t slot = group; has_room && slot != NO_ID;
         slot = cull_scene_next_within(run->scene, group, slot)) {
        hits->work.boxes_tested += !scene_flag(run->scene, slot, OBJECT_GROUP);
        has_room = walk_to(run, slot, NULL);
    }
    return has_room;
}

bool cull_walk(const Run *run, const Occlusion *occlusion) {
    Context *context = run->context;
    const Filter filter = filter_of(&run->request->query);
    context->has_visible_boxes = false;
    if (filter_has_small_group(&filter, run->scene)) {
        ASSERT(run->request->list_count == 1);
        return walk_group(run);
    }
    const Index *index = &run->request->source->index;
    context->has_visible_boxes = occlusion && occlusion->drawn.count > 0;
    bool has_room = context->has_visible_boxes
                        ? cull_search_visible(occlusion->buffers.at, index, run->search,
                                              &context->hits, context->memory)
                        : cull_index_search(index, run->search, &context->hits, context->memory);
    const IdList overrides = overrides_of(run);
    for (size_t i = 0; has_room && i < overrides.count; i++) {
        has_room = walk_to(run, overrides.at[i], context->has_visible_boxes ? occlusion : NULL);
    }
    return has_room;
}

bool cull_add_unculled(const Run *run) {
    const IdList overrides = overrides_of(run);
    bool has_room = true;
    for (size_t i = 0; has_room && i < overrides.count; i++) {
        has_room = !scene_flag(run->scene, overrides.at[i], OBJECT_UNCULLED) ||
                   append_to_each(run, ~0U, overrides.at[i]);
    }
    return has_room;
}
