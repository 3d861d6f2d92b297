// Hosts place things in float32, so edges that are meant to meet miss each other a little. Each
// edge therefore has a slack, in the world's units, within which a fragment's corner counts as on
// it. That is the only way in which a face covers more than it should. Its depth errs only toward
// far.
#include "core/occlusion/face.h"

#include "core/occlusion/raster.h"

// The share of its depth by which a face is moved back, so that it hides no decal.
#define DEPTH_BIAS 0x1p-16

// The share of its nearness that a face must add to a fragment's.
#define LEAST_GAIN 0x1p-14

// A face of this size counts as twice as far away.
#define SMALL_FACE_PIXELS 200

// As a share of the distance from the eye: more than doubles err by here.
#define ROUNDING 0x1p-46

// A face that is seen almost edge on gets no more slack than this share of the eye's height above
// it, or it would grow out of all proportion along its own plane.
#define HEIGHT_SLACK 0x1p-4

// Sutherland and Hodgman, "Reentrant Polygon Clipping".
static void clip(ViewFace *face, const Plane *plane) {
    double heights[MAX_VIEW_CORNERS];
    bool is_cut = false;
    for (int i = 0; i < face->count; i++) {
        heights[i] = plane_distance(plane, face->corners[i]);
        is_cut |= heights[i] < 0;
    }
    if (!is_cut) {
        return;
    }
    Vec3 kept[2 * MAX_VIEW_CORNERS]; // rounding can dent a sliver, so that it is crossed many times
    int count = 0;
    for (int i = 0, last = face->count - 1; i < face->count; last = i++) {
        if ((heights[i] < 0) != (heights[last] < 0)) {
            const int in = heights[i] < 0 ? last : i, out = i + last - in;
            kept[count++] =
                vec3_along(face->corners[in], vec3_sub(face->corners[out], face->corners[in]),
                           heights[in] / (heights[in] - heights[out]));
        }
        if (heights[i] >= 0) {
            kept[count++] = face->corners[i];
        }
    }
    face->count = count <= MAX_VIEW_CORNERS ? count : 0;
    memcpy(face->corners, kept, (size_t)face->count * sizeof *kept);
}

static double along_normal(const Projection *projection, Vec3 lengths, Vec3 normal) {
    return vec3_dot(vec3_abs(world_vector(projection, normal)), lengths);
}

// What lies in one of the planes, as a mirror does, is cut away with what is before it.
static void clip_to_frustum(const Projection *projection, const Surface *surface, double noise,
                            ViewFace *face) {
    for (uint32_t planes = surface->planes; planes; planes &= planes - 1) {
        Plane plane = projection->planes[lowest_bit(planes)];
        plane.offset -=
            along_normal(projection, surface->rounding, plane.normal) + noise + face->thickness;
        clip(face, &plane);
    }
}

// A face's corners in the picture, with the first again at the end.
typedef struct {
    Point corners[MAX_VIEW_CORNERS + 1];
    Point low, high;
    Span nearness;
} Projected;

static void project(const Projection *projection, const ViewFace *face, Projected *projected) {
    Point low = point_splat(INFINITY), high = point_splat(-INFINITY);
    Span nearness = {INFINITY, -INFINITY};
    for (int i = 0; i < face->count; i++) {
        const Vec3 *corner = &face->corners[i];
        const double scale = projection->perspective ? 1 / larger(corner->z, LEAST_DEPTH) : 1;
        const double own = projection->perspective ? scale : -corner->z;
        projected->corners[i] = point_scale(xy(corner->x, corner->y), scale);
        low = point_min(low, projected->corners[i]);
        high = point_max(high, projected->corners[i]);
        nearness = (Span){smaller(nearness.low, own), larger(nearness.high, own)};
    }
    projected->corners[face->count] = projected->corners[0];
    projected->low = low;
    projected->high = high;
    projected->nearness = nearness;
}

// The slack of each edge, by the coordinates of its ends. A small occluder far from the origin, as
// most are, has the same for all.
static void find_slacks(const Surface *surface, const ViewFace *face, Span limits, double *slacks) {
    const double least =
        clamped(COORDINATE_SLACK * surface->coordinates.low, limits.low, limits.high);
    for (int i = 0; i < MAX_FACE_CORNERS; i++) {
        slacks[i] = least;
    }
    if (2 * least > limits.high && face->count <= MAX_FACE_CORNERS) {
        return;
    }
    double after = vec3_largest(vec3_sub(face->corners[0], surface->world_origin));
    for (int i = face->count - 1; i >= 0; i--) {
        const double own = vec3_largest(vec3_sub(face->corners[i], surface->world_origin));
        slacks[i] = clamped(COORDINATE_SLACK * larger(own, after), least, limits.high);
        after = own;
    }
}

// A line is scaled as the plane through it and the eye. `turn` is 1 if the face runs round the
// picture as a Polygon does, and else -1.
static void set_edges(bool perspective, const Point *corners, const double *slacks, int count,
                      double turn, ScreenFace *screen) {
    for (int i = 0; i < count; i++) {
        const Line edge = line_through(corners[i], corners[i + 1]);
        const double length =
            larger(larger(fabs(edge.a), fabs(edge.b)), perspective ? fabs(edge.c) : 0);
        lines_set(&screen->edges, i,
                  line_blend(edge, turn / larger(length * slacks[i], DBL_MIN), screen->slack, 1));
    }
    lines_end(&screen->edges, count);
}

bool cull_face_draw(DepthBuffer *buffer, const Surface *surface, ViewFace *face) {
    const Projection *projection = &buffer->projection;
    const bool perspective = projection->perspective;
    const Vec3 *corners = face->corners;
    Vec3 normal = vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[1]));
    double height = vec3_dot(normal, corners[0]);
    const double turn = (perspective ? height : normal.z) < 0 ? -1 : 1;
    normal = vec3_scale(normal, turn);
    height *= turn;
    const double size = vec3_manhattan(normal);
    const double noise = ROUNDING * (vec3_manhattan(corners[0]) + vec3_manhattan(corners[1]) +
                                     vec3_manhattan(corners[2]));
    if (!(perspective ? height > (noise + face->thickness) * size : normal.z > ROUNDING * size)) {
        return true; // edge on
    }
    clip_to_frustum(projection, surface, noise, face);
    if (face->count < 3) {
        return true;
    }
    Projected projected;
    project(projection, face, &projected);
    const Point low = projected.low, high = projected.high;
    const Span nearness = projected.nearness;
    const double most_slack =
        larger(noise, smaller(COORDINATE_SLACK * surface->coordinates.high,
                              perspective ? HEIGHT_SLACK * height / size : INFINITY));
    const double padding =
        most_slack * (perspective ? nearness.high * (1 + projection->extent) : 1);
    const ScreenRect *picture = &projection->picture;
    ScreenFace screen;
    screen.rectangle =
        (ScreenRect){(float)larger(low.x - padding, picture->left),
                     (float)smaller(high.x + padding, picture->right),
                     (float)larger(low.y - padding, picture->top),
                     (float)smaller(high.y + padding, picture->bottom), (float)nearness.high};
    if (screen.rectangle.right < screen.rectangle.left ||
        screen.rectangle.bottom < screen.rectangle.top) {
        return true;
    }
    screen.rectangle.nearest =
        depth_discounted(buffer, screen.rectangle.nearest,
                         (float)((high.x - low.x) * (high.y - low.y)), SMALL_FACE_PIXELS);

    height += along_normal(projection, surface->drift, normal) + (noise + face->thickness) * size;
    const Line plane = {normal.x, normal.y, perspective ? normal.z : -height};
    screen.nearness =
        line_blend(plane, perspective ? (1 - DEPTH_BIAS) / height : 1 / normal.z, plane, 0);
    const double magnitude = perspective
                                 ? nearness.low
                                 : larger(-nearness.low, nearness.high) + fabs(projection->down.y);
    screen.nearness.c -= perspective ? 0 : DEPTH_BIAS * magnitude;
    screen.least_gain = LEAST_GAIN * magnitude;
    screen.slack = perspective ? screen.nearness : (Line){.c = 1};
    screen.least_slack = perspective ? nearness.low : 1;
    screen.slot = surface->slot;
    double slacks[MAX_VIEW_CORNERS];
    find_slacks(surface, face, (Span){noise, most_slack}, slacks);
    set_edges(perspective, projected.corners, slacks, face->count, turn, &screen);
    return buffer->raster->cover(buffer, &screen);
}
