#include "core/base/simd.h"

#include "core/base/compiler.h"

const char *cull_simd_name(Simd simd) {
    static const char *const names[SIMD_COUNT] = {"scalar", "sse2", "neon", "avx2", "avx512"};
    return names[simd];
}

Simd cull_simd_best(Simd cap) {
    if (cap == SIMD_SCALAR) {
        return SIMD_SCALAR;
    }
#if defined(CULL_X86)
    if (cap >= SIMD_AVX512 && __builtin_cpu_supports("avx512bw")) {
        return SIMD_AVX512;
    }
    return cap >= SIMD_AVX2 && __builtin_cpu_supports("avx2") ? SIMD_AVX2 : SIMD_SSE2;
#elif defined(CULL_NEON)
    return SIMD_NEON;
#else
    return SIMD_SCALAR;
#endif
}
