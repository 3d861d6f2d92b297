// Folds results into 64 bits, so that two runs can be compared without keeping either.
#pragma once

#include "core/base/sort.h"
#include "support/random.h"

typedef uint64_t Digest;

static inline void digest_add(Digest *digest, uint64_t value) {
    *digest = scrambled(*digest + GOLDEN_STEP) ^ scrambled(value);
}

static inline void digest_numbers(Digest *digest, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        digest_add(digest, rank_of_number(numbers[i] + 0.0)); // -0 counts as 0
    }
}

static inline void digest_list(Digest *digest, const IdList *list) {
    digest_add(digest, list->count);
    for (size_t i = 0; i < list->count; i++) {
        digest_add(digest, list->at[i]);
    }
}

// A sum of these does not depend on the order of its terms.
static inline uint64_t set_term(uint32_t id, uint32_t detail) {
    return scrambled(((uint64_t)detail << 32 | id) + GOLDEN_STEP);
}

static inline void digest_set(Digest *digest, const IdList *list) {
    uint64_t sum = 0;
    for (size_t i = 0; i < list->count; i++) {
        sum += set_term(list->at[i], 0);
    }
    digest_add(digest, sum);
}
