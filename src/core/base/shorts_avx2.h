// The vocabulary's lanes of 16 bits, for both wide_avx2.h and wide_avx512.h.
#pragma once

#include <immintrin.h>

enum { SHORT_LANES = 16 };
typedef __m256i Shorts;

// clang-format off
WIDE Shorts shorts_load(const int16_t *from) { return _mm256_loadu_si256((const void *)from); }
WIDE Shorts shorts_splat(int16_t value) { return _mm256_set1_epi16(value); }
WIDE Shorts shorts_greater(Shorts a, Shorts b) { return _mm256_cmpgt_epi16(a, b); }
WIDE Shorts shorts_and(Shorts a, Shorts b) { return _mm256_and_si256(a, b); }
WIDE uint32_t shorts_bits(Shorts low, Shorts high) { return (uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(_mm256_packs_epi16(low, high), 0xd8)); }
// clang-format on
