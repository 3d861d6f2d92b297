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

// Returns the span of its nearness.
static Span bound_face(const Projection *projection, const ViewFace *face, Point *low,
                       Point *high) {
    Span nearness = {INFINITY, -INFINITY};
    *low = (Point){INFINITY, INFINITY};
    *high = (Point){-INFINITY, -INFINITY};
    for (int i = 0; i < face->count; i++) {
        const Vec3 corner = face->corners[i];
        const double scale = projection->perspective ? 1 / larger(corner.z, LEAST_DEPTH) : 1;
        const double own = projection->perspective ? scale : -corner.z;
        *low = (Point){smaller(low->x, corner.x * scale), smaller(low->y, corner.y * scale)};
        *high = (Point){larger(high->x, corner.x * scale), larger(high->y, corner.y * scale)};
        nearness = (Span){smaller(nearness.low, own), larger(nearness.high, own)};
    }
    return nearness;
}

// An edge's line is that of the plane through it and the eye. `turn` is 1 if the face runs round
// the picture as a Polygon does, and else -1.
static void set_edges(const Projection *projection, const Surface *surface, ViewFace *face,
                      double turn, Span limits, ScreenFace *screen) {
    face->corners[face->count] = face->corners[0];
    double before = vec3_largest(vec3_sub(face->corners[0], surface->world_origin));
    for (int i = 0; i < face->count; i++) {
        Vec3 from = face->corners[i], step = vec3_sub(face->corners[i + 1], from);
        const double after = vec3_largest(vec3_sub(face->corners[i + 1], surface->world_origin));
        const double slack =
            clamped(COORDINATE_SLACK * larger(larger(before, after), surface->coordinates.low),
                    limits.low, limits.high);
        before = after;
        if (!projection->perspective) {
            from.z = 1;
            step.z = 0;
        }
        const Vec3 normal = vec3_cross(from, step);
        const double length = larger(larger(fabs(normal.x), fabs(normal.y)),
                                     projection->perspective ? fabs(normal.z) : 0);
        const double scale = length > 0 ? turn / (length * slack) : 0;
        lines_set(&screen->edges, i,
                  line_blend((Line){normal.x, normal.y, normal.z}, scale, screen->slack, 1));
    }
    lines_end(&screen->edges, face->count);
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
    Point low, high;
    const Span nearness = bound_face(projection, face, &low, &high);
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
    if (face->count < 3 || screen.rectangle.right < screen.rectangle.left ||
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
    set_edges(projection, surface, face, turn, (Span){noise, most_slack}, &screen);
    return buffer->raster->cover(buffer, &screen);
}
