// Whether something is before any fragment. Include a wide_*.h and a double4_*.h first.
#pragma once

#include "core/occlusion/kernel_survey.h"

// The line of a short edge is mostly rounding. This share of the square of the picture's extent is
// more than that adds to its value.
#define EDGE_NOISE 0x1p-46

// A bit for each of four edges that a rectangle is more than `noise` outside.
WIDE uint32_t edges_missed(Double4 from[2], Double4 to[2], Point low, Point high, double noise) {
    const Double4 xs = double4_xs(from[0], from[1]), ys = double4_ys(from[0], from[1]);
    const Double4 a = double4_sub(ys, double4_ys(to[0], to[1])),
                  b = double4_sub(double4_xs(to[0], to[1]), xs);
    const Double4 across = double4_max(double4_mul(a, double4_sub(double4_splat(low.x), xs)),
                                       double4_mul(a, double4_sub(double4_splat(high.x), xs)));
    const Double4 down = double4_max(double4_mul(b, double4_sub(double4_splat(low.y), ys)),
                                     double4_mul(b, double4_sub(double4_splat(high.y), ys)));
    return double4_less(double4_add(across, down), double4_splat(-noise));
}

// The rectangle may be a point.
WIDE bool may_meet(const Fragment *fragment, Point low, Point high, double noise) {
    const Point *corners = fragment->corners;
    Double4 from[2] = {double4_of(corners[5], corners[0]), two_corners(corners + 1)},
            to[2] = {two_corners(corners), two_corners(corners + 2)};
    uint32_t missed = edges_missed(from, to, low, high, noise);
    if (fragment->count > 4) {
        from[0] = from[1] = two_corners(corners + 3);
        to[0] = to[1] = two_corners(corners + 4);
        missed |= edges_missed(from, to, low, high, noise);
    }
    return !missed;
}

WIDE uint32_t lines_missed(FourLines lines, const Fragment *fragment) {
    return double4_less(spans_over(lines, fragment).high, double4_splat(0));
}

// False if the fragment is outside one of the outline's sides, or before one of its entries.
WIDE bool reaches_outline(const Fragment *fragment, const Outline *outline) {
    const FourLines entries = four_lines(&outline->entries, 0);
    const Double4 weights = double4_load(outline->weights);
    const Line *plane = &fragment->nearness;
    uint32_t missed =
        lines_missed((FourLines){double4_add(entries.a, double4_times(weights, plane->a)),
                                 double4_add(entries.b, double4_times(weights, plane->b)),
                                 double4_add(entries.c, double4_times(weights, plane->c))},
                     fragment);
    for (int i = 0; i < outline->sides.count && !missed; i += LINE_STEP) {
        missed = lines_missed(four_lines(&outline->sides, i), fragment);
    }
    return !missed;
}

// A rectangle as it is tested.
typedef struct {
    Window window;
    float nearest;
    double noise;
} Probe;

WIDE Probe probe_of(const DepthBuffer *buffer, const ScreenRect *rectangle) {
    return (Probe){{xy(rectangle->left, rectangle->top), xy(rectangle->right, rectangle->bottom)},
                   rectangle->nearest,
                   EDGE_NOISE * buffer->projection.extent * buffer->projection.extent};
}

WIDE Survey survey_for(const DepthBuffer *buffer, const Probe *probe) {
    return survey_of(&buffer->fragments, probe->window, probe->nearest);
}

WIDE bool probe_shows_in(const Probe *probe, const Fragment *fragment) {
    const Point slopes = xy(fragment->nearness.a, fragment->nearness.b), low = probe->window.low,
                high = probe->window.high;
    const Point least = point_min(point_mul(slopes, low), point_mul(slopes, high));
    return least.x + least.y + fragment->nearness.c <= probe->nearest &&
           may_meet(fragment, low, high, probe->noise);
}

// One in which it shows, or NULL.
WIDE const Fragment *find_opening(const DepthBuffer *buffer, const Probe *probe) {
    Survey survey = survey_for(buffer, probe);
    const Fragment *fragment = next_fragment(&survey);
    while (fragment && !probe_shows_in(probe, fragment)) {
        fragment = next_fragment(&survey);
    }
    return fragment;
}

static WIDE_TARGET bool shows_rectangle(const DepthBuffer *buffer, const ScreenRect *rectangle) {
    const Probe probe = probe_of(buffer, rectangle);
    return find_opening(buffer, &probe);
}

static WIDE_TARGET bool shows_in(const DepthBuffer *buffer, const Fragment *fragment,
                                 const ScreenRect *rectangle, const Outline *outline) {
    const Probe probe = probe_of(buffer, rectangle);
    return reaches_outline(fragment, outline) && probe_shows_in(&probe, fragment);
}

static WIDE_TARGET bool shows_solid(const DepthBuffer *buffer, const ScreenRect *rectangle,
                                    const Outline *outline) {
    const Probe probe = probe_of(buffer, rectangle);
    Survey survey = survey_for(buffer, &probe);
    const Fragment *fragment = next_fragment(&survey);
    while (fragment && !(reaches_outline(fragment, outline) && probe_shows_in(&probe, fragment))) {
        fragment = next_fragment(&survey);
    }
    return fragment;
}

// A box as two corners in its own space, each with 1 as its fourth coordinate.
typedef struct {
    Double4 min, max;
} OwnBox;

WIDE Double4 row_of(const Plane *plane) {
    return double4_of(xy(plane->normal.x, plane->normal.y), xy(plane->normal.z, plane->offset));
}

// Whether all of a box, with its margin, is behind the plane of a fragment's face.
WIDE bool is_behind(const BoxAxes *axes, OwnBox box, const Fragment *fragment) {
    const Line *plane = &fragment->nearness;
    const Plane *rows = axes->placement.rows;
    const bool perspective = axes->projection->perspective;
    const double along = perspective ? plane->c : 1, height = perspective ? 1 : -plane->c;
    const Double4 own = double4_add(double4_add(double4_times(row_of(rows), plane->a),
                                                double4_times(row_of(rows + 1), plane->b)),
                                    double4_times(row_of(rows + 2), along));
    const double least = sum_of(double4_min(double4_mul(own, box.min), double4_mul(own, box.max)));
    const double room = least - height;
    return room > 0 &&
           (axes->margin == 0 ||
            room > axes->margin * sqrt(3.01) * vec3_manhattan(xyz(plane->a, plane->b, along)));
}

// Neighbours mostly show in the same fragment, so the latest opening is tried first.
WIDE bool shows_center(const DepthBuffer *buffer, const ScreenRects *all, unsigned row,
                       const Fragment **opening) {
    const float x = all->center_x[row], y = all->center_y[row];
    const Probe probe = probe_of(buffer, &(ScreenRect){x, x, y, y, all->center_nearness[row]});
    if (*opening && probe_shows_in(&probe, *opening)) {
        return true;
    }
    *opening = find_opening(buffer, &probe);
    return *opening;
}

// Most boxes are settled without their outline: by their centre, or by the planes before them. The
// centre goes first if the last one showed, since this one then mostly does.
static WIDE_TARGET bool shows_box(const DepthBuffer *buffer, const BoxAxes *axes,
                                  const ScreenRects *all, Boxes boxes, unsigned row,
                                  const Fragment **opening) {
    const bool is_likely = *opening;
    if (is_likely && shows_center(buffer, all, row, opening)) {
        return true;
    }
    const ScreenRect rectangle = rectangle_at(all, row);
    const Probe probe = probe_of(buffer, &rectangle);
    Survey survey = survey_for(buffer, &probe);
    const Fragment *fragment = next_fragment(&survey);
    if (!fragment) {
        return false;
    }
    const float *sides = boxes.sides + row;
    const size_t stride = boxes.stride;
    const OwnBox own = {
        double4_from_floats(sides[0], sides[stride], sides[2 * stride], 1),
        double4_from_floats(sides[3 * stride], sides[4 * stride], sides[5 * stride], 1)};
    while (is_behind(axes, own, fragment) || !probe_shows_in(&probe, fragment)) {
        if (!(fragment = next_fragment(&survey))) {
            return false;
        }
    }
    if (!is_likely && shows_center(buffer, all, row, opening)) {
        return true;
    }
    const Aabb box = box_in_columns(sides, stride);
    Outline outline;
    cull_outline_box(&outline, axes, &box);
    for (; fragment; fragment = next_fragment(&survey)) {
        if (!is_behind(axes, own, fragment) && reaches_outline(fragment, &outline) &&
            probe_shows_in(&probe, fragment)) {
            return true;
        }
    }
    return false;
}
