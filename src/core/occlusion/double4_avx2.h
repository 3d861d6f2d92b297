// Four doubles in one register, on AVX2. Include wide_avx2.h first.
#pragma once

#include "core/occlusion/point.h"

typedef __m256d Double4;

// clang-format off
WIDE Double4 double4_of(Point low, Point high) { return _mm256_set_m128d(high.both, low.both); }
WIDE Point double4_low(Double4 a) { return (Point){.both = _mm256_castpd256_pd128(a)}; }
WIDE Point double4_high(Double4 a) { return (Point){.both = _mm256_extractf128_pd(a, 1)}; }
WIDE Double4 double4_splat(double value) { return _mm256_set1_pd(value); }
WIDE Double4 double4_from_floats(float a, float b, float c, float d) { return _mm256_cvtps_pd(_mm_setr_ps(a, b, c, d)); }
WIDE Double4 double4_load(const double *from) { return _mm256_loadu_pd(from); }
WIDE void double4_store(double *to, Double4 a) { _mm256_storeu_pd(to, a); }

WIDE Double4 double4_add(Double4 a, Double4 b) { return _mm256_add_pd(a, b); }
WIDE Double4 double4_sub(Double4 a, Double4 b) { return _mm256_sub_pd(a, b); }
WIDE Double4 double4_mul(Double4 a, Double4 b) { return _mm256_mul_pd(a, b); }
WIDE Double4 double4_div(Double4 a, Double4 b) { return _mm256_div_pd(a, b); }
WIDE Double4 double4_min(Double4 a, Double4 b) { return _mm256_min_pd(a, b); }
WIDE Double4 double4_max(Double4 a, Double4 b) { return _mm256_max_pd(a, b); }
WIDE Double4 double4_abs(Double4 a) { return _mm256_andnot_pd(_mm256_set1_pd(-0.0), a); }
WIDE uint32_t double4_less(Double4 a, Double4 b) { return (uint32_t)_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LT_OQ)); }

WIDE Double4 double4_xs(Double4 a, Double4 b) { return _mm256_unpacklo_pd(a, b); }
WIDE Double4 double4_ys(Double4 a, Double4 b) { return _mm256_unpackhi_pd(a, b); }
WIDE Double4 double4_next(Double4 a, Double4 b) { return _mm256_shuffle_pd(a, _mm256_permute2f128_pd(a, b, 0x21), 5); }
WIDE void double4_truncate(int32_t to[4], Double4 a) { _mm_storeu_si128((void *)to, _mm256_cvttpd_epi32(a)); }
// clang-format on

WIDE void double4_splat_shorts(Shorts to[4], Double4 a) {
    const __m256i ints = _mm256_broadcastsi128_si256(_mm256_cvttpd_epi32(a));
    for (int i = 0; i < 4; i++) {
        to[i] = _mm256_shuffle_epi8(ints, _mm256_set1_epi16((int16_t)(0x0100 + 0x0404 * i)));
    }
}
