// The SIMD vocabulary on NEON, which every AArch64 processor has.
#pragma once

#include "core/base/append_four.h"

#include <arm_neon.h>

#define WIDE_TARGET
#define WIDE FORCE_INLINE

enum { LANES = 4 };
typedef float32x4_t Wide;
typedef uint32x4_t WideInts;
typedef uint32x4_t WideMask;

// clang-format off
WIDE Wide wide_load(const float *from) { return vld1q_f32(from); }
WIDE Wide wide_splat(float value) { return vdupq_n_f32(value); }
WIDE Wide wide_add(Wide a, Wide b) { return vaddq_f32(a, b); }
WIDE Wide wide_sub(Wide a, Wide b) { return vsubq_f32(a, b); }
WIDE Wide wide_mul(Wide a, Wide b) { return vmulq_f32(a, b); }
WIDE Wide wide_min(Wide a, Wide b) { return vminq_f32(a, b); }
WIDE Wide wide_max(Wide a, Wide b) { return vmaxq_f32(a, b); }
WIDE WideMask wide_less(Wide a, Wide b) { return vcltq_f32(a, b); }

WIDE WideMask mask_none(void) { return vdupq_n_u32(0); }
WIDE WideMask mask_or(WideMask a, WideMask b) { return vorrq_u32(a, b); }
WIDE uint32_t mask_bits(WideMask mask) { return vaddvq_u32(mask & (WideInts){1, 2, 4, 8}); }

WIDE WideInts ints_load(const uint32_t *from) { return vld1q_u32(from); }
WIDE WideInts ints_splat(uint32_t value) { return vdupq_n_u32(value); }
WIDE void ints_store(uint32_t *to, WideInts ints) { vst1q_u32(to, ints); }
WIDE WideMask ints_disjoint(WideInts a, WideInts b) { return vceqzq_u32(a & b); }

WIDE void wide_store(float *to, Wide floats) { vst1q_f32(to, floats); }
WIDE Wide wide_div(Wide a, Wide b) { return vdivq_f32(a, b); }
WIDE Wide wide_select(WideMask mask, Wide yes, Wide no) { return vbslq_f32(mask, yes, no); }
WIDE Wide wide_gather(const float *from, const uint32_t *at) { return (Wide){from[at[0]], from[at[1]], from[at[2]], from[at[3]]}; }

WIDE WideMask mask_and(WideMask a, WideMask b) { return vandq_u32(a, b); }
WIDE WideInts ints_or(WideInts a, WideInts b) { return vorrq_u32(a, b); }
WIDE WideInts ints_without(WideInts a, WideInts b) { return vbicq_u32(a, b); }
WIDE WideInts ints_sub(WideInts a, WideInts b) { return vsubq_u32(a, b); }
WIDE WideInts ints_select(WideMask mask, WideInts yes, WideInts no) { return vbslq_u32(mask, yes, no); }
WIDE WideInts ints_from_wide(Wide a) { return vcvtq_u32_f32(a); }
WIDE Wide wide_from_ints(WideInts a) { return vcvtq_f32_u32(a); }
WIDE float wide_least(Wide a) { return vminvq_f32(a); }
// clang-format on

// A shift reads only the low byte of its count.
WIDE WideInts ints_bits_from(WideInts first) {
    int32x4_t shift = vmaxq_s32(vreinterpretq_s32_u32(first), vdupq_n_s32(0));
    return vshlq_u32(ints_splat(UINT32_MAX), vminq_s32(shift, vdupq_n_s32(32)));
}

WIDE WideInts ints_transposed(const uint32_t *from, int first) {
    const uint8x16_t order = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
    return vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(ints_load(from + first)), order));
}
