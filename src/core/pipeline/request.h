// What one cull or query asks of a collection. It is a plain value, which may be copied.
#pragma once

#include "core/pipeline/view_result.h"
#include "core/shadow/cascade.h"

typedef enum {
    REQUEST_CAMERA,
    REQUEST_SHADOW,
    REQUEST_BOX,
    REQUEST_SPHERE,
    REQUEST_NEAREST, // within `sphere`, which grows until it holds enough
    REQUEST_RAY,
    REQUEST_SIGHT, // a ray against a scene's occluders
} RequestKind;

typedef struct {
    RequestKind kind;
    const Collection *source;
    Query query;
    Viewpoint viewpoint;
    Frustums frustums;        // a camera's, or a light's passes
    int first_list, end_list; // a light has a list for each pass, and all else has one

    bool has_limits; // limits and levels apply
    bool has_filter, has_policy;
    bool accepts_keys; // the result may hold integer items in place of slots
    uint32_t enough;   // of the nearest, so many are wanted
    uint32_t only;     // the one slot to consider, for an explanation; else NO_ID

    const ViewResult *view; // of the view that culls, or that is lent as the camera; or NULL
    Occlusion *occlusion;   // where a view that culls may draw; else NULL

    const Frustum *receivers; // a light's casters must shade it, unless it is NULL
    double min_caster_size;
    union {
        Aabb box;
        Sphere sphere;
        Ray ray;
        ShadowPlan shadow;
    };
} Request;

// Each begins a request, with no callbacks, and no limits but those that a whole source has.

void cull_request_camera(Request *request, const Collection *source, const Query *query,
                         const Frustums *camera);

// The caller has filled in `request->shadow`, and `passes` are its cameras as frustums.
void cull_request_shadow(Request *request, const Collection *source, const Query *query,
                         const Frustums *passes);

void cull_request_box(Request *request, const Collection *source, const Query *query,
                      const Aabb *box);
void cull_request_sphere(Request *request, const Collection *source, const Query *query,
                         const Sphere *sphere);
void cull_request_nearest(Request *request, const Collection *source, const Query *query,
                          Vec3 point, uint32_t count);
void cull_request_ray(Request *request, const Collection *source, const Query *query,
                      const Ray *ray);
void cull_request_sight(Request *request, const Collection *source, const Query *query, Vec3 from,
                        Vec3 to);

// Makes a cull measure distances and choose levels as the view did.
void cull_request_measure_as(Request *request, const ViewResult *view);

// For a query that is older than the latest change to its scene.
void cull_request_forget_removed_group(Request *request);

static inline bool request_is_cull(const Request *request) {
    return request->kind == REQUEST_CAMERA || request->kind == REQUEST_SHADOW;
}

static inline bool request_borrows_view(const Request *request) {
    return request->view && !request->occlusion;
}

// The view, if its slots are those of the request's own source.
static inline const ViewResult *view_of_source(const Request *request) {
    return request->view && request->view->source == request->source ? request->view : NULL;
}

// A bit for each of the frustums whose objects go into a list.
static inline unsigned frustums_of_list(const Request *request, int list) {
    return request->kind == REQUEST_CAMERA ? (unsigned)low_bits((uint64_t)request->frustums.count)
                                           : 1U << list;
}
