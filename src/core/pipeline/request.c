#include "core/pipeline/request.h"

// Field by field, since the plan is large and only a light has one.
static void begin(Request *request, RequestKind kind, const Collection *source, const Query *query,
                  Vec3 eye) {
    request->kind = kind;
    request->source = source;
    request->query = *query;
    request->viewpoint =
        (Viewpoint){.measure = query->measure, .eye = query->has_eye ? query->eye : eye};
    request->frustums.count = 0;
    request->has_limits = kind == REQUEST_CAMERA && source->common_lod;
    request->has_filter = request->has_policy = request->accepts_keys = request->view_is_camera =
        false;
    request->list_count = 1;
    request->view = NULL;
    request->occlusion = NULL;
    request->pass_occlusions = NULL;
    request->min_caster_size = 0;
    request->receivers = NULL;
}

void cull_request_camera(Request *request, const Collection *source, const Query *query,
                         const Frustums *camera) {
    begin(request, REQUEST_CAMERA, source, query, camera->at[0]->eye);
    request->frustums = *camera;
    request->viewpoint.axis = camera->at[0]->forward;
    request->viewpoint.height = cull_frustum_height(camera->at[0]);
}

void cull_request_shadow(Request *request, const Collection *source, const Query *query,
                         const Frustums *passes) {
    begin(request, REQUEST_SHADOW, source, query, request->shadow.light.position);
    request->frustums = *passes;
    request->list_count = passes->count;
    request->query.layers = request->shadow.light.layers;
}

void cull_request_measure_as(Request *request, const ViewResult *view) {
    Query *query = &request->query;
    request->viewpoint = view->viewpoint;
    query->has_eye = view->query.has_eye || view->camera.at[0]->is_camera;
    query->max_distance = view->query.max_distance;
    query->distance_scale = view->query.distance_scale;
    query->lod_scale = view->query.lod_scale;
    request->has_limits |= isfinite(query->max_distance);
    if (view->source == request->source) {
        query->hysteresis = view->query.hysteresis;
        query->limit_hysteresis = view->query.limit_hysteresis;
    }
}
