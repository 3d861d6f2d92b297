// The SIMD vocabulary on AVX2.
#pragma once

#include "core/base/compiler.h"

#include <immintrin.h>

#define WIDE_TARGET __attribute__((target("avx2,popcnt,bmi,bmi2")))
#define WIDE FORCE_INLINE WIDE_TARGET

enum { LANES = 8 };
typedef __m256 Wide;
typedef __m256i WideInts;
typedef __m256 WideMask;

// clang-format off
WIDE Wide wide_load(const float *from) { return _mm256_loadu_ps(from); }
WIDE Wide wide_splat(float value) { return _mm256_set1_ps(value); }
WIDE Wide wide_add(Wide a, Wide b) { return _mm256_add_ps(a, b); }
WIDE Wide wide_sub(Wide a, Wide b) { return _mm256_sub_ps(a, b); }
WIDE Wide wide_mul(Wide a, Wide b) { return _mm256_mul_ps(a, b); }
WIDE Wide wide_min(Wide a, Wide b) { return _mm256_min_ps(a, b); }
WIDE Wide wide_max(Wide a, Wide b) { return _mm256_max_ps(a, b); }
WIDE WideMask wide_less(Wide a, Wide b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }

WIDE WideMask mask_none(void) { return _mm256_setzero_ps(); }
WIDE WideMask mask_or(WideMask a, WideMask b) { return _mm256_or_ps(a, b); }
WIDE uint32_t mask_bits(WideMask mask) { return (uint32_t)_mm256_movemask_ps(mask); }

WIDE WideInts ints_load(const uint32_t *from) { return _mm256_loadu_si256((const void *)from); }
WIDE WideInts ints_splat(uint32_t value) { return _mm256_set1_epi32((int)value); }
WIDE void ints_store(uint32_t *to, WideInts ints) { _mm256_storeu_si256((void *)to, ints); }

WIDE void wide_store(float *to, Wide floats) { _mm256_storeu_ps(to, floats); }
WIDE Wide wide_div(Wide a, Wide b) { return _mm256_div_ps(a, b); }
WIDE Wide wide_select(WideMask mask, Wide yes, Wide no) { return _mm256_blendv_ps(no, yes, mask); }
WIDE Wide wide_gather(const float *from, const uint32_t *at) { return _mm256_i32gather_ps(from, ints_load(at), 4); }

WIDE WideInts ints_from_wide(Wide a) { return _mm256_cvttps_epi32(a); }
WIDE Wide wide_from_ints(WideInts a) { return _mm256_cvtepi32_ps(a); }

enum { SHORT_LANES = 16 };
typedef __m256i Shorts;
WIDE Shorts shorts_load(const int16_t *from) { return _mm256_loadu_si256((const void *)from); }
WIDE Shorts shorts_splat(int16_t value) { return _mm256_set1_epi16(value); }
WIDE Shorts shorts_greater(Shorts a, Shorts b) { return _mm256_cmpgt_epi16(a, b); }
WIDE Shorts shorts_and(Shorts a, Shorts b) { return _mm256_and_si256(a, b); }
WIDE uint32_t shorts_bits(Shorts low, Shorts high) { return (uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(_mm256_packs_epi16(low, high), 0xd8)); }
// clang-format on

WIDE WideMask ints_disjoint(WideInts a, WideInts b) {
    return _mm256_castsi256_ps(_mm256_cmpeq_epi32(_mm256_and_si256(a, b), _mm256_setzero_si256()));
}

// For each mask, the numbers of its set lanes, a byte each, lowest first. Each step doubles the
// table by one lower lane: a mask that has that lane lists it ahead of the rest.
#define ORDER_0(rest) (rest), ((rest) << 8)
#define ORDER_1(rest) ORDER_0(rest), ORDER_0((rest) << 8 | 1)
#define ORDER_2(rest) ORDER_1(rest), ORDER_1((rest) << 8 | 2)
#define ORDER_3(rest) ORDER_2(rest), ORDER_2((rest) << 8 | 3)
#define ORDER_4(rest) ORDER_3(rest), ORDER_3((rest) << 8 | 4)
#define ORDER_5(rest) ORDER_4(rest), ORDER_4((rest) << 8 | 5)
#define ORDER_6(rest) ORDER_5(rest), ORDER_5((rest) << 8 | 6)
static const uint64_t LANE_ORDER[256] = {ORDER_6(UINT64_C(0)), ORDER_6(UINT64_C(7))};

WIDE uint32_t *ints_append(uint32_t *to, const uint32_t *from, uint32_t lanes) {
    __m256i order = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&LANE_ORDER[lanes]));
    ints_store(to, _mm256_permutevar8x32_epi32(ints_load(from), order));
    return to + __builtin_popcount(lanes);
}

WIDE float wide_least(Wide a) {
    __m128 half = _mm_min_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    half = _mm_min_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_min_ss(half, _mm_movehdup_ps(half)));
}
