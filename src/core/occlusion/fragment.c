#include "core/occlusion/fragment.h"

static void clear_row(BoundsColumns *bounds, uint32_t row) {
    bounds->left[row] = bounds->top[row] = bounds->farthest[row] = INFINITY;
    bounds->right[row] = bounds->bottom[row] = -INFINITY;
}

static void clear_rows(BoundsColumns *bounds, uint32_t first) {
    for (uint32_t row = first; row < BIN_ROWS; row++) {
        clear_row(bounds, row);
    }
}

static bool add_bin(Fragments *fragments) {
    const size_t bin = fragments->bins.count;
    if (!ARRAY_RESERVE_BLANK(fragments->memory, &fragments->bins, bin + 1) ||
        !ARRAY_RESERVE_BLANK(fragments->memory, &fragments->bin_bounds, bin / BIN_ROWS + 1)) {
        return false;
    }
    if (bin % BIN_ROWS == 0) {
        clear_rows(&fragments->bin_bounds.at[fragments->bin_bounds.count++], 0);
    }
    fragments->bins.count++;
    return true;
}

bool cull_fragments_begin(Fragments *fragments, Memory *memory, const Fragment *whole) {
    fragments->memory = memory;
    fragments->all.count = fragments->bins.count = fragments->bin_bounds.count = 0;
    if (!ARRAY_PUSH(memory, &fragments->all, *whole) || !add_bin(fragments)) {
        return false;
    }
    Bin *bin = fragments->bins.at;
    bin->count = 1;
    bin->fragments[0] = 0;
    bin_set_row(bin, 0, whole);
    clear_rows(&bin->bounds, 1);
    fragments->bin_bounds.at[0] = bin->bounds;
    return true;
}

// A bit for each row whose middle is past the mean, along the axis on which the middles spread
// more.
static uint32_t farther_half(const BoundsColumns *bounds) {
    float middles[2][BIN_ROWS], means[2] = {0, 0}, spreads[2] = {0, 0};
    for (int row = 0; row < BIN_ROWS; row++) {
        means[0] += middles[0][row] = bounds->left[row] + bounds->right[row];
        means[1] += middles[1][row] = bounds->top[row] + bounds->bottom[row];
    }
    uint32_t halves[2] = {0, 0};
    for (int row = 0; row < BIN_ROWS; row++) {
        for (int axis = 0; axis < 2; axis++) {
            float offset = middles[axis][row] - means[axis] / BIN_ROWS;
            spreads[axis] += fabsf(offset);
            halves[axis] |= (uint32_t)(offset > 0) << row;
        }
    }
    uint32_t half = halves[spreads[1] > spreads[0]];
    return half && ~half ? half : UINT16_MAX;
}

bool cull_fragments_split_bin(Fragments *fragments, uint32_t bin) {
    if (!add_bin(fragments)) {
        return false;
    }
    const uint32_t added = (uint32_t)fragments->bins.count - 1;
    Bin *halves[2] = {&fragments->bins.at[bin], &fragments->bins.at[added]};
    const Bin *whole = halves[0];
    ASSERT(whole->count == BIN_ROWS);
    const uint32_t moved = farther_half(&whole->bounds);
    uint32_t kept = 0;
    for (uint32_t from = 0; from < BIN_ROWS; from++) {
        const uint32_t side = moved >> from & 1, to = side ? from - kept : kept;
        Bin *half = halves[side];
        half->bounds.left[to] = whole->bounds.left[from];
        half->bounds.right[to] = whole->bounds.right[from];
        half->bounds.top[to] = whole->bounds.top[from];
        half->bounds.bottom[to] = whole->bounds.bottom[from];
        half->bounds.farthest[to] = whole->bounds.farthest[from];
        half->fragments[to] = whole->fragments[from];
        kept += !side;
    }
    for (int side = 0; side < 2; side++) {
        halves[side]->count = side ? BIN_ROWS - kept : kept;
        clear_rows(&halves[side]->bounds, halves[side]->count);
    }
    return true;
}

void cull_fragments_free(Fragments *fragments) {
    ARRAY_FREE(fragments->memory, &fragments->all);
    ARRAY_FREE(fragments->memory, &fragments->bins);
    ARRAY_FREE(fragments->memory, &fragments->bin_bounds);
}
