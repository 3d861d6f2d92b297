// The SIMD vocabulary in plain C, one lane wide. It defines what the other sets must do.
#pragma once

#include "core/base/compiler.h"

#include <stdbool.h>
#include <string.h>

#define WIDE_TARGET
#define WIDE FORCE_INLINE

enum { LANES = 1 };
typedef float Wide;
typedef uint32_t WideInts;
typedef bool WideMask;

// clang-format off
WIDE Wide wide_load(const float *from) { return *from; }
WIDE Wide wide_splat(float value) { return value; }
WIDE Wide wide_add(Wide a, Wide b) { return a + b; }
WIDE Wide wide_sub(Wide a, Wide b) { return a - b; }
WIDE Wide wide_mul(Wide a, Wide b) { return a * b; }
WIDE Wide wide_min(Wide a, Wide b) { return a < b ? a : b; }
WIDE Wide wide_max(Wide a, Wide b) { return a > b ? a : b; }
WIDE WideMask wide_less(Wide a, Wide b) { return a < b; }

WIDE WideMask mask_none(void) { return false; }
WIDE WideMask mask_or(WideMask a, WideMask b) { return a || b; }
// Lane i gives bit i.
WIDE uint32_t mask_bits(WideMask mask) { return mask; }

WIDE WideInts ints_load(const uint32_t *from) { return *from; }
WIDE WideInts ints_splat(uint32_t value) { return value; }
WIDE void ints_store(uint32_t *to, WideInts ints) { *to = ints; }
// True where no bit is shared.
WIDE WideMask ints_disjoint(WideInts a, WideInts b) { return !(a & b); }

WIDE void wide_store(float *to, Wide floats) { *to = floats; }
WIDE Wide wide_div(Wide a, Wide b) { return a / b; }
WIDE Wide wide_select(WideMask mask, Wide yes, Wide no) { return mask ? yes : no; }
// Lane i is from[at[i]]. Each `at` is below 2^31.
WIDE Wide wide_gather(const float *from, const uint32_t *at) { return from[*at]; }

// Both are for numbers from 0 to below 2^31. The first rounds down.
WIDE WideInts ints_from_wide(Wide a) { return (uint32_t)(int32_t)a; }
WIDE Wide wide_from_ints(WideInts a) { return (float)(int32_t)a; }
// The least of the lanes.
WIDE float wide_least(Wide a) { return a; }

// Lanes of 16 bits. A comparison sets all of a lane's bits, and `shorts_bits` takes two of those.
enum { SHORT_LANES = 1 };
typedef int Shorts;
WIDE Shorts shorts_load(const int16_t *from) { return *from; }
WIDE Shorts shorts_splat(int16_t value) { return value; }
WIDE Shorts shorts_greater(Shorts a, Shorts b) { return -(a > b); }
WIDE Shorts shorts_and(Shorts a, Shorts b) { return a & b; }
WIDE uint32_t shorts_bits(Shorts low, Shorts high) { return (uint32_t)((low & 1) | (high & 2)); }
// clang-format on

// Appends the lanes whose bit is set and returns the new end. It may write a whole vector.
// It copies bytes, so the lanes may be floats too.
WIDE uint32_t *ints_append(uint32_t *to, const uint32_t *from, uint32_t lanes) {
    memcpy(to, from, sizeof *to);
    return to + lanes;
}
