// A view's choice between a group and the proxy that stands in for it. The members and the proxy
// each ask the same question of the group, so they can only change places together.
#include "core/pipeline/stage.h"

// Whichever of the two is in the view's result stays a little longer.
static double switching_distance(const Request *request, uint32_t group, const Extras *extras) {
    double share = request->query.limit_hysteresis;
    if (view_level(request->view, extras->partner)) {
        return extras->proxy_distance * (1 - share);
    }
    return extras->proxy_distance * (view_level(request->view, group) ? 1 + share : 1);
}

static bool is_shown(const Run *run, const Query *query, uint32_t slot) {
    const Filter filter = filter_of(query);
    return filter_judge(&filter, run->scene, slot) == FILTER_PASSED;
}

static bool is_replaced(const Run *run, uint32_t group) {
    const Request *request = run->request;
    const Extras *extras = extras_of(run->scene, group);
    uint32_t proxy = extras->partner;
    if (proxy == NO_ID || !is_shown(run, &request->query, proxy) ||
        (request->view_is_camera && !is_shown(run, &request->view->query, proxy))) {
        return false;
    }
    double distance = distance_of(&request->viewpoint, request->source, proxy,
                                  collection_sphere(request->source, proxy).center);
    return distance * request->query.distance_scale >= switching_distance(request, group, extras);
}

static bool is_in_replaced_group(const Run *run, uint32_t slot) {
    uint32_t group = cull_scene_group_with_proxy(run->scene, slot);
    while (group != NO_ID && !is_replaced(run, group)) {
        group = cull_scene_group_with_proxy(run->scene, group);
    }
    return group != NO_ID;
}

Reason cull_judge_proxies(const Run *run, uint32_t slot) {
    bool has_view = view_of_source(run->request);
    if (scene_flag(run->scene, slot, OBJECT_PROXY)) {
        uint32_t group = extras_of(run->scene, slot)->partner;
        if (!has_view || !is_replaced(run, group) || is_in_replaced_group(run, group)) {
            return REASON_PROXY;
        }
    }
    return has_view && is_in_replaced_group(run, slot) ? REASON_PROXY : REASON_VISIBLE;
}
