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
WIDE WideInts ints_from_wide(Wide a) { return vcvtq_u32_f32(a); }
WIDE Wide wide_from_ints(WideInts a) { return vcvtq_f32_u32(a); }
WIDE float wide_least(Wide a) { return vminvq_f32(a); }

enum { DOUBLE_LANES = 2 };
typedef float64x2_t Doubles;
WIDE Doubles doubles_load(const double *from) { return vld1q_f64(from); }
WIDE void doubles_store(double *to, Doubles a) { vst1q_f64(to, a); }
WIDE Doubles doubles_splat(double value) { return vdupq_n_f64(value); }
WIDE Doubles doubles_add(Doubles a, Doubles b) { return vaddq_f64(a, b); }
WIDE Doubles doubles_mul(Doubles a, Doubles b) { return vmulq_f64(a, b); }
WIDE Doubles doubles_min(Doubles a, Doubles b) { return vminq_f64(a, b); }
WIDE Doubles doubles_max(Doubles a, Doubles b) { return vmaxq_f64(a, b); }
WIDE uint32_t doubles_less(Doubles a, Doubles b) { return (uint32_t)vaddvq_u64(vcltq_f64(a, b) & (uint64x2_t){1, 2}); }
// clang-format on
