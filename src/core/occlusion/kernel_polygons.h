// What drawing and testing share: holding a fragment's corners against lines. Include a wide_*.h
// and a double4_*.h first.
#pragma once

#include "core/occlusion/raster.h"

WIDE Double4 double4_times(Double4 a, double factor) {
    return double4_mul(a, double4_splat(factor));
}

WIDE Double4 double4_plus(Double4 a, double term) {
    return double4_add(a, double4_splat(term));
}

WIDE double sum_of(Double4 a) {
    const Point halves = point_add(double4_low(a), double4_high(a));
    return halves.x + halves.y;
}

// The least of `a` and the least of `b`.
WIDE Point least_of_each(Double4 a, Double4 b) {
    const Double4 halves = double4_min(double4_xs(a, b), double4_ys(a, b));
    return point_min(double4_low(halves), double4_high(halves));
}

WIDE Point greatest_of_each(Double4 a, Double4 b) {
    const Double4 halves = double4_max(double4_xs(a, b), double4_ys(a, b));
    return point_max(double4_low(halves), double4_high(halves));
}

// Corners are written one at a time, and a wider read of those would have to wait for the cache.
WIDE Double4 two_corners(const Point *corners) {
    return double4_of(corners[0], corners[1]);
}

typedef struct {
    Point low, high;
} Window;

WIDE Window window_round(const Point corners[FRAGMENT_CORNERS]) {
    Double4 low = two_corners(corners), high = low;
    for (int i = 2; i < FRAGMENT_CORNERS; i += 2) {
        low = double4_min(low, two_corners(corners + i));
        high = double4_max(high, two_corners(corners + i));
    }
    return (Window){point_min(double4_low(low), double4_high(low)),
                    point_max(double4_low(high), double4_high(high))};
}

WIDE Span span_over(const Line *line, const Point corners[FRAGMENT_CORNERS]) {
    const Double4 slopes = double4_of(xy(line->a, line->b), xy(line->a, line->b));
    Double4 terms[FRAGMENT_CORNERS / 2];
    for (int i = 0; i < FRAGMENT_CORNERS; i += 2) {
        terms[i / 2] = double4_mul(slopes, two_corners(corners + i));
    }
    const Double4 four =
        double4_add(double4_xs(terms[0], terms[1]), double4_ys(terms[0], terms[1]));
    const Double4 two = double4_add(double4_xs(terms[2], terms[2]), double4_ys(terms[2], terms[2]));
    const Point least = least_of_each(double4_min(four, two),
                                      double4_sub(double4_splat(0), double4_max(four, two)));
    return (Span){line->c + least.x, line->c - least.y};
}

typedef struct {
    Double4 a, b, c;
} FourLines;

WIDE FourLines four_lines(const Lines *lines, int first) {
    return (FourLines){double4_load(lines->a + first), double4_load(lines->b + first),
                       double4_load(lines->c + first)};
}

// The least and greatest value of each line among a fragment's corners.
typedef struct {
    Double4 low, high;
} FourSpans;

WIDE FourSpans spans_over(FourLines lines, const Fragment *fragment) {
    const double *coordinates = (const double *)fragment->corners;
    FourSpans spans = {lines.c, lines.c};
    for (size_t i = 0; i < FRAGMENT_CORNERS; i++) {
        const Double4 height = double4_add(double4_times(lines.a, coordinates[2 * i]),
                                           double4_times(lines.b, coordinates[2 * i + 1]));
        spans.low = i ? double4_min(spans.low, height) : height;
        spans.high = i ? double4_max(spans.high, height) : height;
    }
    return (FourSpans){double4_add(spans.low, lines.c), double4_add(spans.high, lines.c)};
}
