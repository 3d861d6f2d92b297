// Cutting a convex polygon in two. Include a wide_*.h and a double4_*.h first.
#pragma once

#include "core/occlusion/kernel_polygons.h"

// A fragment's corners, with room for them to go round twice.
typedef struct {
    Point corners[2 * FRAGMENT_CORNERS];
    unsigned count;
} Polygon;

// Within this share of the slack inside an edge, a corner counts as on it. The face's neighbour
// closes that much with its own slack, and has the rest for the gap between them.
#define INNER_SLACK 0.25

// From its slack outside an edge to a little inside it: the outer line and the inner, twice over.
// Corners that are between them are taken to be on the edge, so that faces that meet leave no
// slivers.
typedef FourLines Band;

WIDE Double4 inner_lanes(double slack) {
    const Point width = xy(0, slack * (1 + INNER_SLACK));
    return double4_of(width, width);
}

WIDE Band widths_of(Line slack) {
    return (Band){inner_lanes(slack.a), inner_lanes(slack.b), inner_lanes(slack.c)};
}

WIDE Band band_of(Line outer, const Band *widths) {
    return (Band){double4_sub(double4_splat(outer.a), widths->a),
                  double4_sub(double4_splat(outer.b), widths->b),
                  double4_sub(double4_splat(outer.c), widths->c)};
}

WIDE void store_two(void *to, Double4 two) {
    memcpy(to, &two, sizeof two);
}

// Writes the last corner, and repeats it. There must be room for four.
WIDE void end_corners(void *at, Point last) {
    store_two(at, double4_of(last, last));
    store_two((char *)at + 2 * sizeof last, double4_of(last, last));
}

WIDE void copy_corners(Point *to, const Point *from) {
    for (int i = 0; i < FRAGMENT_CORNERS; i += 2) {
        store_two(to + i, two_corners(from + i));
    }
}

// Where a band has a polygon's corners. Masks have two bits for each corner, and use the lower.
typedef struct {
    Double4 corners[FRAGMENT_CORNERS / 2], heights[FRAGMENT_CORNERS / 2];
    uint32_t ins, outs;
} Sides;

WIDE Sides find_sides(const Polygon *polygon, const Band *band) {
    Sides sides;
    uint32_t below = 0;
    for (size_t i = 0; i < FRAGMENT_CORNERS / 2; i++) {
        const Double4 two = sides.corners[i] = two_corners(polygon->corners + 2 * i);
        sides.heights[i] = double4_add(double4_add(double4_mul(band->a, double4_xs(two, two)),
                                                   double4_mul(band->b, double4_ys(two, two))),
                                       band->c);
        below |= double4_less(sides.heights[i], double4_splat(0)) << 4 * i;
    }
    const uint32_t corners = UINT32_MAX / 3 & ~(UINT32_MAX << 2 * polygon->count);
    sides.outs = below & corners;
    sides.ins = ~(below | below >> 1) & corners;
    return sides;
}

// The corners that are out follow `before`, and are followed by `after`. At each end the cut goes
// through that corner if it is on the edge, and else makes a new one.
typedef struct {
    size_t before, after, length;
    size_t is_new[2];
    bool is_one_run; // as it is unless rounding has dented the polygon
} Cut;

// Some corners must be in and some out.
WIDE Cut find_cut(const Sides *sides, unsigned count) {
    const uint32_t outs = sides->outs, others = ~(outs | UINT32_MAX << 2 * count),
                   round = 2 * count - 2;
    const uint32_t befores = (outs >> 2 | outs << round) & others,
                   afters = (outs << 2 | outs >> round) & others;
    return (Cut){lowest_bit(befores) / 2,
                 lowest_bit(afters) / 2,
                 (size_t)bit_count(outs),
                 {(befores & sides->ins) != 0, (afters & sides->ins) != 0},
                 !(befores & (befores - 1))};
}

WIDE size_t corners_inside(const Cut *cut, unsigned count) {
    return count - cut->length + cut->is_new[0] + cut->is_new[1];
}

// New corners go on the edge itself. Both lists go round twice.
WIDE Double4 find_ends(const Point *corners, const Point *heights, const Cut *cut) {
    const size_t lost[2] = {cut->before + cut->is_new[0],
                            cut->before + cut->length + !cut->is_new[1]};
    const Double4 first = double4_of(heights[cut->before], heights[lost[0]]),
                  second = double4_of(heights[cut->after], heights[lost[1]]);
    const Double4 levels = double4_abs(double4_add(
        double4_times(double4_xs(first, second), INNER_SLACK), double4_ys(first, second)));
    const Point shares = point_div(
        double4_low(levels),
        point_max(point_add(double4_low(levels), double4_high(levels)), point_splat(DBL_MIN)));
    const Double4 from = double4_of(corners[cut->before], corners[cut->after]),
                  to = double4_of(corners[lost[0]], corners[lost[1]]);
    return double4_add(from,
                       double4_mul(double4_sub(to, from),
                                   double4_of(both_xs(shares, shares), both_ys(shares, shares))));
}

// Leaves the inside in the polygon, and writes the corners of the rest to `outside` and over some
// of what follows that. Neither may have more than FRAGMENT_CORNERS.
WIDE void cut_polygon(Polygon *polygon, const Sides *sides, const Cut *cut, void *outside) {
    Point *corners = polygon->corners, heights[2 * FRAGMENT_CORNERS], run[FRAGMENT_CORNERS - 1];
    for (size_t i = 0; i < FRAGMENT_CORNERS / 2; i++) {
        store_two(heights + 2 * i, sides->heights[i]);
    }
    for (size_t i = 0; i < FRAGMENT_CORNERS / 2; i++) {
        store_two(heights + polygon->count + 2 * i, sides->heights[i]);
        store_two(corners + polygon->count + 2 * i, sides->corners[i]);
    }
    const Double4 ends = find_ends(corners, heights, cut);
    store_two(outside, double4_of(double4_low(ends), corners[cut->before + 1]));
    store_two((Point *)outside + 2, two_corners(corners + cut->before + 2));
    ((Point *)outside)[4] = corners[cut->before + 4];
    end_corners((char *)outside + (cut->length + 1) * sizeof(Point), double4_high(ends));

    const size_t first = cut->after + !cut->is_new[1];
    for (size_t i = 0; i < FRAGMENT_CORNERS - 2; i++) {
        run[i] = corners[first + i];
    }
    corners[0] = double4_high(ends);
    for (size_t i = 0; i < FRAGMENT_CORNERS - 2; i++) {
        corners[1 + i] = run[i];
    }
    polygon->count = (unsigned)corners_inside(cut, polygon->count);
    end_corners(corners + polygon->count - 1, double4_low(ends));
}
