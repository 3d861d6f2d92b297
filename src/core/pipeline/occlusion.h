// What occlusion offers to the other stages, and to a view.
#pragma once

#include "core/pipeline/stage.h"

static inline bool request_draws_occluders(const Request *request) {
    return request->query.resolution > 0 && request->only == NO_ID;
}

// With no callback to wait for, occluders are drawn first, and the walk skips what they hide.
static inline bool request_draws_before_walk(const Request *request) {
    return request_draws_occluders(request) && !request_may_ask(request);
}

// The depth buffers that the walk may use, one for each frustum, or NULL.
static inline const DepthBuffer *buffers_for_walk(const Request *request) {
    bool is_lent = request->kind == REQUEST_CAMERA && request_borrows_view(request);
    if (!is_lent && !request_draws_before_walk(request)) {
        return NULL;
    }
    const Occlusion *occlusion = is_lent ? &request->view->occlusion : request->occlusion;
    return occlusion->drawn.count > 0 ? occlusion->buffers.at : NULL;
}

// blocker.c

// Of the occluders that the view drew, one that is now between a frustum's eye and an object that
// its depth buffer hides, or NO_ID.
uint32_t cull_find_blocker(const Run *run, int frustum, uint32_t slot);
