#include "core/base/simd.h"

#include "core/base/compiler.h"

#ifdef CULL_X86
#include <cpuid.h>
#endif

const char *cull_simd_name(Simd simd) {
    static const char *const names[SIMD_COUNT] = {"scalar",  "sse2", "neon",
                                                  "simd128", "avx2", "avx512"};
    return names[simd];
}

#ifdef CULL_X86
// Not __builtin_cpu_supports, which needs a run-time library that some hosts do not link.
static Simd widest_x86(void) {
    enum { YMM_STATE = 0x06, ZMM_STATE = 0xe6 };
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0, saved_state = 0;
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !(ecx & bit_OSXSAVE) ||
        !__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) || !(ebx & bit_BMI) || !(ebx & bit_BMI2)) {
        return SIMD_SSE2;
    }
    // The system must also keep the wide registers when it switches tasks.
    __asm__ volatile("xgetbv" : "=a"(saved_state), "=d"(edx) : "c"(0));
    if ((ebx & bit_AVX512BW) && (saved_state & ZMM_STATE) == ZMM_STATE) {
        return SIMD_AVX512;
    }
    return (ebx & bit_AVX2) && (saved_state & YMM_STATE) == YMM_STATE ? SIMD_AVX2 : SIMD_SSE2;
}
#endif

Simd cull_simd_best(Simd cap) {
    if (cap == SIMD_SCALAR) {
        return SIMD_SCALAR;
    }
#if defined(CULL_X86)
    if (cap < SIMD_AVX2) {
        return SIMD_SSE2;
    }
    Simd widest = widest_x86();
    return widest < cap ? widest : cap;
#elif defined(CULL_NEON)
    return SIMD_NEON;
#elif defined(CULL_WASM)
    return SIMD_WASM;
#else
    return SIMD_SCALAR;
#endif
}
