// A point of a picture, or any two doubles, in one register. It needs no dispatch.
#pragma once

#include "core/base/compiler.h"
#include "core/geometry/vec3.h"

// clang-format off
#ifdef CULL_GNU

typedef double Double2 __attribute__((vector_size(16), aligned(8)));
typedef int64_t PointBits __attribute__((vector_size(16)));
typedef union { struct { double x, y; }; Double2 both; } Point;

FORCE_INLINE Point xy(double x, double y) { return (Point){.both = {x, y}}; }
FORCE_INLINE Point point_add(Point a, Point b) { return (Point){.both = a.both + b.both}; }
FORCE_INLINE Point point_sub(Point a, Point b) { return (Point){.both = a.both - b.both}; }
FORCE_INLINE Point point_mul(Point a, Point b) { return (Point){.both = a.both * b.both}; }
FORCE_INLINE Point point_div(Point a, Point b) { return (Point){.both = a.both / b.both}; }
FORCE_INLINE PointBits bits_where_negative(PointBits bits, Point a, int64_t bit) { return bits | ((PointBits)(a.both < 0) & bit); }
FORCE_INLINE uint32_t bits_of_lane(PointBits bits, int lane) { return (uint32_t)bits[lane]; }

#else

typedef struct { int64_t at[2]; } PointBits;
typedef struct { double x, y; } Point;

FORCE_INLINE Point xy(double x, double y) { return (Point){x, y}; }
FORCE_INLINE Point point_add(Point a, Point b) { return xy(a.x + b.x, a.y + b.y); }
FORCE_INLINE Point point_sub(Point a, Point b) { return xy(a.x - b.x, a.y - b.y); }
FORCE_INLINE Point point_mul(Point a, Point b) { return xy(a.x * b.x, a.y * b.y); }
FORCE_INLINE Point point_div(Point a, Point b) { return xy(a.x / b.x, a.y / b.y); }
FORCE_INLINE PointBits bits_where_negative(PointBits bits, Point a, int64_t bit) { return (PointBits){{bits.at[0] | (a.x < 0 ? bit : 0), bits.at[1] | (a.y < 0 ? bit : 0)}}; }
FORCE_INLINE uint32_t bits_of_lane(PointBits bits, int lane) { return (uint32_t)bits.at[lane]; }

#endif

#ifdef CULL_X86
#include <emmintrin.h>
FORCE_INLINE Point point_min(Point a, Point b) { return (Point){.both = _mm_min_pd(a.both, b.both)}; }
FORCE_INLINE Point point_max(Point a, Point b) { return (Point){.both = _mm_max_pd(a.both, b.both)}; }
#else
FORCE_INLINE Point point_min(Point a, Point b) { return xy(smaller(a.x, b.x), smaller(a.y, b.y)); }
FORCE_INLINE Point point_max(Point a, Point b) { return xy(larger(a.x, b.x), larger(a.y, b.y)); }
#endif

FORCE_INLINE Point point_splat(double value) { return xy(value, value); }
FORCE_INLINE Point point_scale(Point a, double factor) { return point_mul(a, point_splat(factor)); }
FORCE_INLINE Point both_xs(Point a, Point b) { return xy(a.x, b.x); }
FORCE_INLINE Point both_ys(Point a, Point b) { return xy(a.y, b.y); }
// clang-format on

FORCE_INLINE Point point_between(Point from, Point to, double share) {
    return point_add(from, point_scale(point_sub(to, from), share));
}
