#include "core/pipeline/request.h"

#include "core/store/object.h"

// Field by field, since the union is large and seldom used whole.
static void begin(Request *request, RequestKind kind, const Collection *source, const Query *query,
                  Vec3 eye) {
    request->kind = kind;
    request->source = source;
    request->query = *query;
    request->viewpoint =
        (Viewpoint){.measure = query->measure, .eye = query->has_eye ? query->eye : eye};
    request->frustums.count = 0;
    request->has_limits = kind == REQUEST_CAMERA && source->common_lod;
    request->has_filter = request->has_policy = request->accepts_keys = false;
    request->first_list = 0;
    request->end_list = 1;
    request->view = NULL;
    request->occlusion = NULL;
    request->min_caster_size = 0;
    request->enough = NO_LIMIT;
    request->only = NO_ID;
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
    request->end_list = passes->count;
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

// These come nearest first, so their count needs no other order.
static void begin_proximity(Request *request, RequestKind kind, const Collection *source,
                            const Query *query, uint32_t count) {
    begin(request, kind, source, query, vec3_splat(0));
    request->enough = count < query->max_count ? count : query->max_count;
    request->query.sort = SORT_NONE;
    request->query.max_count = NO_LIMIT;
}

void cull_request_nearest(Request *request, const Collection *source, const Query *query,
                          Vec3 point, uint32_t count) {
    begin_proximity(request, REQUEST_NEAREST, source, query, count);
    request->sphere = (Sphere){point, -1};
}

void cull_request_ray(Request *request, const Collection *source, const Query *query,
                      const Ray *ray) {
    begin_proximity(request, REQUEST_RAY, source, query, NO_LIMIT);
    request->ray = *ray;
}

// The ends are left out, so that a floor does not block the view of what stands on it.
void cull_request_sight(Request *request, const Collection *source, const Query *query, Vec3 from,
                        Vec3 to) {
    double length = vec3_distance(from, to);
    double end = 0x1p-40 * (vec3_largest(from) + vec3_largest(to));
    Vec3 direction = length > 2 * end ? vec3_unit(vec3_sub(to, from)) : xyz(1, 0, 0);
    begin_proximity(request, REQUEST_SIGHT, source, query, 0);
    request->enough = length > 2 * end;
    request->ray = (Ray){vec3_along(from, direction, end), direction};
    request->query.max_distance = larger(length - 2 * end, 0);
    request->query.shapes = true;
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

void cull_request_forget_removed_group(Request *request) {
    Query *query = &request->query;
    if (query->has_group && !(collection_has(request->source, query->group) &&
                              scene_flag(as_scene(request->source), query->group, OBJECT_GROUP))) {
        query->group = NO_ID;
    }
}
