// The camera of instances and cells, which may be a view.
#include "binding/geometry/frustum.h"
#include "binding/instances/instances.h"
#include "binding/support/vector.h"
#include "binding/view/view.h"

void cull_read_batch_camera(Argument given, BatchCamera *camera) {
    camera->view = cull_to_object(given.L, given.index, &CULL_VIEW) ? given.index : 0;
    camera->eye_view = camera->view;
    if (!camera->view) {
        cull_read_camera(given, &camera->frustums);
    }
}

void cull_read_batch_query(Argument table, unsigned call, BatchCamera *camera,
                           QueryOptions *options) {
    lua_State *L = table.L;
    cull_read_query(table, call, options);
    if (options->eye && cull_to_object(L, options->eye, &CULL_VIEW)) {
        camera->eye_view = options->eye;
    } else if (has_value(L, options->eye)) {
        options->query.has_eye = true;
        options->query.eye = cull_read_point(argument(L, options->eye, "eye"));
    }
}

// The call's own `eye` and `measure` come before a view's.
static void measure_as(const View *view, const Query *query, Request *request) {
    cull_request_measure_as(request, &view->latest);
    if (query->has_eye) {
        request->query.has_eye = true;
        request->viewpoint.eye = query->eye;
    }
    if (query->measure != MEASURE_NONE) {
        request->viewpoint.measure = query->measure;
    }
}

void cull_request_batch(lua_State *L, Request *request, Collection *source, const Query *query,
                        const BatchCamera *camera) {
    const View *view =
        camera->view ? cull_read_culled_view(argument(L, camera->view, "camera")) : NULL;
    cull_request_camera(request, source, query, view ? &view->latest.camera : &camera->frustums);
    if (view) {
        cull_view_as_batch_camera(view, request);
    }
    if (camera->eye_view) {
        measure_as(cull_read_culled_view(argument(L, camera->eye_view, "eye")), query, request);
    }
    cull_check_request(L, request);
    check_memory(L, !request->has_limits || cull_collection_keep_spheres(source));
}
