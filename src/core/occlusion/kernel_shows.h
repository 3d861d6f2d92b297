// Whether something is before any fragment. Include a wide_*.h first.
#pragma once

#include "core/occlusion/kernel_polygons.h"

WIDE bool may_be_behind(const Fragment *fragment, const ScreenRect *rectangle) {
    const Point slopes = xy(fragment->nearness.a, fragment->nearness.b);
    const Point least = point_min(point_mul(slopes, xy(rectangle->left, rectangle->top)),
                                  point_mul(slopes, xy(rectangle->right, rectangle->bottom)));
    return least.x + least.y + fragment->nearness.c <= rectangle->nearest;
}

// The line of a short edge is mostly rounding. This share of the square of the picture's extent is
// more than that adds to its value.
#define EDGE_NOISE 0x1p-46

// Whether a rectangle, which may be a point, is within `noise` of the inside of each edge.
WIDE bool may_meet(const Fragment *fragment, Point low, Point high, double noise) {
    const Point *corners = fragment->corners;
    Point least = point_splat(0);
    for (int i = 0; i < USUAL_CORNERS; i += 2) {
        const Point next = corners[(i + 2) % USUAL_CORNERS];
        const Point xs = both_xs(corners[i], corners[i + 1]),
                    ys = both_ys(corners[i], corners[i + 1]);
        const Point a = point_sub(ys, both_ys(corners[i + 1], next)),
                    b = point_sub(both_xs(corners[i + 1], next), xs);
        const Point across = point_max(point_mul(a, point_sub(point_splat(low.x), xs)),
                                       point_mul(a, point_sub(point_splat(high.x), xs)));
        const Point down = point_max(point_mul(b, point_sub(point_splat(low.y), ys)),
                                     point_mul(b, point_sub(point_splat(high.y), ys)));
        least = point_min(least, point_add(across, down));
    }
    return smaller(least.x, least.y) >= -noise;
}

// Keeps what is on the line too. False if that is nothing.
WIDE bool clip_in_turns(Polygon **whole, Polygon *spare, const Band *band, int turns) {
    const Cut cut = find_cut(*whole, band, 0, turns);
    if (cut.outs && cut.ins && bit_count(cut.outs) == cut.last - cut.first + 1) {
        keep_inside(spare, *whole, &cut, turns);
        *whole = spare;
    }
    return bit_count(cut.outs) < (*whole)->count || (cut.outs && cut.ins);
}

static WIDE_TARGET bool clip_any(Polygon **whole, Polygon *spare, const Band *band) {
    return clip_in_turns(whole, spare, band, (*whole)->count);
}

// Whether some of the fragment is within all of the outline's sides, and behind all of its entries.
static WIDE_TARGET bool shows_outline(const Fragment *fragment, const Outline *outline) {
    const Lines *entries = &outline->entries;
    const Line *plane = &fragment->nearness;
    uint32_t crossing = 0;
    double lows[MAX_LINES];
    for (int i = 0; i < LINE_STEP; i += DOUBLE_LANES) {
        const Doubles weights = doubles_load(outline->weights + i);
        const Sides depths = sides_by(fragment,
                                      doubles_add(doubles_load(entries->a + i),
                                                  doubles_mul(weights, doubles_splat(plane->a))),
                                      doubles_add(doubles_load(entries->b + i),
                                                  doubles_mul(weights, doubles_splat(plane->b))),
                                      doubles_add(doubles_load(entries->c + i),
                                                  doubles_mul(weights, doubles_splat(plane->c))),
                                      0, lows);
        if (depths.missing) {
            return false;
        }
        crossing |= depths.crossing << i;
    }
    const Sides sides = sides_of(fragment, &outline->sides, 0, lows);
    if (sides.missing) {
        return false;
    }
    Polygon polygons[2], *polygon = polygons;
    load_polygon(polygon, fragment);
    for (uint32_t lines = crossing | sides.crossing << LINE_STEP; lines; lines &= lines - 1) {
        const unsigned i = lowest_bit(lines);
        const Line line = i < LINE_STEP
                              ? line_blend(lines_at(entries, i), 1, *plane, outline->weights[i])
                              : lines_at(&outline->sides, i - LINE_STEP);
        const Band band = {xy(line.a, 0), xy(line.b, 0), xy(line.c, -1)};
        Polygon *spare = &polygons[polygon == polygons];
        if (!(USUALLY(polygon->count <= USUAL_CORNERS)
                  ? clip_in_turns(&polygon, spare, &band, USUAL_CORNERS)
                  : clip_any(&polygon, spare, &band))) {
            return false;
        }
    }
    return true;
}

// What is done with each fragment in which a rectangle may show.
typedef enum {
    SURVEY_ANY,     // stop
    SURVEY_LIST,    // list it, and stop if there are too many
    SURVEY_OUTLINE, // stop if the outline shows in it
} SurveyKind;

typedef struct {
    const Fragment **found;
    int count, most;

    // Most boxes are settled without an outline, so while `axes` is set it is yet to be made.
    Outline *outline;
    const BoxAxes *axes;
    const float *sides; // in columns
    size_t stride;
    ScreenRect center;
} Survey;

static WIDE_TARGET bool shows_rectangle(const DepthBuffer *buffer, const ScreenRect *rectangle);

// NOLINTNEXTLINE(misc-no-recursion): a survey for any fragment starts no other
WIDE bool stops_at(const DepthBuffer *buffer, const Fragment *fragment, SurveyKind kind,
                   Survey *survey) {
    if (kind == SURVEY_LIST && survey->count < survey->most) {
        survey->found[survey->count++] = fragment;
        return false;
    }
    if (kind != SURVEY_OUTLINE) {
        return true;
    }
    if (survey->axes) {
        if (shows_rectangle(buffer, &survey->center)) {
            return true;
        }
        const Aabb box = box_in_columns(survey->sides, survey->stride);
        cull_outline_box(survey->outline, survey->axes, &box);
        survey->axes = NULL;
    }
    return shows_outline(fragment, survey->outline);
}

// Returns whether it stopped.
// NOLINTNEXTLINE(misc-no-recursion): as above
WIDE bool survey_fragments(const DepthBuffer *buffer, const ScreenRect *rectangle, SurveyKind kind,
                           Survey *survey) {
    const Fragments *fragments = &buffer->fragments;
    const double noise = EDGE_NOISE * buffer->projection.extent * buffer->projection.extent;
    const ScreenRect own = *rectangle;
    const Point low = xy(own.left, own.top), high = xy(own.right, own.bottom);
    for (size_t step = 0; step < fragments->bin_bounds.count; step++) {
        for (uint32_t bins = rows_behind(&fragments->bin_bounds.at[step], &own); bins;
             bins &= bins - 1) {
            const Bin *bin = &fragments->bins.at[step * BIN_ROWS + lowest_bit(bins)];
            for (uint32_t rows = rows_behind(&bin->bounds, &own); rows; rows &= rows - 1) {
                const Fragment *fragment = &fragments->all.at[bin->fragments[lowest_bit(rows)]];
                const bool has_outline = kind == SURVEY_OUTLINE && !survey->axes;
                if (may_be_behind(fragment, &own) &&
                    (has_outline || may_meet(fragment, low, high, noise)) &&
                    stops_at(buffer, fragment, kind, survey)) {
                    return true;
                }
            }
        }
    }
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion): as above
static WIDE_TARGET bool shows_rectangle(const DepthBuffer *buffer, const ScreenRect *rectangle) {
    return survey_fragments(buffer, rectangle, SURVEY_ANY, NULL);
}

static WIDE_TARGET bool shows_solid(const DepthBuffer *buffer, const ScreenRect *rectangle,
                                    Outline *outline) {
    return survey_fragments(buffer, rectangle, SURVEY_OUTLINE, &(Survey){.outline = outline});
}
