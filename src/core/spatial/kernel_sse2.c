#include "core/spatial/kernel.h"

#ifdef CULL_X86
#include "core/base/wide_sse2.h"
#include "core/spatial/kernel_walk.h"

WIDE_TARGET bool cull_kernel_sse2(const Index *index, const Search *search, Hits *hits,
                                  Memory *memory) {
    return search_index(index, search, hits, memory);
}
#endif
