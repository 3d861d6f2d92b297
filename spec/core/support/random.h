// Seeded numbers that are the same on every platform: SplitMix64, and no call into libm.
//
// C leaves the order of arguments and initializers open, so draw at most once in a statement.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

#define GOLDEN_STEP UINT64_C(0x9E3779B97F4A7C15)

static inline uint64_t scrambled(uint64_t bits) {
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

static inline uint32_t random_bits(Random *random) {
    random->state += GOLDEN_STEP;
    return (uint32_t)(scrambled(random->state) >> 32);
}

static inline uint32_t random_below(Random *random, size_t limit) {
    return (uint32_t)((uint64_t)random_bits(random) * limit >> 32);
}

static inline bool random_one_in(Random *random, uint32_t odds) {
    return random_below(random, odds) == 0;
}

static inline double random_between(Random *random, double low, double high) {
    return low + (high - low) * (random_bits(random) * 0x1p-32);
}

// NOLINTNEXTLINE(bugprone-sizeof-expression): an element may be a pointer
#define RANDOM_PICK(random, array) ((array)[random_below(random, sizeof(array) / sizeof *(array))])
