#include "core/occlusion/fragment.h"

static void clear_rows(BoundsColumns *bounds) {
    for (int i = 0; i < BOUNDS; i++) {
        for (int row = 0; row < BIN_ROWS; row++) {
            bounds->least[i][row] = INT16_MAX;
        }
    }
}

Bin *cull_fragments_add_bin(Fragments *fragments) {
    const size_t number = fragments->bins.count;
    if (!ARRAY_RESERVE_BLANK(fragments->memory, &fragments->bins, number + 1) ||
        !ARRAY_RESERVE_BLANK(fragments->memory, &fragments->bin_bounds, number / BIN_ROWS + 1)) {
        return NULL;
    }
    if (number % BIN_ROWS == 0) {
        clear_rows(&fragments->bin_bounds.at[fragments->bin_bounds.count++]);
    }
    return &fragments->bins.at[fragments->bins.count++];
}

bool cull_fragments_begin(Fragments *fragments, Memory *memory, const Fragment *whole,
                          const ScreenRect *picture) {
    fragments->memory = memory;
    fragments->all.count = fragments->bins.count = fragments->bin_bounds.count = 0;
    Bin *bin =
        ARRAY_PUSH(memory, &fragments->all, *whole) ? cull_fragments_add_bin(fragments) : NULL;
    if (!bin) {
        return false;
    }
    clear_rows(&bin->bounds);
    const double sides[4] = {picture->left, picture->top, -picture->right, -picture->bottom};
    for (int i = 0; i < 4; i++) {
        fragments->origin[i] = sides[i];
        fragments->scale[i] = GRID_STEPS / larger(-sides[i] - sides[i ^ 2], FLT_MIN);
        bin->bounds.least[i][0] = 0;
    }
    bin->bounds.least[BOUND_NEARNESS][0] = fragments->open =
        nearness_rank((float)whole->nearness.c);
    bin->fragments[0] = 0;
    bin->unused = ~1U;
    fragments->bin_bounds.at[0] = bin->bounds;
    return true;
}

void cull_fragments_free(Fragments *fragments) {
    ARRAY_FREE(fragments->memory, &fragments->all);
    ARRAY_FREE(fragments->memory, &fragments->bins);
    ARRAY_FREE(fragments->memory, &fragments->bin_bounds);
}
