// What one cull asks of a collection. It is a plain value, which may be copied.
#pragma once

#include "core/pipeline/pass_occlusion.h"
#include "core/pipeline/view_result.h"
#include "core/shadow/cascade.h"

typedef enum { REQUEST_CAMERA, REQUEST_SHADOW } RequestKind;

typedef struct {
    RequestKind kind;
    const Collection *source;
    Query query;
    Viewpoint viewpoint;
    Frustums frustums; // a camera's, or a light's passes
    int list_count;    // a light has a list for each pass, and a camera has one

    bool has_limits; // limits and levels apply
    bool has_filter, has_policy;
    bool accepts_keys; // the result may hold integer items in place of slots

    const ViewResult *view; // that of the view that culls, or that is the camera; or NULL
    bool view_is_camera;

    // Where to draw, if the query has a resolution: a view's, or one for each pass of a light.
    Occlusion *occlusion;
    PassOcclusion *pass_occlusions;

    const Frustum *receivers; // a light's casters must shade it, unless it is NULL
    double min_caster_size;
    ShadowPlan shadow;
} Request;

// Each begins a request, with no callbacks, and no limits but those that a whole source has.

void cull_request_camera(Request *request, const Collection *source, const Query *query,
                         const Frustums *camera);

// The caller has filled in `request->shadow`, and `passes` are its cameras as frustums.
void cull_request_shadow(Request *request, const Collection *source, const Query *query,
                         const Frustums *passes);

// Makes a cull measure distances and choose levels as the view did.
void cull_request_measure_as(Request *request, const ViewResult *view);

// The view, if its slots are those of the request's own source.
static inline const ViewResult *view_of_source(const Request *request) {
    return request->view && request->view->source == request->source ? request->view : NULL;
}

// A bit for each of the frustums whose objects go into a list.
static inline unsigned frustums_of_list(const Request *request, int list) {
    return request->kind == REQUEST_CAMERA ? (unsigned)low_bits((uint64_t)request->frustums.count)
                                           : 1U << list;
}
