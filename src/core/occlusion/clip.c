// Sutherland and Hodgman, "Reentrant Polygon Clipping".
#include "core/occlusion/clip.h"

#include "core/base/compiler.h"

// A quad that is warped by more is clipped as two triangles, or its new corners would be in
// neither.
#define MAX_CLIPPED_WARP 0x1p-44

typedef struct {
    Vec3 corners[MAX_CLIPPED_CORNERS];
    int count;
} ClipPolygon;

static Vec3 crossing(Vec3 inside, double height, Vec3 outside, double depth) {
    return vec3_along(inside, vec3_sub(outside, inside), height / (height - depth));
}

static void cut(ClipPolygon *polygon, const Plane *plane) {
    double distances[MAX_CLIPPED_CORNERS];
    int outside = 0;
    for (int i = 0; i < polygon->count; i++) {
        distances[i] = plane_distance(plane, polygon->corners[i]);
        outside += distances[i] < 0;
    }
    if (outside == 0) {
        return;
    }
    // Rounding can dent a sliver, so that the plane crosses it more than twice.
    Vec3 kept[2 * MAX_CLIPPED_CORNERS];
    int count = 0;
    for (int i = 0, last = polygon->count - 1; i < polygon->count; last = i++) {
        if ((distances[i] < 0) != (distances[last] < 0)) {
            int in = distances[i] < 0 ? last : i, out = i + last - in;
            kept[count++] = crossing(polygon->corners[in], distances[in], polygon->corners[out],
                                     distances[out]);
        }
        if (distances[i] >= 0) {
            kept[count++] = polygon->corners[i];
        }
    }
    polygon->count = count <= MAX_CLIPPED_CORNERS ? count : 0;
    memcpy(polygon->corners, kept, (size_t)polygon->count * sizeof *kept);
}

// How far a crossing may be from where it should be, in pixels at a depth of 1.
static double clipping_error(const Projection *projection, const ClipPolygon *polygon) {
    Vec3 size = vec3_splat(0);
    for (int i = 0; i < polygon->count; i++) {
        size = vec3_max(size, vec3_abs(polygon->corners[i]));
    }
    return (size.x + size.y + size.z * projection->guard_band) * 4 * DBL_EPSILON;
}

// From clip space to the x, y and nearness of each corner.
static void clip(const Projection *projection, uint32_t planes, ClipPolygon *polygon) {
    double least_depth = clipping_error(projection, polygon) / projection->growth;
    for (; planes; planes &= planes - 1) {
        cut(polygon, &projection->planes[lowest_bit(planes)]);
    }
    for (int i = 0; i < GUARD_PLANES; i++) {
        cut(polygon, &projection->planes[i]);
    }
    for (int i = 0; i < polygon->count; i++) {
        Vec3 *corner = &polygon->corners[i];
        double w = projection->perspective ? corner->z : 1;
        if (!(w > least_depth && w > LEAST_DEPTH / 2)) {
            polygon->count = 0;
            return;
        }
        double inverse = 1 / w;
        *corner = xyz(corner->x * inverse, corner->y * inverse,
                      projection->perspective ? inverse : -corner->z);
    }
}

static void add_pieces(const ClipPolygon *polygon, Pieces *pieces) {
    for (int first = 1; first + 1 < polygon->count; first += 2, pieces->count++) {
        const int fan[QUAD_CORNERS] = {0, first, first + 1,
                                       first + 2 < polygon->count ? first + 2 : first + 1};
        for (int i = 0; i < QUAD_CORNERS; i++) {
            for (int axis = 0; axis < 3; axis++) {
                pieces->quads.at[i][axis][pieces->count] = (float)polygon->corners[fan[i]].at[axis];
            }
        }
    }
}

static bool shows_side(const Projection *projection, const Vec3 corners[3], Side side) {
    Vec3 normal = vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    double facing = projection->perspective ? vec3_dot(normal, corners[0]) : normal.z;
    return side & (facing < 0 ? SIDE_FRONT : SIDE_BACK);
}

static void add_polygon(const Projection *projection, const Placement *placement, Side side,
                        const Vec3 *corners, int count, Pieces *pieces) {
    ClipPolygon polygon;
    polygon.count = count;
    for (int i = 0; i < count; i++) {
        polygon.corners[i] = placement_point(placement, corners[i]);
    }
    if (shows_side(projection, polygon.corners, side)) {
        clip(projection, placement->planes, &polygon);
        add_pieces(&polygon, pieces);
    }
}

void cull_clip_quad(const Projection *projection, const Placement *placement, Side side,
                    const float *quad, size_t stride, Pieces *pieces) {
    Vec3 corners[QUAD_CORNERS];
    for (int i = 0; i < QUAD_CORNERS; i++, quad += 3 * stride) {
        corners[i] = xyz(quad[0], quad[stride], quad[2 * stride]);
    }
    bool is_pair = !vec3_equal(corners[2], corners[3]);
    bool is_whole = is_pair && quad_warp(corners) < MAX_CLIPPED_WARP;
    add_polygon(projection, placement, side, corners, is_whole ? QUAD_CORNERS : 3, pieces);
    if (is_pair && !is_whole) {
        corners[1] = corners[0];
        add_polygon(projection, placement, side, corners + 1, 3, pieces);
    }
}
