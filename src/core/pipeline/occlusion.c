// Draws the occluders that have come this far into a depth buffer, and drops what they hide.
#include "core/pipeline/occlusion.h"

#include "core/kernels/kernels.h"

bool cull_occlusion_hides(const Occlusion *occlusion, unsigned among, const PlacedShape *shape) {
    Aabb bounds = cull_shape_bounds(shape);
    FloatBox box = float_box_padded(&bounds);
    for (; among; among &= among - 1) {
        const DepthBuffer *buffer = &occlusion->buffers.at[lowest_bit(among)];
        if (!cull_depth_hides_box(buffer, &box) && !cull_depth_hides_shape(buffer, shape)) {
            return false;
        }
    }
    return true;
}

void cull_occlusion_free(Occlusion *occlusion) {
    for (size_t i = 0; i < occlusion->buffers.capacity; i++) {
        cull_depth_free(&occlusion->buffers.at[i], occlusion->memory);
    }
    ARRAY_FREE(occlusion->memory, &occlusion->buffers);
    ARRAY_FREE(occlusion->memory, &occlusion->drawn);
    cull_queue_free(&occlusion->queue);
}

static bool begin_buffers(const Request *request) {
    Occlusion *occlusion = request->occlusion;
    if (!ARRAY_RESERVE(occlusion->memory, &occlusion->buffers, (size_t)request->frustums.count)) {
        return false;
    }
    occlusion_reset(occlusion);
    occlusion->queue.memory = occlusion->memory;
    occlusion->buffers.count = (size_t)request->frustums.count;
    for (int i = 0; i < request->frustums.count; i++) {
        if (!cull_depth_begin(&occlusion->buffers.at[i], occlusion->memory, request->frustums.at[i],
                              request->query.resolution, request->source->index.simd)) {
            return false;
        }
    }
    return true;
}

enum { IS_LISTED = 1, IS_DRAWN = 2 };

// Those in the list have come this far. One that is never in a result has only the first rule.
static bool may_draw(const Run *run, uint32_t slot) {
    return run->context->marks.at[slot] || (scene_flag(run->scene, slot, OBJECT_UNLISTED) &&
                                            cull_masks_rule(run, 0, slot) == REASON_VISIBLE);
}

static void drop_hidden(const Run *run);

static bool draw_for(const Run *run, int frustum) {
    const Request *request = run->request;
    Occlusion *occlusion = request->occlusion;
    uint32_t *marks = run->context->marks.at;
    DrawOrder order = {&occlusion->buffers.at[frustum], &run->scene->occluder_index,
                       &run->search->volumes[frustum], request->query.layers,
                       request->query.max_triangles / (size_t)request->frustums.count};
    bool has_room = cull_queue_begin(&occlusion->queue, &order);
    uint32_t slot = NO_ID;
    for (QueueStep step;
         has_room && (step = cull_queue_step(&occlusion->queue, &slot)) != QUEUE_DONE;) {
        if (step == QUEUE_OUT_OF_MEMORY) {
            return false;
        }
        if (step == QUEUE_OFFERS) {
            const Occluder *shape = &run->scene->occluders.at[slot].shape;
            has_room = !may_draw(run, slot) ||
                       cull_queue_accept(&occlusion->queue,
                                         &(OccluderShape){shape->mesh, shape->box,
                                                          cull_object_transform(run->scene, slot)});
        } else if (!(marks[slot] & IS_DRAWN)) {
            has_room = ARRAY_PUSH(occlusion->memory, &occlusion->drawn, slot);
            marks[slot] |= has_room ? IS_DRAWN : 0;
        }
        if (request->only != NO_ID && step != QUEUE_OFFERS && run->context->hits.lists[0].count) {
            run->context->occluder = slot;
            drop_hidden(run);
        }
    }
    occlusion->triangles += occlusion->queue.triangles;
    return has_room;
}

// An explanation draws the latest cull's occluders again, as they are now.
static bool draw_occluders(const Run *run) {
    const Request *request = run->request;
    Context *context = run->context;
    if (!ARRAY_RESERVE(context->memory, &context->marks, request->source->generations.count)) {
        return false;
    }
    const IdList listed =
        request->only == NO_ID ? context->hits.lists[0] : request->view->occlusion.drawn;
    bool has_room = true;
    for (size_t i = 0; i < listed.count; i++) {
        if (collection_has(request->source, listed.at[i])) {
            context->marks.at[listed.at[i]] = IS_LISTED;
        }
    }
    for (int i = 0; has_room && i < request->frustums.count; i++) {
        has_room = draw_for(run, i);
    }
    for (size_t i = 0; i < listed.count; i++) {
        if (collection_has(request->source, listed.at[i])) {
            context->marks.at[listed.at[i]] = 0;
        }
    }
    mark_slots(context, request->occlusion->drawn, 0);
    return has_room;
}

static void drop_hidden(const Run *run) {
    Context *context = run->context;
    IdList *slots = &context->hits.lists[0];
    size_t kept = 0;
    for (size_t i = 0; i < slots->count; i++) {
        PlacedShape shape = cull_object_shape(run->scene, slots->at[i]);
        bool is_hidden = !context->details[0].at[i].is_forced &&
                         cull_occlusion_hides(run->request->occlusion,
                                              frustums_holding(run, 0, slots->at[i]), &shape);
        kept = settle_entry(context, 0, i, kept, is_hidden ? REASON_OCCLUDED : REASON_VISIBLE);
    }
    run->request->occlusion->occluded = slots->count - kept;
    slots->count = kept;
}

static bool needs_occlusion(const Run *run) {
    return run->request->query.resolution > 0;
}

static bool apply_occlusion(const Run *run, int list) {
    (void)list;
    if (!begin_buffers(run->request) || !draw_occluders(run)) {
        return false;
    }
    drop_hidden(run);
    return true;
}

const Stage CULL_OCCLUSION_STAGE = {.is_needed = needs_occlusion, .apply = apply_occlusion};
