// Drawing the faces of a part that show their side. Include a wide_*.h and a double4_*.h first.
#pragma once

#include "core/occlusion/kernel_face.h"

// A folded face is drawn whole if it strays from one plane by no more than this share of its depth,
// or of an orthographic picture's height.
#define MAX_SAG 0x1p-6

WIDE FourPoints gather_points(const vec3 *vertices, const uint32_t numbers[4]) {
    const float *a = vertices[numbers[0]], *b = vertices[numbers[1]], *c = vertices[numbers[2]],
                *d = vertices[numbers[3]];
    return (FourPoints){double4_from_floats(a[0], b[0], c[0], d[0]),
                        double4_from_floats(a[1], b[1], c[1], d[1]),
                        double4_from_floats(a[2], b[2], c[2], d[2])};
}

WIDE FourPoints points_less(FourPoints a, FourPoints b) {
    return (FourPoints){double4_sub(a.x, b.x), double4_sub(a.y, b.y), double4_sub(a.z, b.z)};
}

WIDE FourPoints next_points(FourPoints a) {
    return (FourPoints){double4_next(a.x, a.x), double4_next(a.y, a.y), double4_next(a.z, a.z)};
}

// A bit for each lane in which (a x b) . c is negative.
WIDE uint32_t turn_left(FourPoints a, FourPoints b, FourPoints c) {
    const Double4 x = double4_sub(double4_mul(a.y, b.z), double4_mul(a.z, b.y)),
                  y = double4_sub(double4_mul(a.z, b.x), double4_mul(a.x, b.z)),
                  z = double4_sub(double4_mul(a.x, b.y), double4_mul(a.y, b.x));
    return double4_less(
        double4_add(double4_add(double4_mul(x, c.x), double4_mul(y, c.y)), double4_mul(z, c.z)),
        double4_splat(0));
}

// Of four faces, those whose triangle (0, `second`, `second` + 1) shows its front.
WIDE uint32_t find_fronts(const ProjectedOccluder *occluder, const vec3 *vertices,
                          const uint32_t *const faces[4], const uint32_t second[4]) {
    uint32_t numbers[3][4];
    for (int i = 0; i < 4; i++) {
        numbers[0][i] = face_vertex(faces[i], 0);
        numbers[1][i] = faces[i][second[i]];
        numbers[2][i] = faces[i][second[i] + 1];
    }
    const FourPoints a = gather_points(vertices, numbers[0]);
    const Vec3 eye = occluder->eye;
    const FourPoints sight = {double4_plus(double4_times(a.x, occluder->weight), eye.x),
                              double4_plus(double4_times(a.y, occluder->weight), eye.y),
                              double4_plus(double4_times(a.z, occluder->weight), eye.z)};
    return turn_left(points_less(gather_points(vertices, numbers[1]), a),
                     points_less(gather_points(vertices, numbers[2]), a), sight);
}

WIDE uint32_t showing_side(Side side, uint32_t fronts) {
    return (side & SIDE_FRONT ? fronts : 0) | (side & SIDE_BACK ? ~fronts : 0);
}

WIDE FourPoints place_points(const ProjectedOccluder *occluder, const FaceRun *run,
                             const uint32_t numbers[4]) {
    const FourPoints own = gather_points(run->vertices, numbers);
    const Plane *rows = occluder->placement.rows;
    return (FourPoints){heights_over(rows, &own), heights_over(rows + 1, &own),
                        heights_over(rows + 2, &own)};
}

static WIDE_TARGET bool draw_any(DepthBuffer *buffer, const ProjectedOccluder *occluder,
                                 const FaceRun *run, const uint32_t *corners, uint32_t count) {
    ViewFace face;
    face.count = (int)count;
    face.thickness = run->thickness;
    for (uint32_t i = 0; i < count; i++) {
        face.corners[i] = placement_point(&occluder->placement,
                                          vec3_from_floats(run->vertices[face_vertex(corners, i)]));
    }
    return draw_polygon(buffer, &occluder->surface, &face);
}

// Whether a folded face's outline is convex, and it is near enough to its first triangle's plane.
// If so, that is moved behind all of it.
WIDE bool flatten(const Projection *projection, FourPoints corners, Vec3 fourth, FacePlane *plane) {
    const double sag = vec3_dot(plane->normal, fourth) - plane->height;
    const double depth =
        projection->perspective ? plane->height : plane->normal.z * fabs(projection->down.y);
    plane->height += larger(sag, 0);
    corners.z = projection->perspective ? corners.z : double4_splat(1);
    const FourPoints steps = points_less(next_points(corners), corners);
    return (fabs(sag) <= MAX_SAG * depth) &
           (turn_left(steps, next_points(steps), corners) == (plane->turn < 0 ? 15 : 0));
}

// Whether all four are beyond one side of the picture.
WIDE bool is_off_picture(const Projection *projection, const FourPoints *corners) {
    const ScreenRect *picture = &projection->picture;
    const Double4 depth = projection->perspective ? corners->z : double4_splat(1);
    return double4_less(corners->x, double4_times(depth, picture->left)) == 15 ||
           double4_less(double4_times(depth, picture->right), corners->x) == 15 ||
           double4_less(corners->y, double4_times(depth, picture->top)) == 15 ||
           double4_less(double4_times(depth, picture->bottom), corners->y) == 15;
}

typedef enum { FACE_DONE, FACE_UNFIT, FACE_OUT_OF_MEMORY } FaceOutcome;

// The usual face: of three or four corners, and clear of the near plane.
WIDE FaceOutcome draw_small(DepthBuffer *buffer, const ProjectedOccluder *occluder,
                            const FaceRun *run, const uint32_t numbers[4], bool is_folded) {
    const Projection *projection = &buffer->projection;
    const FourPoints corners = place_points(occluder, run, numbers);
    if (is_off_picture(projection, &corners)) {
        return FACE_DONE;
    }
    Vec3 points[4];
    FacePlane plane;
    unpack_points(&corners, points);
    if (!find_plane(projection->perspective, points, noise_of(&corners), run->thickness, &plane)) {
        return is_folded ? FACE_UNFIT : FACE_DONE;
    }
    if (needs_clipping(projection, &occluder->surface, &corners, plane.margin) ||
        (is_folded && !flatten(projection, corners, points[3], &plane))) {
        return FACE_UNFIT;
    }
    const int count = numbers[3] == numbers[0] ? 3 : 4;
    return draw_corners(buffer, &occluder->surface, &plane, &corners, count, 1)
               ? FACE_DONE
               : FACE_OUT_OF_MEMORY;
}

// `halves` has a bit for each triangle of a folded face that shows its side.
static WIDE_TARGET bool draw_face(DepthBuffer *buffer, const ProjectedOccluder *occluder,
                                  const FaceRun *run, const uint32_t *face, unsigned halves) {
    const uint32_t size = face_size(face), first = face_vertex(face, 0);
    const bool is_folded = *face & FOLDED_FACE;
    FaceOutcome outcome = FACE_UNFIT;
    if (size <= 4 && halves == 3) {
        const uint32_t numbers[4] = {first, face[1], face[2], face_vertex(face, size == 4 ? 3 : 0)};
        outcome = draw_small(buffer, occluder, run, numbers, is_folded);
    }
    if (outcome != FACE_UNFIT) {
        return outcome == FACE_DONE;
    }
    if (!is_folded) {
        return draw_any(buffer, occluder, run, face, size);
    }
    bool has_room = true;
    for (; has_room && halves; halves &= halves - 1) {
        const uint32_t *rest = face + 1 + lowest_bit(halves);
        has_room =
            draw_face(buffer, occluder, run, (uint32_t[]){FACE_OF(3) | first, rest[0], rest[1]}, 3);
    }
    return has_room;
}

static WIDE_TARGET bool draw_faces(DepthBuffer *buffer, const ProjectedOccluder *occluder,
                                   const FaceRun *run) {
    const uint32_t *faces[PART_TRIANGLES + 3], *next = run->corners;
    uint32_t marks = 0, fronts[2] = {0, 0};
    for (int i = 0; i < run->count; i++, next += face_size(next)) {
        faces[i] = faces[i + 1] = faces[i + 2] = faces[i + 3] = next;
        marks |= *next;
    }
    for (int i = 0; i < run->count && occluder->side != SIDE_BOTH; i += 4) {
        uint32_t second[4] = {1, 1, 1, 1};
        uint32_t found = find_fronts(occluder, run->vertices, faces + i, second);
        fronts[0] |= found << i;
        if (marks & FOLDED_FACE) {
            for (int k = 0; k < 4; k++) {
                second[k] += (*faces[i + k] & FOLDED_FACE) != 0;
            }
            found = find_fronts(occluder, run->vertices, faces + i, second);
        }
        fronts[1] |= found << i;
    }
    const uint32_t firsts = showing_side(occluder->side, fronts[0]),
                   seconds = showing_side(occluder->side, fronts[1]);
    uint32_t shown = run->count ? (firsts | seconds) & (uint32_t)low_bits((uint64_t)run->count) : 0;
    for (; shown; shown &= shown - 1) {
        const unsigned i = lowest_bit(shown);
        if (!draw_face(buffer, occluder, run, faces[i],
                       (firsts >> i & 1) | (seconds >> i & 1) << 1)) {
            return false;
        }
    }
    return true;
}
