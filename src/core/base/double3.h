// Three doubles in two registers, for work on one object, as Float3 is for floats. The fourth lane
// is ignored.
#pragma once

#include "core/base/float3.h"

// clang-format off
#if defined(CULL_X86)

#include <emmintrin.h>

typedef struct { __m128d xy, z; } Double3;

FORCE_INLINE Double3 double3(double x, double y, double z) { return (Double3){_mm_set_pd(y, x), _mm_set_sd(z)}; }
FORCE_INLINE double double3_at(Double3 a, int lane) { return lane < 2 ? a.xy[lane] : a.z[0]; }
FORCE_INLINE Double3 double3_widened(Float3 a) { return (Double3){_mm_cvtps_pd(a), _mm_cvtps_pd(_mm_movehl_ps(a, a))}; }
FORCE_INLINE Float3 double3_rounded(Double3 a) { return _mm_movelh_ps(_mm_cvtpd_ps(a.xy), _mm_cvtpd_ps(a.z)); }
FORCE_INLINE Double3 double3_add(Double3 a, Double3 b) { return (Double3){a.xy + b.xy, a.z + b.z}; }
FORCE_INLINE Double3 double3_scale(Double3 a, double b) { return (Double3){a.xy * b, a.z * b}; }
FORCE_INLINE Double3 double3_min(Double3 a, Double3 b) { return (Double3){_mm_min_pd(a.xy, b.xy), _mm_min_pd(a.z, b.z)}; }
FORCE_INLINE Double3 double3_max(Double3 a, Double3 b) { return (Double3){_mm_max_pd(a.xy, b.xy), _mm_max_pd(a.z, b.z)}; }
FORCE_INLINE bool double3_equal(Double3 a, Double3 b) { return _mm_movemask_pd(_mm_cmpeq_pd(a.xy, b.xy)) == 3 && a.z[0] == b.z[0]; }

#else

typedef struct { double x, y, z; } Double3;

FORCE_INLINE Double3 double3(double x, double y, double z) { return (Double3){x, y, z}; }
FORCE_INLINE double double3_at(Double3 a, int lane) { return (double[]){a.x, a.y, a.z}[lane]; }
FORCE_INLINE Double3 double3_widened(Float3 a) { return double3(float3_at(a, 0), float3_at(a, 1), float3_at(a, 2)); }
FORCE_INLINE Float3 double3_rounded(Double3 a) { return float3((float)a.x, (float)a.y, (float)a.z); }
FORCE_INLINE Double3 double3_add(Double3 a, Double3 b) { return double3(a.x + b.x, a.y + b.y, a.z + b.z); }
FORCE_INLINE Double3 double3_scale(Double3 a, double b) { return double3(a.x * b, a.y * b, a.z * b); }
FORCE_INLINE Double3 double3_min(Double3 a, Double3 b) { return double3(a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z); }
FORCE_INLINE Double3 double3_max(Double3 a, Double3 b) { return double3(a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z); }
FORCE_INLINE bool double3_equal(Double3 a, Double3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

#endif
// clang-format on

FORCE_INLINE Double3 double3_splat(double value) {
    return double3(value, value, value);
}
