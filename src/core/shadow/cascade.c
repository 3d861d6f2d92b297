#include "core/shadow/cascade.h"

// Stands for the near depth of a camera whose own depends on a slant, as a share of the last split.
#define NOMINAL_NEAR 1e-3

static bool is_oblique(const Frustum *camera) {
    return vec3_length(vec3_cross(camera->planes[PLANE_NEAR].normal, camera->forward)) > 1e-4;
}

// The depths that are split. An oblique near plane tilts the far one too, so neither is used.
static Span split_range(const Light *light, const Frustum *camera) {
    if (!is_oblique(camera)) {
        return (Span){camera->near_depth, light_last_split(light, camera)};
    }
    return (Span){smaller(camera->near_depth, 0),
                  isfinite(light->distance) ? light->distance : camera->far_depth};
}

static double split_depth(const Light *light, const Frustum *camera, int number) {
    Span range = split_range(light, camera);
    if (light->split_count) {
        return number == 0 ? smaller(range.low, light->splits[0]) : light->splits[number - 1];
    }
    if (number == 0 || number == light->cascades) {
        return number == 0 ? range.low : range.high;
    }
    double from = camera->perspective && is_oblique(camera) ? range.high * NOMINAL_NEAR : range.low;
    double share = (double)number / light->cascades;
    double uniform = from + (range.high - from) * share;
    if (from <= 0) {
        return uniform;
    }
    double logarithmic = pow(from, 1 - share) * pow(range.high, share);
    return uniform + (logarithmic - uniform) * light->lambda;
}

Slice cull_cascade_slice(const Light *light, const Frustum *camera, int cascade) {
    double near_depth = split_depth(light, camera, cascade);
    double far_depth = split_depth(light, camera, cascade + 1);
    Slice slice = {near_depth, far_depth, near_depth, far_depth};
    if (cascade > 0 && light->overlap > 0) {
        slice.padded_near -=
            light->overlap * (near_depth - split_depth(light, camera, cascade - 1));
    }
    if (!light->split_count && cascade + 1 == light->cascades) {
        slice.padded_far = larger(far_depth, smaller(camera->padded_far, light->distance));
    }
    return slice;
}

static double farthest_corner(const Frustum *camera, double depth, Vec3 from) {
    double distance = 0;
    for (int i = 0; i < 4; i++) {
        distance = larger(distance, vec3_distance(edge_point(&camera->edges[i], depth), from));
    }
    return distance;
}

static Vec3 middle_at(const Frustum *camera, double depth) {
    Vec3 sum = vec3_add(edge_point(&camera->edges[0], depth), edge_point(&camera->edges[2], depth));
    return vec3_scale(sum, 0.5);
}

// Centred on the line between the slice's two faces, where both faces' corners are equally far.
static Sphere sphere_round(const Frustum *camera, Slice slice) {
    Vec3 start = middle_at(camera, slice.padded_near);
    Vec3 end = middle_at(camera, slice.padded_far);
    Vec3 line = vec3_sub(end, start);
    double near_radius = farthest_corner(camera, slice.padded_near, start);
    double far_radius = farthest_corner(camera, slice.padded_far, end);
    double lean = (far_radius * far_radius - near_radius * near_radius) / vec3_dot(line, line);
    Vec3 center = vec3_along(start, line, clamped((1 + lean) / 2, 0, 1));
    double radius = larger(farthest_corner(camera, slice.padded_near, center),
                           farthest_corner(camera, slice.padded_far, center));
    // Far enough from the origin, rounding makes the whole slice one point.
    return (Sphere){center, radius + 4 * DBL_EPSILON * vec3_largest(center)};
}

// A little more than is needed, in ten significant bits, so that rounding does not show in it.
static double steady_size(double needed, double previous) {
    if (previous >= needed && previous <= needed * (1 + 0x1p-7)) {
        return previous;
    }
    int exponent = 0;
    double fraction = frexp(larger(needed, 1 / MAX_COORDINATE), &exponent);
    return ldexp(ceil(fraction * 1024 + 0.3), exponent - 10);
}

Camera cull_cascade_fit(const Light *light, const Frustum *camera, Slice slice, double previous) {
    Sphere sphere = sphere_round(camera, slice);
    // A texel to spare on each side, of which snapping uses up to half.
    double half =
        steady_size(sphere.radius * light->resolution / (light->resolution - 2), previous);
    double texel = 2 * half / light->resolution;

    Pose pose = cull_pose_looking(vec3_splat(0), light->direction, xyz(0, 1, 0));
    const Vec3 axes[3] = {pose.right, pose.up, pose.forward};
    for (int i = 0; i < 3; i++) {
        double snapped = round(vec3_dot(axes[i], sphere.center) / texel) * texel;
        pose.position = vec3_along(pose.position, axes[i], snapped);
    }
    return (Camera){pose, lens_centered(false, half, half, -INFINITY, half)};
}

// The range grows by whole steps, so that it seldom changes, and always leaves float32 some room.
static double depth_covering(double depth, double half) {
    double step = half / 8;
    return larger(half, ceil(depth * (1 + 1e-5) / step + 0.01) * step);
}

void cull_cascade_close(Camera *cascade, Span casters) {
    Lens *lens = &cascade->lens;
    lens->near_depth = -depth_covering(-casters.low, lens->right);
    lens->far_depth = depth_covering(casters.high, lens->right);
}
