// Lights a picture from its depths alone. A plane comes out in one shade, and a jump in depth as a
// line.
#include "core/audit/picture.h"

static float nearness_at(const Picture *picture, int column, int row) {
    return picture->fronts.at[(size_t)row * (size_t)picture->width + (size_t)column].nearness;
}

// From a pixel's point to its neighbour's, which at the picture's edge is the one before.
static bool find_tangent(const Picture *picture, int column, int row, bool is_across,
                         Vec3 *tangent) {
    int step = (is_across ? column + 1 < picture->width : row + 1 < picture->height) ? 1 : -1;
    int columns[2] = {column, column + (is_across ? step : 0)};
    int rows[2] = {row, row + (is_across ? 0 : step)};
    Vec3 points[2];
    for (int i = 0; i < 2; i++) {
        if (columns[i] < 0 || rows[i] < 0 || isinf(nearness_at(picture, columns[i], rows[i]))) {
            return false;
        }
        Edge ray = cull_picture_ray(picture, columns[i], rows[i]);
        points[i] =
            vec3_scale(ray.step, depth_of(picture, nearness_at(picture, columns[i], rows[i])));
        points[i] = vec3_add(points[i], vec3_sub(ray.origin, picture->frustum->eye));
    }
    *tangent = vec3_sub(points[1], points[0]);
    return true;
}

int cull_picture_shade(const Picture *picture, int column, int row) {
    const Vec3 light = xyz(0.2, 0.77, 0.6);
    const int outline = LIGHTEST_SHADE / 4;
    Vec3 across;
    Vec3 down;
    if (isinf(nearness_at(picture, column, row))) {
        return 0;
    }
    if (!find_tangent(picture, column, row, true, &across) ||
        !find_tangent(picture, column, row, false, &down)) {
        return outline;
    }
    Vec3 normal = vec3_cross(across, down);
    Vec3 sight = cull_picture_ray(picture, column, row).step;
    double lit = vec3_dot(normal, light) / vec3_length(normal);
    lit = vec3_dot(normal, sight) > 0 ? -lit : lit;
    return lit >= -1 && lit <= 1 ? (int)(LIGHTEST_SHADE * (0.62 + 0.38 * lit) + 0.25) : outline;
}
