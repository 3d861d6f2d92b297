// The first rule: what is hidden, on other layers, outside the group, masked out of a shadow pass
// or stood in for is dropped. The index judges the first two for the objects that it finds.
#include "core/pipeline/stage.h"

static Reason filter_masks(const Scene *scene, const Query *query, uint32_t slot) {
    static const Reason reasons[] = {[FILTER_PASSED] = REASON_VISIBLE,
                                     [FILTER_HIDDEN] = REASON_HIDDEN,
                                     [FILTER_LAYERS] = REASON_LAYERS,
                                     [FILTER_GROUP] = REASON_GROUP};
    const Filter filter = filter_of(query);
    return reasons[filter_judge(&filter, scene, slot)];
}

static Reason shadow_masks(const Run *run, int pass, uint32_t slot) {
    const Request *request = run->request;
    if (request->kind != REQUEST_SHADOW || !scene_flag(run->scene, slot, OBJECT_SHADOW_MASKS)) {
        return REASON_VISIBLE;
    }
    if (scene_flag(run->scene, slot, OBJECT_NO_SHADOW)) {
        return REASON_NO_SHADOW;
    }
    bool is_masked = request->shadow.light.kind == LIGHT_DIRECTIONAL &&
                     !(extras_of(run->scene, slot)->cascade_mask >> pass & 1);
    return is_masked ? REASON_CASCADE_MASK : REASON_VISIBLE;
}

Reason cull_judge_masks(const Run *run, int list, uint32_t slot) {
    if (!run->scene) {
        return index_layers(&run->request->source->index, slot) ? REASON_VISIBLE : REASON_HIDDEN;
    }
    Reason reason = filter_masks(run->scene, &run->request->query, slot);
    reason = reason == REASON_VISIBLE ? shadow_masks(run, list, slot) : reason;
    return reason == REASON_VISIBLE && run->scene->proxy_count ? cull_judge_proxies(run, slot)
                                                               : reason;
}

static bool needs_masks(const Run *run) {
    return run->scene &&
           (run->request->query.has_group || run->scene->proxy_count > 0 ||
            (run->request->kind == REQUEST_SHADOW && run->scene->shadow_mask_count > 0));
}

const Stage CULL_MASKS_STAGE = {.is_needed = needs_masks, .judge = cull_judge_masks};
