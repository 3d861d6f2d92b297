// The vector code of the folders below, compiled once for each instruction set. Every set gives
// the same results, in the same order.
#pragma once

#include "core/lod/lod.h"
#include "core/occlusion/raster.h"
#include "core/spatial/near_walk.h"

typedef struct {
    bool (*search)(const Index *index, const Search *search, Hits *hits, Memory *memory);
    bool (*next_nearest)(const NearWalk *walk, float limit, uint32_t *slot);
    void (*judge_lods)(const LodSettings *settings, LodColumns *columns);
    const Raster *raster;
} Kernels;

extern const Kernels CULL_KERNELS_SCALAR, CULL_KERNELS_SSE2, CULL_KERNELS_AVX2, CULL_KERNELS_AVX512,
    CULL_KERNELS_NEON, CULL_KERNELS_WASM;

// Replaces the lists, growing them from `memory`.
bool cull_index_search(const Index *index, const Search *search, Hits *hits, Memory *memory);

// Both fail only for want of memory. `direction` is a unit vector, or NULL for a point.
bool cull_near_walk_begin(NearWalk *walk, Vec3 origin, const Vec3 *direction);

// The next row whose box may be within `limit`, or NO_ID. The limit must never grow.
bool cull_near_walk_next(const NearWalk *walk, double limit, uint32_t *slot);

// What a search would say of one box, by the same arithmetic: a bit for each volume or face.
uint32_t cull_search_probe(const Search *search, const FloatBox *box);

void cull_lod_judge(Simd simd, const LodSettings *settings, LodColumns *columns);

const Raster *cull_raster(Simd simd);
