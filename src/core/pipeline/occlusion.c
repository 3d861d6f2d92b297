// Drops what the occluders hide: by its world box, as the walk may have done already, and by its
// own shape if that is a turned box, a sphere or a mesh of several parts.
#include "core/occlusion/hides.h"
#include "core/pipeline/stage.h"

static Boxes gather_boxes(const Scene *scene, IdList slots, float *sides) {
    for (size_t row = 0; row < slots.count; row++) {
        Aabb bounds = object_bounds(scene, slots.at[row]);
        FloatBox box = float_box_padded(&bounds);
        for (size_t side = 0; side < SIDES; side++) {
            sides[side * MAX_BOXES + row] = box.side[side];
        }
    }
    return (Boxes){sides, MAX_BOXES, (uint32_t)low_bits(slots.count)};
}

static uint32_t without_hidden_shapes(const Scene *scene, const DepthBuffer *buffer, IdList slots,
                                      uint32_t rows) {
    for (uint32_t left = rows; left; left &= left - 1) {
        unsigned row = lowest_bit(left);
        const Mesh *mesh = object_mesh(scene, slots.at[row]);
        if (scene_flag(scene, slots.at[row], OBJECT_LINEAR | OBJECT_SPHERE) ||
            (mesh && mesh->parts.count > 1)) {
            PlacedShape shape = cull_object_shape(scene, slots.at[row]);
            rows ^= (uint32_t)cull_depth_hides_shape(buffer, &shape, mesh) << row;
        }
    }
    return rows;
}

uint32_t cull_rows_seen(const Run *run, const Occlusion *occlusion, IdList slots) {
    if (run->context->has_visible_boxes && occlusion->buffers.count == 1) {
        return without_hidden_shapes(run->scene, occlusion->buffers.at, slots,
                                     (uint32_t)low_bits(slots.count));
    }
    float sides[SIDES * MAX_BOXES] = {0};
    const Boxes all = gather_boxes(run->scene, slots, sides);
    uint32_t seen = 0;
    for (size_t i = 0; i < occlusion->buffers.count; i++) {
        const DepthBuffer *buffer = &occlusion->buffers.at[i];
        Boxes boxes = all;
        boxes.rows &= ~seen;
        if (occlusion->buffers.count > 1) {
            boxes.rows = buffer->raster->find(&run->search->volumes[i],
                                              run->search->volumes[i].tests, boxes);
        }
        boxes.rows &= ~cull_depth_hidden_boxes(buffer, boxes);
        seen |= without_hidden_shapes(run->scene, buffer, slots, boxes.rows);
    }
    return seen;
}

static bool apply_occlusion(const Run *run, int list) {
    const Occlusion *occlusion = run->request->occlusion;
    Context *context = run->context;
    IdList *slots = &context->hits.lists[list];
    size_t kept = occlusion->drawn.count > 0 ? 0 : slots->count;
    for (size_t first = kept; first < slots->count; first += MAX_BOXES) {
        size_t count = slots->count - first < MAX_BOXES ? slots->count - first : MAX_BOXES;
        uint32_t seen = cull_rows_seen(run, occlusion, (IdList){slots->at + first, count, count});
        for (size_t place = first; place < first + count; place++, seen >>= 1) {
            kept =
                keep_entry_if(context, list, place, kept,
                              seen & 1 || is_kept_regardless(run, list, place, OBJECT_UNOCCLUDED));
        }
    }
    slots->count = kept;
    return true;
}

// What hid it may have gone since the depths were drawn.
Reason cull_hidden_by(const Run *run, int list, uint32_t slot, uint32_t *blocker) {
    const Request *request = run->request;
    const bool is_pass = request->kind == REQUEST_SHADOW;
    const Occlusion *occlusion =
        is_pass ? &request->pass_occlusions[list].occlusion : &request->view->occlusion;
    const unsigned frustums = is_pass ? 1 : frustums_holding(run, list, slot);
    const PlacedShape shape = cull_object_shape(run->scene, slot);
    return occlusion->drawn.count > 0 && frustums &&
                   !scene_flag(run->scene, slot, OBJECT_UNCULLED | OBJECT_UNOCCLUDED) &&
                   cull_occlusion_hides(occlusion, frustums, &shape, object_mesh(run->scene, slot))
               ? cull_find_blocker(run, list, &occlusion->buffers.at[lowest_bit(frustums)], slot,
                                   blocker)
               : REASON_VISIBLE;
}

Reason cull_judge_occlusion(const Run *run, int list, uint32_t slot) {
    uint32_t blocker = NO_ID;
    return cull_hidden_by(run, list, slot, &blocker);
}

static bool needs_occlusion(const Run *run) {
    return run->request->kind == REQUEST_CAMERA && run->request->query.resolution > 0;
}

const Stage CULL_OCCLUSION_STAGE = {needs_occlusion, cull_judge_occlusion, apply_occlusion};
