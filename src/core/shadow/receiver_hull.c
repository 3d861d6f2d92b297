// A point x shades the volume if, for some t >= 0, every plane p has p(x) >= t s, where s says how
// far the light is inside p. Fourier-Motzkin elimination of t leaves the planes with s >= 0, and a
// blend of each plane that holds the light with each that does not: the silhouette is among those.
// No corner or edge is used, so an open volume or a light on a face or edge is no special case.
#include "core/shadow/receiver_hull.h"

// `plane` blends unit planes by weights that sum to 1. Where the normals cancel it says nothing.
static void add_plane(Hull *hull, Plane plane, double slack) {
    if (hull->count < MAX_HULL_PLANES && vec3_largest(plane.normal) > 1e-6) {
        plane.offset += slack;
        hull->planes[hull->count++] = plane_normalized(plane);
    }
}

static void sweep(Hull *hull, const Light *light, const Plane *planes, int count) {
    bool has_position = light->kind != LIGHT_DIRECTIONAL;
    Vec3 travel = vec3_unit(light->direction);
    double sides[MAX_FRUSTUM_PLANES];
    double slack[MAX_FRUSTUM_PLANES];
    hull->count = 0;
    for (int i = 0; i < count; i++) {
        sides[i] = has_position ? plane_distance(&planes[i], light->position)
                                : -vec3_dot(planes[i].normal, travel);
        slack[i] = 64 * DBL_EPSILON * (fabs(planes[i].offset) + vec3_manhattan(light->position));
        if (sides[i] >= 0) {
            add_plane(hull, planes[i], slack[i]);
        } else if (has_position) {
            add_plane(hull, plane_through(light->position, planes[i].normal), slack[i]);
        }
    }
    for (int in = 0; in < count; in++) {
        for (int out = 0; sides[in] > 0 && out < count; out++) {
            if (sides[out] < 0) {
                double share = sides[in] / (sides[in] - sides[out]);
                double rest = sides[out] / (sides[out] - sides[in]);
                add_plane(hull, plane_blend(planes[out], share, planes[in], rest),
                          slack[in] + slack[out]);
            }
        }
    }
}

static void widen(Hull *hull, const Light *light, double map_width) {
    for (int i = 0; i < hull->count; i++) {
        hull->planes[i].offset += FILTER_TEXELS * map_width / light->resolution;
    }
}

// Texels grow with depth. A spot's planes are tilted by that, but an omni light's hull serves all
// its faces, and allows for the largest.
void cull_hull_of_frustum(Hull *hull, const Light *light, const Frustum *camera,
                          const Camera *pass) {
    sweep(hull, light, camera->planes, camera->plane_count);
    if (light->kind == LIGHT_OMNI) {
        widen(hull, light, 2 * pass->lens.right * pass->lens.far_depth);
        return;
    }
    const Plane depth = plane_through(light->position, pass->pose.forward);
    const int count = hull->count;
    hull->count = 0;
    for (int i = 0; i < count; i++) {
        add_plane(hull,
                  plane_blend(hull->planes[i], 1, depth,
                              FILTER_TEXELS * 2 * pass->lens.right / light->resolution),
                  0);
    }
}

void cull_hull_of_slice(Hull *hull, const Light *light, const Frustum *camera, Slice slice,
                        const Camera *cascade) {
    Vec3 forward = camera->forward;
    const Plane planes[PLANE_FAR + 1] = {
        camera->planes[PLANE_LEFT],
        camera->planes[PLANE_RIGHT],
        camera->planes[PLANE_BOTTOM],
        camera->planes[PLANE_TOP],
        plane_through(vec3_along(camera->eye, forward, slice.padded_near), forward),
        plane_through(vec3_along(camera->eye, forward, slice.padded_far), vec3_scale(forward, -1)),
    };
    sweep(hull, light, planes, PLANE_FAR + 1);
    widen(hull, light, 2 * cascade->lens.right);
}
