#include "core/kernels/kernels.h"

#ifdef CULL_X86
#include "core/base/wide_avx512.h"
#include "core/lod/kernel_lod.h"
#include "core/spatial/kernel_near.h"
#include "core/spatial/kernel_walk.h"

const Kernels CULL_KERNELS_AVX512 = {search_index, next_nearest, judge_lod_columns, NULL};
#endif
