// Which instruction set the kernels use.
//
// Each wide_*.h gives the same small vocabulary for one set:
//   LANES                     floats in a vector
//   WIDE, WIDE_TARGET         prefixes for an inlined function and an entry point that use it
//   Wide, WideInts, WideMask  vectors of floats, of uint32 and of truth values
//   wide_*, ints_*, mask_*    one instruction or so each; wide_scalar.h states what they mean
// None fuses a multiply with an add, so that every set rounds alike and gives the same lists.
#pragma once

#include <stdbool.h>

typedef enum {
    SIMD_SCALAR,
    SIMD_SSE2,
    SIMD_NEON,
    SIMD_WASM,
    SIMD_AVX2,
    SIMD_AVX512,
    SIMD_COUNT
} Simd;

const char *cull_simd_name(Simd simd);

// The widest set that this processor runs and that is no wider than `cap`.
Simd cull_simd_best(Simd cap);
