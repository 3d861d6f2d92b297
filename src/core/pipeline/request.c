#include "core/pipeline/request.h"

// Field by field, since the union is large and seldom used whole.
static void begin(Request *request, RequestKind kind, const Collection *source, const Query *query,
                  Vec3 eye) {
    request->kind = kind;
    request->source = source;
    request->query = *query;
    request->viewpoint = (Viewpoint){.eye = query->has_eye ? query->eye : eye};
    request->frustums.count = 0;
    request->has_limits = kind == REQUEST_CAMERA && source->common_lod;
    request->has_filter = request->accepts_keys = false;
    request->previous = NULL;
    request->enough = UINT32_MAX;
    request->only = NO_ID;
    request->receivers = NULL;
}

void cull_request_camera(Request *request, const Collection *source, const Query *query,
                         const Frustums *camera) {
    begin(request, REQUEST_CAMERA, source, query, camera->at[0]->eye);
    request->frustums = *camera;
    request->viewpoint.height = cull_frustum_height(camera->at[0]);
}

void cull_request_shadow(Request *request, const Collection *source, const Query *query,
                         const Frustums *passes) {
    begin(request, REQUEST_SHADOW, source, query, request->shadow.light.position);
    request->frustums = *passes;
    request->query.layers = request->shadow.light.layers;
}

void cull_request_box(Request *request, const Collection *source, const Query *query,
                      const Aabb *box) {
    begin(request, REQUEST_BOX, source, query, cull_aabb_center(box, vec3_splat(0)));
    request->box = *box;
}

void cull_request_sphere(Request *request, const Collection *source, const Query *query,
                         const Sphere *sphere) {
    begin(request, REQUEST_SPHERE, source, query, sphere->center);
    request->sphere = *sphere;
}

void cull_request_ray(Request *request, const Collection *source, const Query *query,
                      const Ray *ray) {
    begin(request, REQUEST_RAY, source, query, ray->origin);
    request->ray = *ray;
    request->query.sort = SORT_NONE;
}
