#include "core/frame/stats.h"

bool cull_view_count(View *view, Scene *scene, Context *context) {
    Request request;
    cull_scene_follow(scene);
    if (!cull_view_request(view, scene, &view->latest.camera, &request)) {
        return false;
    }
    request.query = view->latest.query;
    request.viewpoint = view->latest.viewpoint;
    request.query.resolution = 0;
    request.query.sort = SORT_NONE;
    request.query.max_count = NO_LIMIT;
    request.query.group = group_if_present(request.source, request.query.group);

    const Work latest_work = context->hits.work;
    bool has_room = cull_run(&request, context, NULL) == RUN_DONE;
    context->hits.work = latest_work;
    if (has_room) {
        Occlusion *occlusion = &view->latest.occlusion;
        size_t found = context->hits.lists[0].count;
        occlusion->tested = found > occlusion->passed ? found : occlusion->passed;
    }
    return has_room;
}

ViewStats cull_view_stats(const View *view) {
    ASSERT(!view_needs_count(view));
    const ViewResult *latest = &view->latest;
    const Occlusion *occlusion = &latest->occlusion;
    size_t occluded = occlusion->tested - occlusion->passed;
    return (ViewStats){latest->slots.count + latest->over_budget + occluded, occluded,
                       occlusion->drawn.count, occlusion->triangles};
}
