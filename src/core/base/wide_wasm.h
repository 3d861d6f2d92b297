// The SIMD vocabulary on WebAssembly's SIMD128. A module cannot ask for it as it runs, so it is
// chosen by compiling with -msimd128.
#pragma once

#include "core/base/append_four.h"

#include <wasm_simd128.h>

#define WIDE_TARGET
#define WIDE FORCE_INLINE

enum { LANES = 4 };
typedef v128_t Wide;
typedef v128_t WideInts;
typedef v128_t WideMask;

// clang-format off
WIDE Wide wide_load(const float *from) { return wasm_v128_load(from); }
WIDE Wide wide_splat(float value) { return wasm_f32x4_splat(value); }
WIDE void wide_store(float *to, Wide floats) { wasm_v128_store(to, floats); }
WIDE Wide wide_add(Wide a, Wide b) { return wasm_f32x4_add(a, b); }
WIDE Wide wide_sub(Wide a, Wide b) { return wasm_f32x4_sub(a, b); }
WIDE Wide wide_mul(Wide a, Wide b) { return wasm_f32x4_mul(a, b); }
WIDE Wide wide_div(Wide a, Wide b) { return wasm_f32x4_div(a, b); }
// These give their first argument for a NaN, and the scalar ones their second.
WIDE Wide wide_min(Wide a, Wide b) { return wasm_f32x4_pmin(b, a); }
WIDE Wide wide_max(Wide a, Wide b) { return wasm_f32x4_pmax(b, a); }
WIDE WideMask wide_less(Wide a, Wide b) { return wasm_f32x4_lt(a, b); }
WIDE Wide wide_select(WideMask mask, Wide yes, Wide no) { return wasm_v128_bitselect(yes, no, mask); }
WIDE Wide wide_gather(const float *from, const uint32_t *at) { return wasm_f32x4_make(from[at[0]], from[at[1]], from[at[2]], from[at[3]]); }
WIDE Wide wide_from_ints(WideInts a) { return wasm_f32x4_convert_i32x4(a); }

WIDE WideMask mask_none(void) { return wasm_i32x4_splat(0); }
WIDE WideMask mask_or(WideMask a, WideMask b) { return wasm_v128_or(a, b); }
WIDE uint32_t mask_bits(WideMask mask) { return (uint32_t)wasm_i32x4_bitmask(mask); }

WIDE WideInts ints_load(const uint32_t *from) { return wasm_v128_load(from); }
WIDE WideInts ints_splat(uint32_t value) { return wasm_u32x4_splat(value); }
WIDE void ints_store(uint32_t *to, WideInts ints) { wasm_v128_store(to, ints); }
WIDE WideInts ints_from_wide(Wide a) { return wasm_i32x4_trunc_sat_f32x4(a); }
WIDE WideMask ints_disjoint(WideInts a, WideInts b) { return wasm_i32x4_eq(wasm_v128_and(a, b), ints_splat(0)); }

enum { SHORT_LANES = 8 };
typedef v128_t Shorts;
WIDE Shorts shorts_load(const int16_t *from) { return wasm_v128_load(from); }
WIDE Shorts shorts_splat(int16_t value) { return wasm_i16x8_splat(value); }
WIDE Shorts shorts_greater(Shorts a, Shorts b) { return wasm_i16x8_gt(a, b); }
WIDE Shorts shorts_and(Shorts a, Shorts b) { return wasm_v128_and(a, b); }
WIDE uint32_t shorts_bits(Shorts low, Shorts high) { return (uint32_t)wasm_i8x16_bitmask(wasm_i8x16_narrow_i16x8(low, high)); }
// clang-format on

WIDE float wide_least(Wide a) {
    a = wide_min(a, wasm_i32x4_shuffle(a, a, 2, 3, 2, 3));
    return wasm_f32x4_extract_lane(wide_min(a, wasm_i32x4_shuffle(a, a, 1, 1, 1, 1)), 0);
}
