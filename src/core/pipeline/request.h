// What one cull or query asks of a collection. It is a plain value, which may be copied, and it
// only reads what it points at.
#pragma once

#include "core/pipeline/viewpoint.h"
#include "core/shadow/cascade.h"

typedef enum { SORT_NEAR, SORT_FAR, SORT_KEY, SORT_NONE, SORT_SLOT } Sort;

// The options that a user gives.
typedef struct {
    uint32_t layers;
    bool exact, has_eye;
    Sort sort;
    Vec3 eye;
    double max_distance; // a view's limit, or the length of a ray
    double min_screen_size, lod_scale, hysteresis;
} Query;

#define QUERY_DEFAULTS                                                                             \
    ((Query){.layers = UINT32_MAX, .sort = SORT_NONE, .max_distance = INFINITY, .lod_scale = 1})

// What a view remembers of the object in a slot. The pipeline reads only `level`.
typedef struct {
    uint8_t level;     // from 1, or 0 if it is not in the result
    bool is_announced; // the events have said that it is in view
    bool is_leaving;   // and its leave is queued
    uint8_t cull;      // the low byte of the number of the latest cull that kept it
} ItemState;

typedef ARRAY(ItemState) ItemStates;

typedef enum {
    REQUEST_CAMERA,
    REQUEST_SHADOW,
    REQUEST_BOX,
    REQUEST_SPHERE,
    REQUEST_RAY
} RequestKind;

typedef struct {
    RequestKind kind;
    const Collection *source;
    Query query;
    Viewpoint viewpoint;
    Frustums frustums; // a camera's, or a light's passes

    bool has_limits;            // limits and levels apply
    const ItemStates *previous; // NULL without a view
    bool has_filter;
    bool accepts_keys; // the result may hold integer items in place of slots
    uint32_t enough;   // callbacks stop once they have kept so many
    uint32_t only;     // the one slot to consider, for an explanation; else NO_ID

    const Frustum *receivers; // a light's casters must shade it, unless it is NULL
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
void cull_request_ray(Request *request, const Collection *source, const Query *query,
                      const Ray *ray);

static inline bool request_is_cull(const Request *request) {
    return request->kind == REQUEST_CAMERA || request->kind == REQUEST_SHADOW;
}

// A light has a list for each pass, and all else has one.
static inline int request_list_count(const Request *request) {
    return request->kind == REQUEST_SHADOW ? request->frustums.count : 1;
}

// A bit for each of the frustums whose objects go into a list.
static inline unsigned frustums_of_list(const Request *request, int list) {
    return request->kind == REQUEST_CAMERA ? (unsigned)low_bits((uint64_t)request->frustums.count)
                                           : 1U << list;
}
