// Four doubles as two Points, for the instruction sets that have no register so wide. It defines
// what double4_avx2.h must do. Include a wide_*.h first.
#pragma once

#include "core/occlusion/point.h"

typedef struct {
    Point low, high;
} Double4;

// clang-format off
WIDE Double4 double4_of(Point low, Point high) { return (Double4){low, high}; }
WIDE Point double4_low(Double4 a) { return a.low; }
WIDE Point double4_high(Double4 a) { return a.high; }
WIDE Double4 double4_splat(double value) { return double4_of(point_splat(value), point_splat(value)); }
WIDE Double4 double4_from_floats(float a, float b, float c, float d) { return double4_of(xy(a, b), xy(c, d)); }
WIDE Double4 double4_load(const double *from) { return double4_of(xy(from[0], from[1]), xy(from[2], from[3])); }
WIDE void double4_store(double *to, Double4 a) { memcpy(to, &a, sizeof a); }

WIDE Double4 double4_add(Double4 a, Double4 b) { return double4_of(point_add(a.low, b.low), point_add(a.high, b.high)); }
WIDE Double4 double4_sub(Double4 a, Double4 b) { return double4_of(point_sub(a.low, b.low), point_sub(a.high, b.high)); }
WIDE Double4 double4_mul(Double4 a, Double4 b) { return double4_of(point_mul(a.low, b.low), point_mul(a.high, b.high)); }
WIDE Double4 double4_div(Double4 a, Double4 b) { return double4_of(point_div(a.low, b.low), point_div(a.high, b.high)); }
WIDE Double4 double4_min(Double4 a, Double4 b) { return double4_of(point_min(a.low, b.low), point_min(a.high, b.high)); }
WIDE Double4 double4_max(Double4 a, Double4 b) { return double4_of(point_max(a.low, b.low), point_max(a.high, b.high)); }
WIDE Double4 double4_abs(Double4 a) { return double4_of(xy(fabs(a.low.x), fabs(a.low.y)), xy(fabs(a.high.x), fabs(a.high.y))); }
// Lane i gives bit i.
WIDE uint32_t double4_less(Double4 a, Double4 b) { return point_less(a.low, b.low) | point_less(a.high, b.high) << 2; }

// (a0, b0, a2, b2), (a1, b1, a3, b3) and (a1, a2, a3, b0).
WIDE Double4 double4_xs(Double4 a, Double4 b) { return double4_of(both_xs(a.low, b.low), both_xs(a.high, b.high)); }
WIDE Double4 double4_ys(Double4 a, Double4 b) { return double4_of(both_ys(a.low, b.low), both_ys(a.high, b.high)); }
WIDE Double4 double4_next(Double4 a, Double4 b) { return double4_of(xy(a.low.y, a.high.x), xy(a.high.y, b.low.x)); }
// clang-format on

// Toward zero. Each must fit.
WIDE void double4_truncate(int32_t to[4], Double4 a) {
    const double lanes[4] = {a.low.x, a.low.y, a.high.x, a.high.y};
    for (int i = 0; i < 4; i++) {
        to[i] = (int32_t)lanes[i];
    }
}

// The same, with each lane filling a vector.
WIDE void double4_splat_shorts(Shorts to[4], Double4 a) {
    int32_t lanes[4];
    double4_truncate(lanes, a);
    for (int i = 0; i < 4; i++) {
        to[i] = shorts_splat((int16_t)lanes[i]);
    }
}
