// The vector code of the folders below, compiled once for each instruction set. Every set gives
// the same results, in the same order.
#pragma once

#include "core/lod/lod.h"
#include "core/occlusion/raster.h"
#include "core/spatial/ray_walk.h"

typedef struct {
    bool (*search)(const Index *index, const Search *search, Hits *hits, Memory *memory);
    bool (*next_on_ray)(const RayWalk *walk, float limit, uint32_t *slot);
    void (*judge_lods)(const LodRules *rules, LodColumns *columns);
    const Raster *raster;
} Kernels;

extern const Kernels CULL_KERNELS_SCALAR, CULL_KERNELS_SSE2, CULL_KERNELS_AVX2, CULL_KERNELS_AVX512,
    CULL_KERNELS_NEON, CULL_KERNELS_WASM;

// Replaces the lists, growing them from `memory`.
bool cull_index_search(const Index *index, const Search *search, Hits *hits, Memory *memory);

// Both fail only for want of memory. The ray's direction is a unit vector.
bool cull_ray_walk_begin(RayWalk *walk, const Ray *ray);

// The next row whose box the ray may enter within `limit`, or NO_ID. The limit must never grow.
bool cull_ray_walk_next(const RayWalk *walk, double limit, uint32_t *slot);

// What a search would say of one box, by the same arithmetic: a bit for each volume or face.
uint32_t cull_search_probe(const Search *search, const FloatBox *box);

void cull_lod_judge(Simd simd, const LodRules *rules, LodColumns *columns);

const Raster *cull_raster(Simd simd);
