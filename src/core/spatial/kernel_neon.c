#include "core/spatial/kernel.h"

#ifdef CULL_NEON
#include "core/base/wide_neon.h"
#include "core/spatial/kernel_walk.h"

WIDE_TARGET bool cull_kernel_neon(const Index *index, const Search *search, Hits *hits,
                                  Memory *memory) {
    return search_index(index, search, hits, memory);
}
#endif
