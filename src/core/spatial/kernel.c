#include "core/spatial/kernel.h"

static Kernel *const KERNELS[SIMD_COUNT] = {
    [SIMD_SCALAR] = cull_kernel_scalar,
#if defined(CULL_X86)
    [SIMD_SSE2] = cull_kernel_sse2,
    [SIMD_AVX2] = cull_kernel_avx2,
    [SIMD_AVX512] = cull_kernel_avx512,
#elif defined(CULL_NEON)
    [SIMD_NEON] = cull_kernel_neon,
#endif
};

bool cull_index_search(const Index *index, const Search *search, Hits *hits, Memory *memory) {
    hits->work = (Work){0};
    for (int i = 0; i < search_list_count(search); i++) {
        hits->lists[i].count = 0;
    }
    return index->nodes.count == 0 || KERNELS[index->simd](index, search, hits, memory);
}
