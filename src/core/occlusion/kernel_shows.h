// Whether something is before any fragment. Include a wide_*.h and a double4_*.h first.
#pragma once

#include "core/occlusion/kernel_bins.h"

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

// The fragments whose bounds a rectangle may show in, one after another.
typedef struct {
    Reach reach;
    const Fragments *fragments;
    Point low, high;
    double nearest, noise;
    size_t next_group; // of bins
    uint32_t bins, rows;
    const Bin *group, *bin;
} Survey;

WIDE Survey survey_of(const DepthBuffer *buffer, const ScreenRect *rectangle) {
    const Point low = xy(rectangle->left, rectangle->top),
                high = xy(rectangle->right, rectangle->bottom);
    return (Survey){reach_of(&buffer->fragments, low, high, rectangle->nearest),
                    &buffer->fragments,
                    low,
                    high,
                    rectangle->nearest,
                    EDGE_NOISE * buffer->projection.extent * buffer->projection.extent,
                    .next_group = 0};
}

// NULL at the end.
WIDE const Fragment *next_fragment(Survey *survey) {
    const Fragments *fragments = survey->fragments;
    while (!survey->rows) {
        while (!survey->bins) {
            if (survey->next_group == fragments->bin_bounds.count) {
                return NULL;
            }
            survey->group = fragments->bins.at + survey->next_group * BIN_ROWS;
            survey->bins =
                rows_within(&fragments->bin_bounds.at[survey->next_group++], &survey->reach);
        }
        survey->bin = survey->group + lowest_bit(survey->bins);
        survey->bins &= survey->bins - 1;
        survey->rows = rows_within(&survey->bin->bounds, &survey->reach);
    }
    const unsigned row = lowest_bit(survey->rows);
    survey->rows &= survey->rows - 1;
    return &fragments->all.at[survey->bin->fragments[row]];
}

WIDE bool rectangle_shows_in(const Survey *survey, const Fragment *fragment) {
    const Point slopes = xy(fragment->nearness.a, fragment->nearness.b);
    const Point least = point_min(point_mul(slopes, survey->low), point_mul(slopes, survey->high));
    return least.x + least.y + fragment->nearness.c <= survey->nearest &&
           may_meet(fragment, survey->low, survey->high, survey->noise);
}

static WIDE_TARGET bool shows_rectangle(const DepthBuffer *buffer, const ScreenRect *rectangle) {
    Survey survey = survey_of(buffer, rectangle);
    const Fragment *fragment = next_fragment(&survey);
    while (fragment && !rectangle_shows_in(&survey, fragment)) {
        fragment = next_fragment(&survey);
    }
    return fragment;
}

static WIDE_TARGET bool shows_solid(const DepthBuffer *buffer, const ScreenRect *rectangle,
                                    const Outline *outline) {
    Survey survey = survey_of(buffer, rectangle);
    const Fragment *fragment = next_fragment(&survey);
    while (fragment &&
           !(reaches_outline(fragment, outline) && rectangle_shows_in(&survey, fragment))) {
        fragment = next_fragment(&survey);
    }
    return fragment;
}

static WIDE_TARGET bool shows_in(const DepthBuffer *buffer, const Fragment *fragment,
                                 const ScreenRect *rectangle, const Outline *outline) {
    const Survey survey = survey_of(buffer, rectangle);
    return reaches_outline(fragment, outline) && rectangle_shows_in(&survey, fragment);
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

// Most boxes are settled without their outline.
static WIDE_TARGET bool shows_box(const DepthBuffer *buffer, const BoxAxes *axes,
                                  const ScreenRects *all, Boxes boxes, unsigned row) {
    const ScreenRect rectangle = rectangle_at(all, row);
    Survey survey = survey_of(buffer, &rectangle);
    const Fragment *fragment = next_fragment(&survey);
    if (!fragment) {
        return false;
    }
    const float *sides = boxes.sides + row;
    const size_t stride = boxes.stride;
    const OwnBox own = {
        double4_from_floats(sides[0], sides[stride], sides[2 * stride], 1),
        double4_from_floats(sides[3 * stride], sides[4 * stride], sides[5 * stride], 1)};
    while (is_behind(axes, own, fragment) || !rectangle_shows_in(&survey, fragment)) {
        if (!(fragment = next_fragment(&survey))) {
            return false;
        }
    }
    const float x = all->center_x[row], y = all->center_y[row];
    if (shows_rectangle(buffer, &(ScreenRect){x, x, y, y, all->center_nearness[row]})) {
        return true;
    }
    const Aabb box = box_in_columns(sides, stride);
    Outline outline;
    cull_outline_box(&outline, axes, &box);
    for (; fragment; fragment = next_fragment(&survey)) {
        if (!is_behind(axes, own, fragment) && reaches_outline(fragment, &outline) &&
            rectangle_shows_in(&survey, fragment)) {
            return true;
        }
    }
    return false;
}
