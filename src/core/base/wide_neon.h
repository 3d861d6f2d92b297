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

WIDE WideInts ints_from_wide(Wide a) { return vcvtq_u32_f32(a); }
WIDE Wide wide_from_ints(WideInts a) { return vcvtq_f32_u32(a); }
WIDE float wide_least(Wide a) { return vminvq_f32(a); }

enum { SHORT_LANES = 8 };
typedef int16x8_t Shorts;
WIDE Shorts shorts_load(const int16_t *from) { return vld1q_s16(from); }
WIDE Shorts shorts_splat(int16_t value) { return vdupq_n_s16(value); }
WIDE Shorts shorts_greater(Shorts a, Shorts b) { return vreinterpretq_s16_u16(vcgtq_s16(a, b)); }
WIDE Shorts shorts_and(Shorts a, Shorts b) { return vandq_s16(a, b); }
WIDE uint32_t shorts_bits(Shorts low, Shorts high) { return vaddvq_u16(vreinterpretq_u16_s16(vsliq_n_s16(low, high, 8)) & (uint16x8_t){0x101, 0x202, 0x404, 0x808, 0x1010, 0x2020, 0x4040, 0x8080}); }
// clang-format on
