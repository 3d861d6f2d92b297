// The camera of instances and cells, which may borrow from a view.
#include "binding/geometry/frustum.h"
#include "binding/instances/instances.h"
#include "binding/view/view.h"

void cull_read_batch_camera(Argument given, BatchCamera *camera) {
    camera->view = cull_to_object(given.L, given.index, &CULL_VIEW) ? given.index : 0;
    camera->eye_view = camera->view;
    camera->has_measure = false;
    if (!camera->view) {
        cull_read_camera(given, &camera->frustums);
    }
}

int cull_read_batch_query(const Options *options, BatchCamera *camera, Query *query) {
    lua_State *L = options->L;
    int eye = option(options, KEY_EYE).index;
    if (cull_to_object(L, eye, &CULL_VIEW)) {
        lua_pushvalue(L, eye);
        camera->eye_view = lua_gettop(L);
        lua_pushnil(L);
        lua_replace(L, eye);
    }
    camera->has_measure = is_given(option(options, KEY_MEASURE));
    return cull_read_query(options, query).filter;
}

// The call's own `eye` and `measure` come before a view's.
static void measure_as(const View *view, const Query *query, bool has_measure, Request *request) {
    cull_request_measure_as(request, &view->latest);
    if (query->has_eye) {
        request->query.has_eye = true;
        request->viewpoint.eye = query->eye;
    }
    if (has_measure) {
        request->viewpoint.measure = query->measure;
    }
}

void cull_request_batch(lua_State *L, Request *request, Collection *source, const Query *query,
                        const BatchCamera *camera) {
    const View *view =
        camera->view ? cull_read_culled_view(argument(L, camera->view, "camera")) : NULL;
    cull_request_camera(request, source, query, view ? &view->latest.camera : &camera->frustums);
    if (view) {
        cull_view_lend_camera(view, request);
    }
    if (camera->eye_view) {
        measure_as(cull_read_culled_view(argument(L, camera->eye_view, "eye")), query,
                   camera->has_measure, request);
    }
    cull_check_request(L, request);
    check_memory(L, !request->has_limits || cull_collection_keep_spheres(source));
}
