// Whether something is before any fragment. Include a wide_*.h first.
#pragma once

#include "core/occlusion/kernel_polygons.h"

WIDE bool may_be_behind(const Fragment *fragment, const ScreenRect *rectangle) {
    const Line *plane = &fragment->nearness;
    const double across = smaller(plane->a * rectangle->left, plane->a * rectangle->right);
    const double down = smaller(plane->b * rectangle->top, plane->b * rectangle->bottom);
    return across + down + plane->c <= rectangle->nearest;
}

// The line of a very short edge is mostly rounding, so this may be wrong about a hairline.
WIDE bool seems_to_meet(const Fragment *fragment, const ScreenRect *rectangle) {
    const Point middle = {((double)rectangle->left + rectangle->right) / 2,
                          ((double)rectangle->top + rectangle->bottom) / 2};
    const Point half = {middle.x - rectangle->left, middle.y - rectangle->top};
    double least = 0;
    for (int i = 0, last = USUAL_CORNERS - 1; i < USUAL_CORNERS; last = i++) {
        const Point from = fragment->corners[last], to = fragment->corners[i];
        const double a = from.y - to.y, b = to.x - from.x;
        least = smaller(least, a * (middle.x - from.x) + b * (middle.y - from.y) +
                                   fabs(a) * half.x + fabs(b) * half.y);
    }
    return least >= 0;
}

WIDE bool holds_point(const Fragment *fragment, Point point) {
    double least = 0, area = 0;
    for (int i = 0, last = USUAL_CORNERS - 1; i < USUAL_CORNERS; last = i++) {
        const Point from = fragment->corners[last], to = fragment->corners[i];
        const double height =
            (from.y - to.y) * (point.x - from.x) + (to.x - from.x) * (point.y - from.y);
        least = smaller(least, height);
        area += height;
    }
    return least >= 0 && area > 0;
}

// Keeps what is on the line too. False if that is nothing.
WIDE bool clip_by(const Polygon **whole, Polygon *spare, const Line *line) {
    const Polygon *polygon = *whole;
    const int count = polygon->count;
    double heights[MAX_POLYGON_CORNERS];
    uint32_t outs = 0;
    for (int i = 0; i < turns_for(count); i++) {
        heights[i] = line_at(line, polygon->corners[i]);
        outs |= (uint32_t)(heights[i] < 0) << i;
    }
    const uint32_t all = (uint32_t)low_bits((uint64_t)count);
    outs &= all;
    if (outs == 0 || outs == all) {
        return outs == 0;
    }
    Cut cut = cut_between(~outs, outs, count);
    if (bit_count(outs) != cut.last - cut.first + 1) {
        return true; // dented, so that cutting might lose a part that is inside
    }
    for (int end = 0; end < 2; end++) {
        const int in = wrapped(end ? cut.last + 1 : cut.first - 1, count);
        const int out = wrapped(end ? cut.last : cut.first, count);
        cut.is_new[end] = true;
        cut.ends[end] = point_between(polygon->corners[in], polygon->corners[out],
                                      heights[in] / (heights[in] - heights[out]));
    }
    keep_inside(spare, polygon, &cut);
    *whole = spare;
    return true;
}

// Whether some of the fragment is within all of the outline's sides, and behind all of its entries.
static WIDE_TARGET bool shows_outline(const Fragment *fragment, const Outline *outline) {
    const Sides sides = sides_of(fragment, &outline->sides, 0);
    if (sides.missing) {
        return false;
    }
    Lines entries;
    for (int i = 0; i < LINE_STEP; i++) {
        lines_set(&entries, i,
                  line_blend(lines_at(&outline->entries, (unsigned)i), 1, fragment->nearness,
                             outline->weights[i]));
    }
    entries.count = LINE_STEP;
    const Sides depths = sides_of(fragment, &entries, 0);
    if (depths.missing) {
        return false;
    }
    Polygon polygons[2];
    const Polygon *polygon = polygons;
    load_polygon(polygons, fragment);
    for (uint32_t lines = depths.crossing | sides.crossing << LINE_STEP; lines;
         lines &= lines - 1) {
        const unsigned i = lowest_bit(lines);
        const Line line =
            i < LINE_STEP ? lines_at(&entries, i) : lines_at(&outline->sides, i - LINE_STEP);
        if (!clip_by(&polygon, &polygons[polygon == polygons], &line)) {
            return false;
        }
    }
    return true;
}

typedef enum { BY_RECTANGLE, BY_EDGES, BY_OUTLINE } Precision;

WIDE bool shows_in(const Fragment *fragment, const ScreenRect *rectangle, Precision precision,
                   Occludee *occludee) {
    if (!may_be_behind(fragment, rectangle)) {
        return false;
    }
    if (precision != BY_OUTLINE) {
        return precision == BY_RECTANGLE || seems_to_meet(fragment, rectangle);
    }
    if (line_at(&fragment->nearness, occludee->center) < occludee->center_nearness &&
        holds_point(fragment, occludee->center)) {
        return true;
    }
    return shows_outline(fragment, occludee_outline(occludee));
}

WIDE bool shows(const Fragments *fragments, const ScreenRect *rectangle, Precision precision,
                Occludee *occludee) {
    for (size_t step = 0; step < fragments->bin_bounds.count; step++) {
        for (uint32_t bins = rows_behind(&fragments->bin_bounds.at[step], rectangle); bins;
             bins &= bins - 1) {
            const Bin *bin = &fragments->bins.at[step * BIN_ROWS + lowest_bit(bins)];
            for (uint32_t rows = rows_behind(&bin->bounds, rectangle); rows; rows &= rows - 1) {
                if (shows_in(&fragments->all.at[bin->fragments[lowest_bit(rows)]], rectangle,
                             precision, occludee)) {
                    return true;
                }
            }
        }
    }
    return false;
}

static WIDE_TARGET bool shows_rectangle(const Fragments *fragments, const ScreenRect *rectangle) {
    return shows(fragments, rectangle, BY_RECTANGLE, NULL);
}

static WIDE_TARGET bool seems_to_show(const Fragments *fragments, const ScreenRect *rectangle) {
    return shows(fragments, rectangle, BY_EDGES, NULL);
}

static WIDE_TARGET bool shows_occludee(const Fragments *fragments, const ScreenRect *rectangle,
                                       Occludee *occludee) {
    return shows(fragments, rectangle, BY_OUTLINE, occludee);
}
