// The SIMD vocabulary on AVX-512F and BW, less what only the depth buffer uses.
#pragma once

#include "core/base/compiler.h"

#include <immintrin.h>

// These versions of Clang have a switch for the full width, which `zig cc` turns off.
#if __clang_major__ >= 18 && __clang_major__ <= 21 && !defined(__apple_build_version__)
#define WIDE_TARGET __attribute__((target("avx512f,avx512bw,popcnt,bmi,bmi2,evex512")))
#else
#define WIDE_TARGET __attribute__((target("avx512f,avx512bw,popcnt,bmi,bmi2")))
#endif
#define WIDE FORCE_INLINE WIDE_TARGET

enum { LANES = 16 };
typedef __m512 Wide;
typedef __m512i WideInts;
typedef __mmask16 WideMask;

// clang-format off
WIDE Wide wide_load(const float *from) { return _mm512_loadu_ps(from); }
WIDE Wide wide_splat(float value) { return _mm512_set1_ps(value); }
WIDE Wide wide_add(Wide a, Wide b) { return _mm512_add_ps(a, b); }
WIDE Wide wide_sub(Wide a, Wide b) { return _mm512_sub_ps(a, b); }
WIDE Wide wide_mul(Wide a, Wide b) { return _mm512_mul_ps(a, b); }
WIDE Wide wide_min(Wide a, Wide b) { return _mm512_min_ps(a, b); }
WIDE Wide wide_max(Wide a, Wide b) { return _mm512_max_ps(a, b); }
WIDE WideMask wide_less(Wide a, Wide b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }

WIDE WideMask mask_none(void) { return 0; }
WIDE WideMask mask_or(WideMask a, WideMask b) { return _mm512_kor(a, b); }
WIDE uint32_t mask_bits(WideMask mask) { return mask; }

WIDE WideInts ints_load(const uint32_t *from) { return _mm512_loadu_si512(from); }
WIDE WideInts ints_splat(uint32_t value) { return _mm512_set1_epi32((int)value); }
WIDE void ints_store(uint32_t *to, WideInts ints) { _mm512_storeu_si512(to, ints); }

WIDE void wide_store(float *to, Wide floats) { _mm512_storeu_ps(to, floats); }
WIDE Wide wide_div(Wide a, Wide b) { return _mm512_div_ps(a, b); }
WIDE Wide wide_select(WideMask mask, Wide yes, Wide no) { return _mm512_mask_blend_ps(mask, no, yes); }
WIDE Wide wide_gather(const float *from, const uint32_t *at) { return _mm512_i32gather_ps(ints_load(at), from, 4); }

WIDE WideInts ints_from_wide(Wide a) { return _mm512_cvttps_epi32(a); }
WIDE Wide wide_from_ints(WideInts a) { return _mm512_cvtepi32_ps(a); }
WIDE float wide_least(Wide a) { return _mm512_reduce_min_ps(a); }
// clang-format on

WIDE WideMask ints_disjoint(WideInts a, WideInts b) {
    return _mm512_testn_epi32_mask(a, b);
}

// Compresses in a register: compressing straight to memory is microcoded on some processors.
WIDE uint32_t *ints_append(uint32_t *to, const uint32_t *from, uint32_t lanes) {
    ints_store(to, _mm512_maskz_compress_epi32((WideMask)lanes, ints_load(from)));
    return to + __builtin_popcount(lanes);
}
