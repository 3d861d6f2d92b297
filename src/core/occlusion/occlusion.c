#include "core/occlusion/occlusion.h"

#include "core/occlusion/hides.h"

// An occluder comes once for each frustum that draws it, and a batch once for each instance.
static bool note_drawn(Occlusion *occlusion, DrawQueue *queue) {
    IdList *drawn = &occlusion->drawn, *marks = &queue->marks;
    if (!ARRAY_RESERVE(occlusion->memory, drawn, drawn->count + queue->drawn.count) ||
        !ARRAY_RESERVE(queue->memory, marks, queue->order.set.index->places.capacity / 32 + 1)) {
        return false;
    }
    const size_t earlier = drawn->count;
    drawn->count = 0;
    for (size_t i = 0; i < earlier + queue->drawn.count; i++) {
        uint32_t slot = i < earlier ? drawn->at[i] : queue->drawn.at[i - earlier];
        drawn->at[drawn->count] = slot;
        drawn->count += !(marks->at[slot / 32] >> slot % 32 & 1);
        marks->at[slot / 32] |= 1U << slot % 32;
    }
    for (size_t i = 0; i < drawn->count; i++) {
        marks->at[drawn->at[i] / 32] = 0;
    }
    return true;
}

bool cull_occlusion_draw(Occlusion *occlusion, DrawQueue *queue, Memory *queue_memory,
                         const DrawOrder *order, const Frustum *frustum, int resolution) {
    if (!ARRAY_RESERVE(occlusion->memory, &occlusion->buffers, occlusion->buffers.count + 1)) {
        return false;
    }
    DepthBuffer *buffer = &occlusion->buffers.at[occlusion->buffers.count++];
    if (!cull_depth_begin(buffer, occlusion->memory, frustum, resolution, order->raster) ||
        !cull_queue_draw(queue, queue_memory, order, buffer)) {
        return false;
    }
    occlusion->triangles += queue->triangles;
    return queue->drawn.count == 0 || note_drawn(occlusion, queue);
}

bool cull_occlusion_hides(const Occlusion *occlusion, unsigned among, const PlacedShape *shape,
                          const Mesh *mesh) {
    const Aabb bounds = cull_shape_bounds(shape);
    const FloatBox box = float_box_padded(&bounds);
    for (; among; among &= among - 1) {
        const DepthBuffer *buffer = &occlusion->buffers.at[lowest_bit(among)];
        if (!cull_depth_hides_box(buffer, &box) && !cull_depth_hides_shape(buffer, shape, mesh)) {
            return false;
        }
    }
    return true;
}

void cull_occlusion_free(Occlusion *occlusion) {
    for (size_t i = 0; i < occlusion->buffers.capacity; i++) {
        cull_depth_free(&occlusion->buffers.at[i]);
    }
    ARRAY_FREE(occlusion->memory, &occlusion->buffers);
    ARRAY_FREE(occlusion->memory, &occlusion->drawn);
}
