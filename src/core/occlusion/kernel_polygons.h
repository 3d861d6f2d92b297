// What drawing and testing share: finding fragments, and cutting them by lines. Include a wide_*.h
// first.
#pragma once

#include "core/occlusion/raster.h"

// The rows that meet a rectangle, and are not all nearer than it.
WIDE uint32_t rows_behind(const BoundsColumns *bounds, const ScreenRect *rectangle) {
    const float most[BOUNDS] = {rectangle->right, -rectangle->left, rectangle->bottom,
                                -rectangle->top, rectangle->nearest};
    uint32_t missed = 0;
    for (int i = 0; i < BIN_ROWS; i += LANES) {
        WideMask misses = wide_less(wide_splat(most[0]), wide_load(bounds->least[0] + i));
        for (int k = 1; k < BOUNDS; k++) {
            misses =
                mask_or(misses, wide_less(wide_splat(most[k]), wide_load(bounds->least[k] + i)));
        }
        missed |= mask_bits(misses) << i;
    }
    return ~missed;
}

// A bit for each line.
typedef struct {
    uint32_t crossing; // some corner is outside it
    uint32_t missing;  // and none is inside it by as much as was asked
} Sides;

// `lows` gets the height of the corner that is farthest outside each.
WIDE Sides sides_by(const Fragment *fragment, Doubles a, Doubles b, Doubles c, double least_inside,
                    double *lows) {
    const double *coordinates = (const double *)fragment->corners;
    Doubles low = c, high = c;
    for (size_t k = 0; k < USUAL_CORNERS; k++) {
        Doubles height = doubles_add(doubles_mul(a, doubles_splat(coordinates[2 * k])),
                                     doubles_mul(b, doubles_splat(coordinates[2 * k + 1])));
        low = k ? doubles_min(low, height) : height;
        high = k ? doubles_max(high, height) : height;
    }
    low = doubles_add(low, c);
    doubles_store(lows, low);
    const uint32_t crossing = doubles_less(low, doubles_splat(0));
    return (Sides){crossing,
                   crossing & doubles_less(doubles_add(high, c), doubles_splat(least_inside))};
}

// It stops at the first line that is missed.
WIDE Sides sides_of(const Fragment *fragment, const Lines *lines, double least_inside,
                    double *lows) {
    Sides sides = {0, 0};
    for (int i = 0; i < lines->count && !sides.missing; i += DOUBLE_LANES) {
        const Sides some =
            sides_by(fragment, doubles_load(lines->a + i), doubles_load(lines->b + i),
                     doubles_load(lines->c + i), least_inside, lows + i);
        sides = (Sides){sides.crossing | some.crossing << i, some.missing};
    }
    return sides;
}

// Of some lines, the one that cuts off most. Taking that first leaves fewer and plumper pieces.
WIDE unsigned deepest_cut(uint32_t lines, const double *lows) {
    unsigned deepest = lowest_bit(lines);
    while ((lines &= lines - 1) != 0) {
        deepest = lows[lowest_bit(lines)] < lows[deepest] ? lowest_bit(lines) : deepest;
    }
    return deepest;
}

WIDE void copy_corners(Point *to, const Point *from, int count) {
    for (int i = 0; i < count; i++) {
        to[i] = from[i];
    }
}

WIDE void load_polygon(Polygon *polygon, const Fragment *fragment) {
    copy_corners(polygon->corners, fragment->corners, USUAL_CORNERS);
    polygon->count = fragment->count;
}

// Two lines, one in each lane. A corner is out where the first is negative, and in where only the
// second is. Any other is on the edge.
typedef struct {
    Point a, b, c;
} Band;

// Where a band goes through a polygon. The corners from `first` to `last` are cut off, counted on
// past the end where they wrap round. The cut runs between two points, each of which is either new
// or the corner next to those.
typedef struct {
    uint32_t ins, outs;
    int first, last;
    Point ends[2];
    int is_new[2];
} Cut;

// `turns` is a constant for the usual polygon, so that the loops unroll. Leaves the corners twice
// over, so that no run of them wraps.
WIDE Cut find_cut(Polygon *whole, const Band *band, double slack_share, int turns) {
    const int count = whole->count;
    Point *corners = whole->corners, heights[2 * MAX_POLYGON_CORNERS];
    PointBits negatives = {0};
    for (int i = 0; i < turns; i++) {
        heights[i] = point_add(
            point_add(point_scale(band->a, corners[i].x), point_scale(band->b, corners[i].y)),
            band->c);
        negatives = bits_where_negative(negatives, heights[i], (int64_t)1 << i);
    }
    Cut cut = {.outs = bits_of_lane(negatives, 0) & ((1U << count) - 1)};
    cut.ins = bits_of_lane(negatives, 1) & ~bits_of_lane(negatives, 0);
    if (!cut.outs || !cut.ins) {
        return cut;
    }
    // From one that is in, round to the first that is out and on to the last. That is one run even
    // if rounding has dented the polygon.
    const int start = (int)lowest_bit(cut.ins);
    const uint32_t turned =
        (uint32_t)(((uint64_t)cut.outs << count | cut.outs) >> start) & ((1U << count) - 1);
    cut.first = start + (int)lowest_bit(turned);
    cut.last = start + (int)highest_bit(turned);
    int ins[2] = {cut.first - 1, cut.last + 1}, outs[2] = {cut.first, cut.last};
    for (int end = 0; end < 2; end++) {
        ins[end] -= ins[end] >= count ? count : 0;
        outs[end] -= outs[end] >= count ? count : 0;
        cut.is_new[end] = (int)(cut.ins >> ins[end] & 1);
    }
    // New corners go on the edge itself, which is so much of the band's width within the first
    // line.
    Point levels[2];
    for (int side = 0; side < 2; side++) {
        const Point a = heights[side ? outs[0] : ins[0]], b = heights[side ? outs[1] : ins[1]];
        const Point widths = point_add(both_xs(a, b), both_ys(a, b));
        levels[side] = point_sub(both_xs(a, b), point_scale(widths, slack_share));
    }
    const Point shares =
        point_div(point_mul(levels[0], xy(cut.is_new[0], cut.is_new[1])),
                  point_max(point_sub(levels[0], levels[1]), point_splat(DBL_MIN)));
    cut.ends[0] = point_between(corners[ins[0]], corners[outs[0]], shares.x);
    cut.ends[1] = point_between(corners[ins[1]], corners[outs[1]], shares.y);
    for (int i = turns - 1; i >= 0; i--) {
        corners[count + i] = corners[i];
    }
    return cut;
}

// Makes a polygon of `start`, then `length` corners, then `end`. Without `has_start` or `has_end`,
// that point is the corner next to it.
WIDE void copy_run(Polygon *to, const Point *run, int length, Point start, Point end, int has_start,
                   int has_end, int turns) {
    to->corners[0] = start;
    copy_corners(to->corners + has_start, run, turns - 1);
    for (int i = 0; i < USUAL_CORNERS - 2; i++) {
        to->corners[has_start + length + i] = end;
    }
    to->count = has_start + length + has_end;
}

WIDE void keep_inside(Polygon *inside, const Polygon *whole, const Cut *cut, int turns) {
    const int from = cut->last + 1 - (cut->last + 1 >= whole->count ? whole->count : 0);
    copy_run(inside, whole->corners + from, whole->count - (cut->last - cut->first + 1),
             cut->ends[1], cut->ends[0], cut->is_new[1], cut->is_new[0], turns);
}

WIDE void keep_outside(Polygon *outside, const Polygon *whole, const Cut *cut, int turns) {
    copy_run(outside, whole->corners + cut->first, cut->last - cut->first + 1, cut->ends[0],
             cut->ends[1], 1, 1, turns);
}
