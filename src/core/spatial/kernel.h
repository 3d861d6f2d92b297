// The search, compiled once for each instruction set from kernel_walk.h and what it includes.
#pragma once

#include "core/base/compiler.h"
#include "core/spatial/index.h"

// Appends to the lists. The index must have its top node.
typedef bool Kernel(const Index *index, const Search *search, Hits *hits, Memory *memory);

Kernel cull_kernel_scalar, cull_kernel_sse2, cull_kernel_avx2, cull_kernel_avx512, cull_kernel_neon;
