#include "core/occlusion/fragment.h"

static void clear_rows(BoundsColumns *bounds) {
    for (int i = 0; i < BOUNDS; i++) {
        for (int row = 0; row < BIN_ROWS; row++) {
            bounds->least[i][row] = INFINITY;
        }
    }
}

bool cull_fragments_add_bin(Fragments *fragments) {
    const size_t bin = fragments->bins.count;
    if (!ARRAY_RESERVE_BLANK(fragments->memory, &fragments->bins, bin + 1) ||
        !ARRAY_RESERVE_BLANK(fragments->memory, &fragments->bin_bounds, bin / BIN_ROWS + 1)) {
        return false;
    }
    if (bin % BIN_ROWS == 0) {
        clear_rows(&fragments->bin_bounds.at[fragments->bin_bounds.count++]);
    }
    fragments->bins.count++;
    return true;
}

bool cull_fragments_begin(Fragments *fragments, Memory *memory, const Fragment *whole) {
    fragments->memory = memory;
    fragments->all.count = fragments->bins.count = fragments->bin_bounds.count = 0;
    if (!ARRAY_PUSH(memory, &fragments->all, *whole) || !cull_fragments_add_bin(fragments)) {
        return false;
    }
    Bin *bin = fragments->bins.at;
    *bin = (Bin){.count = 1};
    clear_rows(&bin->bounds);
    bin_set_row(bin, 0, whole);
    fragments->bin_bounds.at[0] = bin->bounds;
    return true;
}

void cull_fragments_free(Fragments *fragments) {
    ARRAY_FREE(fragments->memory, &fragments->all);
    ARRAY_FREE(fragments->memory, &fragments->bins);
    ARRAY_FREE(fragments->memory, &fragments->bin_bounds);
}
