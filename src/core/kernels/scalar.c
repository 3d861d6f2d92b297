#include "core/kernels/kernels.h"

#include "core/base/wide_scalar.h"
#include "core/lod/kernel_lod.h"
#include "core/occlusion/double4_points.h"
#include "core/occlusion/kernel_raster.h"
#include "core/spatial/kernel_near.h"
#include "core/spatial/kernel_walk.h"

const Kernels CULL_KERNELS_SCALAR = {search_index, next_nearest, judge_lod_columns, &RASTER};

// One box is six columns of a single row.
uint32_t cull_search_probe(const Search *search, const FloatBox *box) {
    Columns columns = {box->side, 1};
    uint32_t held = 0;
    for (int i = 0; i < search->volume_count; i++) {
        const Volume *volume = &search->volumes[i];
        held |= (uint32_t)!rows_outside(volume, volume->tests, columns, 1) << i;
    }
    if (held && search->mode == SEARCH_CUBE_MAP) {
        uint32_t outside[CUBE_FACES];
        lanes_outside_faces(&search->faces, columns, outside);
        held = 0;
        for (int face = 0; face < CUBE_FACES; face++) {
            held |= (uint32_t)!outside[face] << face;
        }
    }
    return held;
}
