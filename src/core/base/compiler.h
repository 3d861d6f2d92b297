// What the core asks of the compiler beyond C11, each with a plain C twin.
#pragma once

#include <stdint.h>

#if defined(__GNUC__) && !defined(CULL_PLAIN_C)
#define CULL_GNU 1
#define FORCE_INLINE static inline __attribute__((always_inline))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#define PREFETCH(address) __builtin_prefetch(address)
#define USUALLY(condition) __builtin_expect(!!(condition), 1)
#else
#define FORCE_INLINE static inline
#define PRINTF_LIKE(text, first)
#define PREFETCH(address) ((void)(address))
#define USUALLY(condition) (condition)
#endif

#if defined(CULL_GNU) && defined(__x86_64__)
#define CULL_X86 1
#elif defined(CULL_GNU) && defined(__aarch64__)
#define CULL_NEON 1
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
