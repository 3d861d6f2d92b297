#include "core/shadow/light.h"

// Forward and up, in the order and orientation of a cube map's faces.
static const Vec3 FACES[6][2] = {
    {{{1, 0, 0}}, {{0, -1, 0}}},  {{{-1, 0, 0}}, {{0, -1, 0}}}, {{{0, 1, 0}}, {{0, 0, 1}}},
    {{{0, -1, 0}}, {{0, 0, -1}}}, {{{0, 0, 1}}, {{0, -1, 0}}},  {{{0, 0, -1}}, {{0, -1, 0}}},
};

int cull_light_pass_count(const Light *light) {
    if (light->kind == LIGHT_DIRECTIONAL) {
        return light->split_count ? light->split_count : light->cascades;
    }
    return light->kind == LIGHT_OMNI ? 6 : 1;
}

// tan(pi / 4) comes out a step short of 1, which would leave cracks between the faces.
static double slope_of(const Light *light) {
    return light->half_angle == PI / 4 ? 1 : tan(light->half_angle);
}

void cull_light_cameras(const Light *light, Camera *cameras) {
    double slope = slope_of(light);
    Lens lens = lens_centered(true, slope, slope, light_near_depth(light), light->range);
    if (light->kind == LIGHT_SPOT) {
        *cameras =
            (Camera){cull_pose_looking(light->position, light->direction, xyz(0, 1, 0)), lens};
        return;
    }
    for (int face = 0; face < 6; face++) {
        Vec3 forward = FACES[face][0];
        Vec3 up = FACES[face][1];
        cameras[face] = (Camera){{light->position, vec3_cross(forward, up), up, forward}, lens};
    }
}

// A narrow cone's sphere passes through its apex and rim. A wide one's rim is a great circle.
Sphere cull_light_sphere(const Light *light) {
    if (light->kind == LIGHT_OMNI) {
        return (Sphere){light->position, light->range};
    }
    double slope = slope_of(light);
    double radius = light->range * (slope < 1 ? (1 + slope * slope) / 2 : slope);
    Vec3 center =
        vec3_along(light->position, vec3_unit(light->direction), smaller(radius, light->range));
    return (Sphere){center, radius_rounded_up(radius)};
}

// A cone is the hull of its apex and its base, so it is behind a plane when both are.
static bool cone_is_behind(const Light *light, const Plane *plane) {
    Vec3 axis = vec3_unit(light->direction);
    double rim = light->range * slope_of(light) * vec3_length(vec3_cross(axis, plane->normal));
    return cull_plane_clearance(plane, light->position, 0) < 0 &&
           cull_plane_clearance(plane, vec3_along(light->position, axis, light->range), rim) < 0;
}

bool cull_light_meets(const Light *light, const Frustum *frustum) {
    for (int i = 0; light->kind == LIGHT_SPOT && i < frustum->plane_count; i++) {
        if (cone_is_behind(light, &frustum->planes[i])) {
            return false;
        }
    }
    Sphere sphere = cull_light_sphere(light);
    return cull_frustum_classify_sphere(frustum, &sphere) != OUTSIDE &&
           cull_sphere_meets_aabb(&sphere, &frustum->bounds);
}

double cull_light_screen_size(const Light *light, const Frustum *camera) {
    Sphere sphere = cull_light_sphere(light);
    ViewHeight height = cull_frustum_height(camera);
    double distance = vec3_distance(sphere.center, camera->eye);
    return 2 * sphere.radius / larger(height.base + height.slope * distance, DBL_MIN);
}
