// A view after its cull: it stands for its camera, its limits and what its occluders hide.
#include "core/frame/view.h"

void cull_view_as_batch_camera(const View *view, Request *request) {
    request->view = &view->latest;
    request->view_is_camera = true;
    request->query.min_screen_size = view->latest.query.min_screen_size;
    request->has_limits |= request->query.min_screen_size > 0;
}

static bool find_sightlines(View *view) {
    ViewResult *latest = &view->latest;
    if (!ARRAY_RESERVE(view->memory, &latest->sightlines,
                       latest->occlusion.buffers.count * MAX_SIGHTLINES)) {
        return false;
    }
    for (int i = 0; i < (int)latest->occlusion.buffers.count; i++) {
        float depths[MAX_SIGHTLINES];
        cull_depth_read(&latest->occlusion.buffers.at[i], SIGHTLINE_COLUMNS, SIGHTLINE_ROWS,
                        depths);
        latest->sightlines.count +=
            cull_find_sightlines(depths, i, latest->sightlines.at + latest->sightlines.count);
    }
    return true;
}

bool cull_view_as_light_camera(View *view, Scene *scene, Request *request) {
    if (view->latest.source == &scene->collection) {
        cull_view_forget_removed(view);
    }
    request->view = &view->latest;
    request->view_is_camera = true;
    request->has_limits = true;
    cull_request_measure_as(request, &view->latest);
    bool lacks_sightlines = request->receivers && view->latest.occlusion.drawn.count > 0 &&
                            view->latest.sightlines.count == 0;
    return cull_collection_keep_spheres(&scene->collection) &&
           (!lacks_sightlines || find_sightlines(view));
}

static bool is_hidden_from(const View *view, int frustum, const PlacedShape *shape) {
    const Occlusion *occlusion = &view->latest.occlusion;
    return occlusion->drawn.count > 0 &&
           cull_occlusion_hides(occlusion, 1U << frustum, shape, NULL);
}

bool cull_view_sees_placed(const View *view, const PlacedShape *shape) {
    for (int i = 0; i < view->latest.camera.count && !shape_is_empty(&shape->local); i++) {
        if (cull_shape_in_frustum(shape, &view->frustums[i], NULL) &&
            !is_hidden_from(view, i, shape)) {
            return true;
        }
    }
    return false;
}

bool cull_view_sees(const View *view, const Shape *shape) {
    return cull_view_sees_placed(view, &(PlacedShape){.local = *shape, .transform = MAT4_IDENTITY});
}

// A narrow cone fits a box more closely than a sphere.
static PlacedShape box_round_spot(const Light *spot) {
    Camera camera;
    cull_light_cameras(spot, &camera);
    double rim = spot->range * camera.lens.right;
    PlacedShape shape = {.local.box = {xyz(-rim, -rim, 0), xyz(rim, rim, spot->range)},
                         .transform = MAT4_IDENTITY};
    const Vec3 columns[4] = {camera.pose.right, camera.pose.up, camera.pose.forward,
                             spot->position};
    for (int column = 0; column < 4; column++) {
        mat4_set_column(&shape.transform, column, columns[column]);
    }
    return shape;
}

bool cull_view_sees_light(const View *view, const Light *light) {
    const PlacedShape sphere = {.local = {.is_sphere = true, .sphere = cull_light_sphere(light)},
                                .transform = MAT4_IDENTITY};
    const PlacedShape tighter = light->kind == LIGHT_SPOT ? box_round_spot(light) : sphere;
    for (int i = 0; i < view->latest.camera.count; i++) {
        if (cull_light_meets(light, &view->frustums[i]) && !is_hidden_from(view, i, &sphere) &&
            !(light->kind == LIGHT_SPOT && is_hidden_from(view, i, &tighter))) {
            return true;
        }
    }
    return false;
}
