#include "core/kernels/kernels.h"

#ifdef CULL_NEON
#include "core/base/wide_neon.h"
#include "core/lod/kernel_lod.h"
#include "core/occlusion/double4_points.h"
#include "core/occlusion/kernel_raster.h"
#include "core/spatial/kernel_near.h"
#include "core/spatial/kernel_walk.h"

const Kernels CULL_KERNELS_NEON = {search_index, next_nearest, judge_lod_columns, &RASTER};
#endif
