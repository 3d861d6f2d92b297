// A point of a picture, or any two doubles, in one register. It needs no dispatch.
#pragma once

#include "core/base/compiler.h"
#include "core/geometry/vec3.h"

// clang-format off
#ifdef CULL_GNU

typedef double Double2 __attribute__((vector_size(16), aligned(8)));
typedef int64_t Mask2 __attribute__((vector_size(16)));
typedef union { struct { double x, y; }; Double2 both; } Point;

FORCE_INLINE Point xy(double x, double y) { return (Point){.both = {x, y}}; }
FORCE_INLINE Point point_add(Point a, Point b) { return (Point){.both = a.both + b.both}; }
FORCE_INLINE Point point_sub(Point a, Point b) { return (Point){.both = a.both - b.both}; }
FORCE_INLINE Point point_mul(Point a, Point b) { return (Point){.both = a.both * b.both}; }
FORCE_INLINE Point point_div(Point a, Point b) { return (Point){.both = a.both / b.both}; }

#else

typedef struct { double x, y; } Point;

FORCE_INLINE Point xy(double x, double y) { return (Point){x, y}; }
FORCE_INLINE Point point_add(Point a, Point b) { return xy(a.x + b.x, a.y + b.y); }
FORCE_INLINE Point point_sub(Point a, Point b) { return xy(a.x - b.x, a.y - b.y); }
FORCE_INLINE Point point_mul(Point a, Point b) { return xy(a.x * b.x, a.y * b.y); }
FORCE_INLINE Point point_div(Point a, Point b) { return xy(a.x / b.x, a.y / b.y); }

#endif

// A NaN gives the second argument. `point_less` has a bit for each lane.
#ifdef CULL_X86
#include <emmintrin.h>
FORCE_INLINE Point point_min(Point a, Point b) { return (Point){.both = _mm_min_pd(a.both, b.both)}; }
FORCE_INLINE Point point_max(Point a, Point b) { return (Point){.both = _mm_max_pd(a.both, b.both)}; }
FORCE_INLINE uint32_t point_less(Point a, Point b) { return (uint32_t)_mm_movemask_pd(_mm_cmplt_pd(a.both, b.both)); }
#elif defined(CULL_GNU)
FORCE_INLINE Point point_select(Mask2 mask, Point yes, Point no) { return (Point){.both = (Double2)((mask & (Mask2)yes.both) | (~mask & (Mask2)no.both))}; }
FORCE_INLINE Point point_min(Point a, Point b) { return point_select((Mask2)(a.both < b.both), a, b); }
FORCE_INLINE Point point_max(Point a, Point b) { return point_select((Mask2)(a.both > b.both), a, b); }
FORCE_INLINE uint32_t point_less(Point a, Point b) { const Mask2 bits = (Mask2)(a.both < b.both) & (Mask2){1, 2}; return (uint32_t)(bits[0] + bits[1]); }
#else
FORCE_INLINE Point point_min(Point a, Point b) { return xy(smaller(a.x, b.x), smaller(a.y, b.y)); }
FORCE_INLINE Point point_max(Point a, Point b) { return xy(larger(a.x, b.x), larger(a.y, b.y)); }
FORCE_INLINE uint32_t point_less(Point a, Point b) { return (uint32_t)(a.x < b.x) | (uint32_t)(a.y < b.y) << 1; }
#endif

FORCE_INLINE Point point_splat(double value) { return xy(value, value); }
FORCE_INLINE Point point_scale(Point a, double factor) { return point_mul(a, point_splat(factor)); }
FORCE_INLINE Point both_xs(Point a, Point b) { return xy(a.x, b.x); }
FORCE_INLINE Point both_ys(Point a, Point b) { return xy(a.y, b.y); }
// clang-format on

FORCE_INLINE Point point_between(Point from, Point to, double share) {
    return point_add(from, point_scale(point_sub(to, from), share));
}
