// The first rule: what is hidden, on other layers or masked out of a shadow pass is dropped. The
// index judges the first two for the objects that it finds.
#include "core/pipeline/stage.h"

Reason cull_masks_rule(const Run *run, int list, uint32_t slot) {
    const Request *request = run->request;
    const Object *object = &run->scene->objects.at[slot];
    if (object->flags & (OBJECT_UNSEEN | OBJECT_GROUP)) {
        return REASON_HIDDEN;
    }
    if (!(object->layers & request->query.layers)) {
        return REASON_LAYERS;
    }
    if (request->kind != REQUEST_SHADOW || !(object->flags & OBJECT_SHADOW_MASKS)) {
        return REASON_VISIBLE;
    }
    if (object->flags & OBJECT_NO_SHADOW) {
        return REASON_NO_SHADOW;
    }
    bool is_masked = request->shadow.light.kind == LIGHT_DIRECTIONAL &&
                     !(rules_of(run->scene, slot)->cascade_mask >> list & 1);
    return is_masked ? REASON_CASCADE_MASK : REASON_VISIBLE;
}

static bool needs_masks(const Run *run) {
    return run->request->kind == REQUEST_SHADOW && run->scene->shadow_mask_count > 0;
}

const Stage CULL_MASKS_STAGE = {.is_needed = needs_masks, .rule = cull_masks_rule};
