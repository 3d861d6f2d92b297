// The second rule: an item with `cull = false` joins every list that the first rule leaves open.
#include "core/pipeline/stage.h"

static bool needs_unculled(const Run *run) {
    return overrides_of(run).count > 0;
}

static bool apply_unculled(const Run *run, int list) {
    IdList overrides = overrides_of(run);
    for (size_t i = 0; i < overrides.count; i++) {
        uint32_t slot = overrides.at[i];
        if (scene_flag(run->scene, slot, OBJECT_UNCULLED) &&
            cull_masks_rule(run, list, slot) == REASON_VISIBLE && !cull_append(run, list, slot)) {
            return false;
        }
    }
    return true;
}

const Stage CULL_UNCULLED_STAGE = {needs_unculled, .apply = apply_unculled, .works_on_keys = true};
