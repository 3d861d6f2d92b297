// What drawing and testing share: finding fragments, and holding them against lines. Include a
// wide_*.h first.
#pragma once

#include "core/occlusion/raster.h"

// The rows that meet a rectangle, and are not all nearer than it.
WIDE uint32_t rows_behind(const BoundsColumns *bounds, const ScreenRect *rectangle) {
    uint32_t missed = 0;
    for (int i = 0; i < BIN_ROWS; i += LANES) {
        Wide across = wide_max(wide_load(bounds->left + i), wide_splat(rectangle->left));
        Wide down = wide_max(wide_load(bounds->top + i), wide_splat(rectangle->top));
        WideMask misses = mask_or(
            wide_less(wide_min(wide_load(bounds->right + i), wide_splat(rectangle->right)), across),
            wide_less(wide_min(wide_load(bounds->bottom + i), wide_splat(rectangle->bottom)),
                      down));
        WideMask hides = wide_less(wide_splat(rectangle->nearest), wide_load(bounds->farthest + i));
        missed |= mask_bits(mask_or(misses, hides)) << i;
    }
    return ~missed;
}

// A bit for each line.
typedef struct {
    uint32_t crossing; // some corner is outside it
    uint32_t missing;  // and none is inside it by as much as was asked
} Sides;

WIDE Sides sides_of(const Fragment *fragment, const Lines *lines, double least_inside) {
    Sides sides = {0, 0};
    for (int step = 0; step < lines->count; step += LINE_STEP) {
        for (int i = step; i < step + LINE_STEP; i += DOUBLE_LANES) {
            const Doubles a = doubles_load(lines->a + i), b = doubles_load(lines->b + i);
            Doubles low = doubles_splat(0), high = low;
            for (int k = 0; k < USUAL_CORNERS; k++) {
                Doubles height = doubles_add(doubles_mul(a, doubles_splat(fragment->corners[k].x)),
                                             doubles_mul(b, doubles_splat(fragment->corners[k].y)));
                low = k ? doubles_min(low, height) : height;
                high = k ? doubles_max(high, height) : height;
            }
            const Doubles c = doubles_load(lines->c + i);
            uint32_t crossing = doubles_less(doubles_add(low, c), doubles_splat(0));
            sides.crossing |= crossing << i;
            sides.missing |=
                (crossing & doubles_less(doubles_add(high, c), doubles_splat(least_inside))) << i;
        }
    }
    return sides;
}

WIDE void load_polygon(Polygon *polygon, const Fragment *fragment) {
    memcpy(polygon->corners, fragment->corners, sizeof fragment->corners);
    polygon->count = fragment->count;
}

WIDE int turns_for(int count) {
    return count > USUAL_CORNERS ? count : USUAL_CORNERS;
}

// Where a line goes through a polygon. The corners from `first` to `last` are cut off, both counted
// on past the end where they wrap round. The cut runs between two points, each of which is either
// new or the corner next to those.
typedef struct {
    int first, last;
    Point ends[2];
    bool is_new[2];
} Cut;

WIDE int wrapped(int corner, int count) {
    return corner >= count ? corner - count : corner;
}

// Cuts off all from the first corner that is out to the last, going round from one that is in. That
// is one run of corners even if rounding has dented the polygon.
WIDE Cut cut_between(uint32_t ins, uint32_t outs, int count) {
    const int start = (int)lowest_bit(ins);
    const uint32_t turned =
        (uint32_t)(((uint64_t)outs << count | outs) >> start & low_bits((uint64_t)count));
    return (Cut){.first = start + (int)lowest_bit(turned),
                 .last = start + (int)highest_bit(turned)};
}

// Makes a polygon of `start`, then `length` corners from `from` on, then `end`. Without `has_start`
// or `has_end`, that point is the corner next to it.
WIDE void copy_run(Polygon *to, const Polygon *whole, int from, int length, const Point *start,
                   const Point *end, int has_start, int has_end) {
    const int count = has_start + length + has_end;
    from = wrapped(from, whole->count);
    to->corners[0] = *start;
    for (int i = 0; i < turns_for(length); i++) {
        const Point *corner = &whole->corners[wrapped(from + i, whole->count)];
        to->corners[has_start + i] = *(i < length ? corner : end);
    }
    to->corners[count - 1] = *end;
    to->count = count;
}

WIDE void keep_inside(Polygon *inside, const Polygon *whole, const Cut *cut) {
    copy_run(inside, whole, cut->last + 1, whole->count - (cut->last - cut->first + 1),
             &cut->ends[1], &cut->ends[0], cut->is_new[1], cut->is_new[0]);
}

WIDE void keep_outside(Polygon *outside, const Polygon *whole, const Cut *cut) {
    copy_run(outside, whole, cut->first, cut->last - cut->first + 1, &cut->ends[0], &cut->ends[1],
             1, 1);
}
