// Draws a view's occluders into a depth buffer for each frustum. What will not be drawn hides
// nothing, so an item's occluder counts only if the item passes the earlier rules.
#include "core/kernels/kernels.h"
#include "core/pipeline/occlusion.h"

enum { MARK_LISTED = 1, MARK_DRAWN = 2 };

void cull_occlusion_free(Occlusion *occlusion) {
    for (size_t i = 0; i < occlusion->buffers.capacity; i++) {
        cull_depth_free(&occlusion->buffers.at[i], occlusion->memory);
    }
    ARRAY_FREE(occlusion->memory, &occlusion->buffers);
    ARRAY_FREE(occlusion->memory, &occlusion->drawn);
}

// Before the walk there is no list to look in, so the rules are put to the one item.
static bool would_be_listed(const Run *run, uint32_t slot) {
    if (scene_flag(run->scene, slot, OBJECT_UNCULLED)) {
        return true;
    }
    bool is_exact = run->request->query.exact;
    if (is_exact || !scene_flag(run->scene, slot, OBJECT_OWN_OCCLUDER)) {
        unsigned found = cull_frustums_found(run, slot);
        if (!(is_exact ? cull_frustums_exact(run, slot, found) : found)) {
            return false;
        }
    }
    return cull_is_within_limits(run, slot);
}

static bool may_hide(const Run *run, uint32_t slot) {
    bool is_unlisted = scene_flag(run->scene, slot, OBJECT_UNLISTED);
    if (!is_unlisted && !request_draws_before_walk(run->request)) {
        return run->context->marks.at[slot] & MARK_LISTED;
    }
    return cull_masks_rule(run, 0, slot) == REASON_VISIBLE &&
           (is_unlisted || would_be_listed(run, slot));
}

static bool shape_of(const void *owner, uint32_t slot, OccluderShape *shape) {
    const Run *run = owner;
    const Occluder *occluder = &run->scene->occluders.at[slot].shape;
    *shape =
        (OccluderShape){occluder->mesh, occluder->box, cull_object_transform(run->scene, slot)};
    return may_hide(run, slot);
}

static void prefetch(const void *owner, uint32_t slot, Fetch fetch) {
    const Scene *scene = ((const Run *)owner)->scene;
    if (fetch == FETCH_OBJECT) {
        PREFETCH(&scene->objects.at[slot]);
        PREFETCH(&scene->occluders.at[slot]);
        PREFETCH(&scene->collection.spheres.at[slot]);
        return;
    }
    const Mesh *mesh = scene->occluders.at[slot].shape.mesh;
    if (mesh && fetch == FETCH_MESH) {
        for (size_t byte = 0; byte < sizeof *mesh; byte += CACHE_LINE) {
            PREFETCH((const char *)mesh + byte);
        }
    } else if (mesh && mesh->clusters.quad_count > 0) {
        clusters_prefetch(&mesh->clusters, 0);
    }
}

// A camera with several frustums can draw an occluder more than once.
static bool note_drawn(const Run *run, IdList slots) {
    Occlusion *occlusion = run->request->occlusion;
    IdList *drawn = &occlusion->drawn;
    if (!ARRAY_RESERVE(occlusion->memory, drawn, drawn->count + slots.count)) {
        return false;
    }
    for (size_t i = 0; i < slots.count; i++) {
        uint32_t *mark = &run->context->marks.at[slots.at[i]];
        drawn->at[drawn->count] = slots.at[i];
        drawn->count += !(*mark & MARK_DRAWN);
        *mark |= MARK_DRAWN;
    }
    return true;
}

// Each frustum gets an equal share of the triangles that are left.
static bool draw_frustum(const Run *run, int frustum) {
    const Request *request = run->request;
    Occlusion *occlusion = request->occlusion;
    DrawQueue *queue = &run->context->draw_queue;
    const DrawOrder order = {
        .buffer = &occlusion->buffers.at[frustum],
        .index = &run->scene->occluder_index,
        .volume = &run->search->volumes[frustum],
        .layers = request->query.layers,
        .max_triangles = (request->query.max_triangles - occlusion->triangles) /
                         (size_t)(request->frustums.count - frustum),
        .owner = run,
        .shape_of = shape_of,
        .prefetch = prefetch,
    };
    bool has_room =
        cull_depth_begin(order.buffer, occlusion->memory, request->frustums.at[frustum],
                         request->query.resolution, cull_raster(request->source->index.simd)) &&
        cull_queue_draw(queue, run->context->memory, &order) && note_drawn(run, queue->drawn);
    occlusion->triangles += queue->triangles;
    return has_room;
}

static bool draw(const Run *run, IdList listed) {
    const Request *request = run->request;
    Context *context = run->context;
    Occlusion *occlusion = request->occlusion;
    occlusion_reset(occlusion);
    if (!ARRAY_RESERVE(occlusion->memory, &occlusion->buffers, (size_t)request->frustums.count) ||
        !ARRAY_RESERVE(context->memory, &context->marks, request->source->generations.count)) {
        return false;
    }
    occlusion->buffers.count = (size_t)request->frustums.count;
    mark_slots(context, listed, MARK_LISTED);
    bool has_room = true;
    for (int i = 0; has_room && i < request->frustums.count; i++) {
        has_room = draw_frustum(run, i);
    }
    mark_slots(context, listed, 0);
    mark_slots(context, occlusion->drawn, 0);
    return has_room;
}

static bool needs_early_drawing(const Run *run) {
    return request_draws_before_walk(run->request);
}

static bool draw_early(const Run *run, int list) {
    (void)list;
    return draw(run, (IdList){0});
}

static bool needs_late_drawing(const Run *run) {
    return request_draws_occluders(run->request) && !request_draws_before_walk(run->request);
}

static bool draw_late(const Run *run, int list) {
    return draw(run, run->context->hits.lists[list]);
}

const Stage CULL_EARLY_OCCLUDERS_STAGE = {.is_needed = needs_early_drawing, .apply = draw_early};
const Stage CULL_LATE_OCCLUDERS_STAGE = {.is_needed = needs_late_drawing, .apply = draw_late};
