// The SIMD vocabulary on SSE2, which every x86-64 processor has.
#pragma once

#include "core/base/append_four.h"

#include <emmintrin.h>

#define WIDE_TARGET
#define WIDE FORCE_INLINE

enum { LANES = 4 };
typedef __m128 Wide;
typedef __m128i WideInts;
typedef __m128 WideMask;

// clang-format off
WIDE Wide wide_load(const float *from) { return _mm_loadu_ps(from); }
WIDE Wide wide_splat(float value) { return _mm_set1_ps(value); }
WIDE Wide wide_add(Wide a, Wide b) { return _mm_add_ps(a, b); }
WIDE Wide wide_sub(Wide a, Wide b) { return _mm_sub_ps(a, b); }
WIDE Wide wide_mul(Wide a, Wide b) { return _mm_mul_ps(a, b); }
WIDE Wide wide_min(Wide a, Wide b) { return _mm_min_ps(a, b); }
WIDE Wide wide_max(Wide a, Wide b) { return _mm_max_ps(a, b); }
WIDE WideMask wide_less(Wide a, Wide b) { return _mm_cmplt_ps(a, b); }

WIDE WideMask mask_none(void) { return _mm_setzero_ps(); }
WIDE WideMask mask_or(WideMask a, WideMask b) { return _mm_or_ps(a, b); }
WIDE uint32_t mask_bits(WideMask mask) { return (uint32_t)_mm_movemask_ps(mask); }

WIDE WideInts ints_load(const uint32_t *from) { return _mm_loadu_si128((const void *)from); }
WIDE WideInts ints_splat(uint32_t value) { return _mm_set1_epi32((int)value); }
WIDE void ints_store(uint32_t *to, WideInts ints) { _mm_storeu_si128((void *)to, ints); }

WIDE void wide_store(float *to, Wide floats) { _mm_storeu_ps(to, floats); }
WIDE Wide wide_div(Wide a, Wide b) { return _mm_div_ps(a, b); }
WIDE Wide wide_select(WideMask mask, Wide yes, Wide no) { return _mm_or_ps(_mm_and_ps(mask, yes), _mm_andnot_ps(mask, no)); }
WIDE Wide wide_gather(const float *from, const uint32_t *at) { return _mm_setr_ps(from[at[0]], from[at[1]], from[at[2]], from[at[3]]); }

WIDE WideInts ints_from_wide(Wide a) { return _mm_cvttps_epi32(a); }
WIDE Wide wide_from_ints(WideInts a) { return _mm_cvtepi32_ps(a); }

enum { SHORT_LANES = 8 };
typedef __m128i Shorts;
WIDE Shorts shorts_load(const int16_t *from) { return _mm_loadu_si128((const void *)from); }
WIDE Shorts shorts_splat(int16_t value) { return _mm_set1_epi16(value); }
WIDE Shorts shorts_greater(Shorts a, Shorts b) { return _mm_cmpgt_epi16(a, b); }
WIDE Shorts shorts_and(Shorts a, Shorts b) { return _mm_and_si128(a, b); }
WIDE uint32_t shorts_bits(Shorts low, Shorts high) { return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(low, high)); }
// clang-format on

WIDE WideMask ints_disjoint(WideInts a, WideInts b) {
    return _mm_castsi128_ps(_mm_cmpeq_epi32(_mm_and_si128(a, b), _mm_setzero_si128()));
}

WIDE float wide_least(Wide a) {
    a = _mm_min_ps(a, _mm_movehl_ps(a, a));
    return _mm_cvtss_f32(_mm_min_ss(a, _mm_shuffle_ps(a, a, 1)));
}
