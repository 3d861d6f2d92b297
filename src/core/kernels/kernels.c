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
        hits->depth_ranges[i] = DEPTHS_NONE;
    }
    return index->nodes.count == 0 || KERNELS[index->simd]->search(index, search, hits, memory);
}

bool cull_near_walk_begin(NearWalk *walk, Vec3 origin, const Vec3 *direction) {
    walk->has_ray = direction;
    if (direction) {
        slab_ray_aim(&walk->ray, origin, *direction, 0);
    } else {
        walk->point = float_box_padded(&(Aabb){origin, origin});
    }
    Branch root = walk->index->nodes.count ? walk->index->nodes.at[0].children[0] : NO_BRANCH;
    walk->pending->count = 0;
    *walk->work = (Work){0};
    return root == NO_BRANCH ||
           ARRAY_PUSH(walk->memory, walk->pending, ((Ranked){rank_of_entry(0, true), root}));
}

bool cull_near_walk_next(const NearWalk *walk, double limit, uint32_t *slot) {
    float entry = slab_limit(walk->has_ray ? limit : limit * limit + FLT_MIN);
    return KERNELS[walk->index->simd]->next_nearest(walk, entry, slot);
}

void cull_lod_judge(Simd simd, const LodSettings *settings, LodColumns *columns) {
    KERNELS[simd]->judge_lods(settings, columns);
}

// The depth buffer is mostly work on four doubles. AVX-512 has no kernels for it, since a few steps
// of sixteen lanes slow the rest by more than they save.
const Raster *cull_raster(Simd simd) {
    return KERNELS[simd == SIMD_AVX512 ? SIMD_AVX2 : simd]->raster;
}
