// Names an occluder that is in the way, for an explanation.
#include "core/occlusion/hides.h"
#include "core/pipeline/stage.h"

typedef struct {
    const Run *run;
    int list;
    uint32_t hidden;
} Inquiry;

// For an instance, the occluders are those of the view that is the camera.
static bool still_hides(const void *judge, uint32_t slot) {
    const Inquiry *inquiry = judge;
    const Run *run = inquiry->run;
    const Scene *scene = run->scene ? run->scene : as_scene(run->request->view->source);
    if (!collection_has(&scene->collection, slot) || !scene_flag(scene, slot, OBJECT_OCCLUDER)) {
        return false;
    }
    if (run->scene) {
        return slot != inquiry->hidden &&
               cull_judge_masks(run, inquiry->list, slot) == REASON_VISIBLE;
    }
    const Filter filter = filter_of(&run->request->view->query);
    return filter_judge(&filter, scene, slot) == FILTER_PASSED;
}

Reason cull_find_blocker(const Run *run, int list, const DepthBuffer *buffer, uint32_t slot,
                         uint32_t *blocker) {
    const PlacedShape shape = run->request->source->kind->shape(run->request->source, slot);
    if (!cull_depth_find_blocker(buffer, &shape, still_hides, &(Inquiry){run, list, slot},
                                 blocker)) {
        return REASON_FRUSTUM;
    }
    return *blocker == NO_ID ? REASON_VISIBLE : REASON_OCCLUDED;
}
