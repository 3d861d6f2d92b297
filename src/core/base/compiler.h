// What the core asks of the compiler beyond C11, each with a plain C twin.
#pragma once

#include <stdint.h>

// Bounds may be infinite, input is checked for NaN, and margins allow for rounding as it is
// written.
#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__) ||             \
    defined(__RECIPROCAL_MATH__) || defined(_M_FP_FAST)
#error                                                                                             \
    "cull needs exact floating point: compile it without -ffast-math or its parts, -Ofast or /fp:fast"
#elif __FLT_EVAL_METHOD__ == 2
#error "cull needs float arithmetic that rounds to float: compile it with -msse2 -mfpmath=sse"
#endif

#if defined(__GNUC__) && !defined(CULL_PLAIN_C)
#define CULL_GNU 1
#define FORCE_INLINE static inline __attribute__((always_inline))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
// The empty statement keeps GCC from deleting calls to a function that only prefetches.
#define PREFETCH(address)                                                                          \
    do {                                                                                           \
        __builtin_prefetch(address);                                                               \
        __asm__ volatile("");                                                                      \
    } while (0)
#define USUALLY(condition) __builtin_expect(!!(condition), 1)
#else
#define FORCE_INLINE static inline
#define PRINTF_LIKE(text, first)
#define PREFETCH(address) ((void)(address))
#define USUALLY(condition) (condition)
#endif

#if defined(CULL_GNU) && (defined(__x86_64__) || defined(__i386__) && defined(__SSE2__))
#define CULL_X86 1
#elif defined(CULL_GNU) && defined(__aarch64__)
#define CULL_NEON 1
#elif defined(CULL_GNU) && defined(__wasm_simd128__)
#define CULL_WASM 1
#endif

enum { CACHE_LINE = 64 };

// The position of the lowest set bit. There must be one.
static inline unsigned lowest_bit(uint64_t bits) {
#ifdef CULL_GNU
    return (unsigned)__builtin_ctzll(bits);
#else
    unsigned position = 0;
    while (!(bits >> position & 1)) {
        position++;
    }
    return position;
#endif
}

static inline unsigned highest_bit(uint32_t bits) {
#ifdef CULL_GNU
    return 31 - (unsigned)__builtin_clz(bits);
#else
    unsigned position = 0;
    while (bits >>= 1) {
        position++;
    }
    return position;
#endif
}

static inline int bit_count(uint32_t bits) {
#ifdef CULL_GNU
    return __builtin_popcount(bits);
#else
    int count = 0;
    for (; bits; bits &= bits - 1) {
        count++;
    }
    return count;
#endif
}

// The `count` lowest bits, for a count from 1 to 64.
static inline uint64_t low_bits(uint64_t count) {
    return UINT64_MAX >> (64 - count);
}
