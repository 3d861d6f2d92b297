// Putting a face into the picture, with one of its corners in each lane. Include a wide_*.h and a
// double4_*.h first.
//
// Hosts place things in float32, so edges that are meant to meet miss each other a little. Each
// edge therefore has a slack, in the world's units, within which a fragment's corner counts as on
// it. That is the only way in which a face covers more than it should. Its depth errs only toward
// far.
#pragma once

#include "core/occlusion/kernel_cover.h"

// The share of its depth by which a face is moved back, so that it hides no decal.
#define DEPTH_BIAS 0x1p-16

// The share of its nearness that a face must add to a fragment's.
#define LEAST_GAIN 0x1p-14

// A face counts as twice as far away if the square of its width is so many pixels.
#define THIN_FACE_PIXELS 14

// As a share of the distance from the eye: more than doubles err by here.
#define FACE_ROUNDING 0x1p-45

// A face that is seen almost edge on gets no more slack than this share of the eye's height above
// it, or it would grow out of all proportion along its own plane.
#define HEIGHT_SLACK 0x1p-4

WIDE Double4 heights_over(const Plane *plane, const FourPoints *points) {
    const Vec3 normal = plane->normal;
    return double4_plus(double4_add(double4_add(double4_times(points->x, normal.x),
                                                double4_times(points->y, normal.y)),
                                    double4_times(points->z, normal.z)),
                        plane->offset);
}

WIDE void unpack_points(const FourPoints *points, Vec3 corners[4]) {
    double lanes[3][4];
    double4_store(lanes[0], points->x);
    double4_store(lanes[1], points->y);
    double4_store(lanes[2], points->z);
    for (int i = 0; i < 4; i++) {
        corners[i] = xyz(lanes[0][i], lanes[1][i], lanes[2][i]);
    }
}

WIDE double noise_of(const FourPoints *points) {
    const Double4 sizes = double4_add(double4_add(double4_abs(points->x), double4_abs(points->y)),
                                      double4_abs(points->z));
    return FACE_ROUNDING * greatest_of_each(sizes, sizes).x;
}

// It is where `normal . point` = `height`, and the normal points away from the eye.
typedef struct {
    Vec3 normal;
    double height;
    double turn;          // 1 if the face runs round the picture as a Fragment does, and else -1
    double noise, margin; // in the world's units; the second has the thickness too
} FacePlane;

// False if the face is seen edge on.
WIDE bool find_plane(bool perspective, const Vec3 corners[3], double noise, double thickness,
                     FacePlane *plane) {
    const Vec3 normal =
        vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[1]));
    const double height = vec3_dot(normal, corners[0]), size = vec3_manhattan(normal);
    const double turn = copysign(1, perspective ? height : normal.z);
    *plane = (FacePlane){vec3_scale(normal, turn), height * turn, turn, noise, noise + thickness};
    return perspective ? plane->height > plane->margin * size
                       : plane->normal.z > FACE_ROUNDING * size;
}

// Whether any of the projection's planes may cut it.
WIDE bool needs_clipping(const Projection *projection, const Surface *surface,
                         const FourPoints *corners, double margin) {
    const Double4 clearance = double4_splat(2 * (vec3_manhattan(surface->rounding) + margin));
    uint32_t cut = 0;
    for (int i = 0; i < projection->plane_count; i++) {
        cut |= double4_less(heights_over(&projection->planes[i], corners), clearance);
    }
    return cut;
}

// A face's corners in the picture.
typedef struct {
    FourPoints corners[MAX_FOURS]; // z is nearness
    Point low, high;
    Span nearness;
} Projected;

WIDE void project_corners(bool perspective, const FourPoints *corners, int fours,
                          Projected *projected) {
    const Double4 most = double4_splat(INFINITY), least = double4_splat(-INFINITY);
    Double4 low[3] = {most, most, most}, high[3] = {least, least, least};
    for (int i = 0; i < fours; i++) {
        Double4 own[3] = {corners[i].x, corners[i].y, double4_sub(double4_splat(0), corners[i].z)};
        if (perspective) {
            own[2] = double4_div(double4_splat(1),
                                 double4_max(corners[i].z, double4_splat(LEAST_DEPTH)));
            own[0] = double4_mul(own[0], own[2]);
            own[1] = double4_mul(own[1], own[2]);
        }
        projected->corners[i] = (FourPoints){own[0], own[1], own[2]};
        for (int k = 0; k < 3; k++) {
            low[k] = double4_min(low[k], own[k]);
            high[k] = double4_max(high[k], own[k]);
        }
    }
    const Point nearness = least_of_each(low[2], double4_sub(double4_splat(0), high[2]));
    projected->low = least_of_each(low[0], low[1]);
    projected->high = greatest_of_each(high[0], high[1]);
    projected->nearness = (Span){nearness.x, -nearness.y};
}

// Twice its area, over the diagonal of its rectangle. Thin faces cut much and hide little.
WIDE double squared_width(const Projected *projected, int fours) {
    Double4 areas = double4_splat(0);
    for (int i = 0; i < fours; i++) {
        const int next = i + 1 < fours ? i + 1 : 0;
        const Double4 x = projected->corners[i].x, y = projected->corners[i].y;
        areas = double4_add(
            areas, double4_sub(double4_mul(x, double4_next(y, projected->corners[next].y)),
                               double4_mul(y, double4_next(x, projected->corners[next].x))));
    }
    const Point size = point_sub(projected->high, projected->low);
    const double area = sum_of(areas);
    return area * area / (size.x * size.x + size.y * size.y + DBL_MIN);
}

WIDE Double4 coordinates_of(const FourPoints *points, Vec3 origin) {
    return double4_max(double4_max(double4_abs(double4_plus(points->x, -origin.x)),
                                   double4_abs(double4_plus(points->y, -origin.y))),
                       double4_abs(double4_plus(points->z, -origin.z)));
}

// The slack of four edges, by the coordinates of their ends.
WIDE Double4 slacks_of(const Surface *surface, const FourPoints *own, const FourPoints *next,
                       Span limits) {
    const Double4 starts = coordinates_of(own, surface->world_origin),
                  ends = double4_next(starts, coordinates_of(next, surface->world_origin));
    const double least = larger(COORDINATE_SLACK * surface->coordinates.low, limits.low);
    return double4_min(double4_max(double4_times(double4_max(starts, ends), COORDINATE_SLACK),
                                   double4_splat(least)),
                       double4_splat(limits.high));
}

// A line is scaled as the plane through it and the eye, over its slack.
WIDE void set_edges(bool perspective, const Projected *projected, int own, int next, Double4 slacks,
                    double turn, ScreenFace *screen) {
    const Double4 x = projected->corners[own].x, y = projected->corners[own].y;
    const Double4 a = double4_sub(y, double4_next(y, projected->corners[next].y)),
                  b = double4_sub(double4_next(x, projected->corners[next].x), x);
    const Double4 minus_c = double4_add(double4_mul(a, x), double4_mul(b, y));
    Double4 length = double4_max(double4_abs(a), double4_abs(b));
    if (perspective) {
        length = double4_max(length, double4_abs(minus_c));
    }
    const Double4 scale = double4_div(
        double4_splat(turn), double4_max(double4_mul(length, slacks), double4_splat(DBL_MIN)));
    const size_t first = 4 * (size_t)own;
    double4_store(screen->edges.a + first, double4_plus(double4_mul(a, scale), screen->slack.a));
    double4_store(screen->edges.b + first, double4_plus(double4_mul(b, scale), screen->slack.b));
    double4_store(screen->edges.c + first,
                  double4_sub(double4_splat(screen->slack.c), double4_mul(minus_c, scale)));
}

WIDE void set_depth(const Projection *projection, const Surface *surface, const FacePlane *plane,
                    Span nearness, ScreenFace *screen) {
    const Vec3 normal = plane->normal;
    const double height = plane->height + along_normal(projection, surface->drift, normal) +
                          plane->margin * vec3_manhattan(normal);
    if (projection->perspective) {
        const double scale = (1 - DEPTH_BIAS) / height;
        screen->slack = screen->nearness =
            (Line){normal.x * scale, normal.y * scale, normal.z * scale};
        screen->least_slack = nearness.low;
        screen->least_gain = LEAST_GAIN * nearness.low;
        return;
    }
    const double scale = 1 / normal.z;
    const double magnitude = larger(-nearness.low, nearness.high) + fabs(projection->down.y);
    screen->nearness =
        (Line){normal.x * scale, normal.y * scale, -height * scale - DEPTH_BIAS * magnitude};
    screen->slack = (Line){.c = 1};
    screen->least_slack = 1;
    screen->least_gain = LEAST_GAIN * magnitude;
}

WIDE void set_discount(const Projected *projected, int fours, Discount discount,
                       ScreenFace *screen) {
    screen->worth_gain =
        screen->least_gain + (1 - discount.factor) * projected->nearness.low - discount.offset;
    for (int i = 0; i < fours; i++) {
        const FourPoints *own = &projected->corners[i];
        screen->corners[i] = (FourPoints){
            own->x, own->y, double4_plus(double4_times(own->z, discount.factor), discount.offset)};
    }
}

// The corners are within the frustum's other planes, and `fours` is a constant for the usual face.
WIDE bool draw_corners(DepthBuffer *buffer, const Surface *surface, const FacePlane *plane,
                       const FourPoints *corners, int count, int fours) {
    const Projection *projection = &buffer->projection;
    const bool perspective = projection->perspective;
    Projected projected;
    project_corners(perspective, corners, fours, &projected);
    const double steepest = HEIGHT_SLACK * plane->height / vec3_manhattan(plane->normal);
    const Span slacks = {plane->noise,
                         larger(plane->noise, smaller(COORDINATE_SLACK * surface->coordinates.high,
                                                      perspective ? steepest : INFINITY))};
    const ScreenRect *picture = &projection->picture;
    const Point farthest = point_max(projected.high, point_sub(point_splat(0), projected.low));
    const double off_axis = smaller(larger(farthest.x, farthest.y), projection->extent);
    const double padding =
        slacks.high * (perspective ? projected.nearness.high * (1 + off_axis) : 1);
    const Window reached = {
        point_max(point_sub(projected.low, point_splat(padding)), xy(picture->left, picture->top)),
        point_min(point_add(projected.high, point_splat(padding)),
                  xy(picture->right, picture->bottom))};
    if (point_less(reached.high, reached.low)) {
        return true;
    }
    const Discount discount =
        depth_discount(buffer, (float)squared_width(&projected, fours), THIN_FACE_PIXELS);
    ScreenFace screen;
    screen.low = projected.low;
    screen.high = projected.high;
    screen.padding = padding;
    screen.slot = surface->slot;
    screen.edges.count = count;
    set_depth(projection, surface, plane, projected.nearness, &screen);
    set_discount(&projected, fours, discount, &screen);
    for (int i = 0; i < fours; i++) {
        const int next = i + 1 < fours ? i + 1 : 0;
        set_edges(perspective, &projected, i, next,
                  slacks_of(surface, corners + i, corners + next, slacks), plane->turn, &screen);
    }
    return cover_face(buffer, &screen, reached,
                      discounted(discount, (float)projected.nearness.high));
}

WIDE FourPoints pack_points(const ViewFace *face, int first) {
    const Vec3 *p[4];
    for (int i = 0; i < 4; i++) {
        p[i] = &face->corners[first + i < face->count ? first + i : 0];
    }
    return (FourPoints){double4_of(xy(p[0]->x, p[1]->x), xy(p[2]->x, p[3]->x)),
                        double4_of(xy(p[0]->y, p[1]->y), xy(p[2]->y, p[3]->y)),
                        double4_of(xy(p[0]->z, p[1]->z), xy(p[2]->z, p[3]->z))};
}

// Returns how many it fills.
WIDE int pack_face(const ViewFace *face, FourPoints corners[MAX_FOURS]) {
    int fours = 0;
    do {
        corners[fours] = pack_points(face, 4 * fours);
    } while (4 * ++fours < face->count);
    return fours;
}

static WIDE_TARGET bool draw_polygon(DepthBuffer *buffer, const Surface *surface, ViewFace *face) {
    const Projection *projection = &buffer->projection;
    FourPoints corners[MAX_FOURS];
    FacePlane plane;
    int fours = pack_face(face, corners);
    if (!find_plane(projection->perspective, face->corners, noise_of(corners), face->thickness,
                    &plane)) {
        return true;
    }
    bool is_cut = false;
    for (int i = 0; i < fours; i++) {
        is_cut |= needs_clipping(projection, surface, corners + i, plane.margin);
    }
    if (is_cut) {
        cull_face_clip(projection, surface, plane.noise, face);
        if (face->count < 3) {
            return true;
        }
        fours = pack_face(face, corners);
    }
    return draw_corners(buffer, surface, &plane, corners, face->count, fours);
}
