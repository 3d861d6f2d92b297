#include "core/kernels/kernels.h"

static const Kernels *const KERNELS[SIMD_COUNT] = {
    [SIMD_SCALAR] = &CULL_KERNELS_SCALAR,
#if defined(CULL_X86)
    [SIMD_SSE2] = &CULL_KERNELS_SSE2,
    [SIMD_AVX2] = &CULL_KERNELS_AVX2,
    [SIMD_AVX512] = &CULL_KERNELS_AVX512,
#elif defined(CULL_NEON)
    [SIMD_NEON] = &CULL_KERNELS_NEON,
#elif defined(CULL_WASM)
    [SIMD_WASM] = &CULL_KERNELS_WASM,
#endif
};

bool cull_index_search(const Index *index, const Search *search, Hits *hits, Memory *memory) {
    hits->work = (Work){0};
    for (int i = 0; i < search_list_count(search); i++) {
        hits->lists[i].count = 0;
        hits->reaches[i] = REACH_NONE;
    }
    return index->nodes.count == 0 || KERNELS[index->simd]->search(index, search, hits, memory);
}

void cull_lod_judge(Simd simd, const LodRules *rules, LodColumns *columns) {
    KERNELS[simd]->judge_lods(rules, columns);
}

const Raster *cull_raster(Simd simd) {
    return KERNELS[simd]->raster;
}
