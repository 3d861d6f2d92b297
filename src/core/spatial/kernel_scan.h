// The scans of a leaf's rows into the lists. Include a wide_*.h first.
#pragma once

#include "core/spatial/kernel_depths.h"
#include "core/spatial/tree.h"

enum { LIST_SLACK = 64, FEW_TESTS = 6, ROWS_AHEAD = 256 };

// A branch, and for each volume the tests that its rows still need.
typedef struct {
    Branch branch;
    uint32_t tests[];
} Visit;

typedef struct {
    const Index *index;
    const Search *search;
    Hits *hits;
    Memory *memory;
    int id_column;
} Walk;

// The end of a list that has room for a whole block more, or NULL.
WIDE uint32_t *open_list(const Walk *walk, int number, const Block *block) {
    IdList *list = &walk->hits->lists[number];
    bool has_room = ARRAY_RESERVE(walk->memory, list, list->count + block->count + LIST_SLACK);
    return has_room ? list->at + list->count : NULL;
}

WIDE void close_list(const Walk *walk, int number, const uint32_t *end) {
    IdList *list = &walk->hits->lists[number];
    list->count = (size_t)(end - list->at);
}

// The rows from `first` on that exist and share a layer with the search.
WIDE uint64_t eligible_rows(const Walk *walk, const Leaf *leaf, uint32_t first, size_t vectors) {
    size_t remaining = leaf->block.count - first;
    uint64_t rows = low_bits(remaining < vectors * LANES ? remaining : vectors * LANES);
    if (leaf->common_layers & walk->search->layers) {
        return rows;
    }
    const uint32_t *layers = block_ids(&leaf->block, COLUMN_LAYERS) + first;
    return rows & ~rows_without_layers(layers, walk->search->layers, vectors);
}

// Where a scan puts the rows that it keeps. Whether there are `depths` is a constant.
typedef struct {
    const uint32_t *ids;
    uint32_t *end;
    WideDepths *depths;
} Output;

WIDE void keep_lanes(Output *output, size_t row, uint32_t lanes) {
    output->end = ints_append(output->end, output->ids + row, lanes);
    if (output->depths) {
        depths_include(output->depths, row, lanes);
    }
}

// The rows of one group that any of the volumes `from` to `to` holds.
WIDE uint64_t rows_kept(const Walk *walk, const Visit *visit, int from, int to, uint32_t first,
                        size_t vectors) {
    const Leaf *leaf = leaf_at(walk->index, visit->branch);
    Columns columns = {leaf->block.sides + first, leaf->block.capacity};
    uint64_t outside = UINT64_MAX;
    for (int i = from; i < to; i++) {
        if (!(visit->tests[i] & MISSED)) {
            outside &= rows_outside(&walk->search->volumes[i], visit->tests[i], columns, vectors);
        }
    }
    return eligible_rows(walk, leaf, first, vectors) & ~outside;
}

WIDE void scan_group(const Walk *walk, const Visit *visit, int from, int to, uint32_t first,
                     size_t vectors, Output *output) {
    uint64_t rows = rows_kept(walk, visit, from, to, first, vectors);
    for (size_t v = 0; v < vectors; v++) {
        keep_lanes(output, first + v * LANES, (uint32_t)(rows >> (v * LANES) & low_bits(LANES)));
    }
}

WIDE void copy_ids(const Block *block, Output *output) {
    for (uint32_t row = 0; row < block->count; row += 2 * ROW_STEP) {
        for (uint32_t lane = row; lane < row + 2 * ROW_STEP; lane += LANES) {
            ints_store(output->end + lane, ints_load(output->ids + lane));
        }
    }
    output->end += block->count;
}

// Most leaves that are not wholly inside are cut by few planes, which then stay in registers.
WIDE void scan_with_few(const Block *block, const Volume *volume, uint32_t tests, int few,
                        Output *output) {
    PlaneTest planes[FEW_TESTS];
    for (int i = 0; i < few; i++, tests &= tests - 1) {
        planes[i] =
            plane_test_of(volume, lowest_bit(tests), (Columns){block->sides, block->capacity});
    }
    for (size_t row = 0, count = block->count;; row += LANES) {
        WideMask outside = mask_none();
        for (int i = 0; i < few; i++) {
            outside = i ? mask_or(outside, cuts_off(&planes[i], row)) : cuts_off(&planes[0], row);
        }
        if (row + LANES >= count) {
            keep_lanes(output, row, ~mask_bits(outside) & (uint32_t)low_bits(count - row));
            return;
        }
        keep_lanes(output, row, ~mask_bits(outside) & (uint32_t)low_bits(LANES));
    }
}

WIDE void scan_with_any_few(const Block *block, const Volume *volume, uint32_t tests,
                            Output *output) {
    switch (bit_count(tests)) {
    case 0: scan_with_few(block, volume, tests, 0, output); break;
    case 1: scan_with_few(block, volume, tests, 1, output); break;
    case 2: scan_with_few(block, volume, tests, 2, output); break;
    case 3: scan_with_few(block, volume, tests, 3, output); break;
    case 4: scan_with_few(block, volume, tests, 4, output); break;
    case 5: scan_with_few(block, volume, tests, 5, output); break;
    default: scan_with_few(block, volume, tests, FEW_TESTS, output); break;
    }
}

// A flat index's columns outgrow the caches, and the processor does not keep ahead of all six.
WIDE void prefetch_group(const Block *block, uint32_t first) {
    for (int side = 0; first + GROUP_ROWS <= block->count && side < SIDES; side++) {
        for (int row = 0; row < GROUP_ROWS; row += ROW_STEP) {
            PREFETCH(block_side(block, side) + first + row);
        }
    }
}

WIDE void scan_in_groups(const Walk *walk, const Visit *visit, int from, int to, Output *output) {
    const Block block = leaf_at(walk->index, visit->branch)->block;
    uint32_t first = 0;
    for (; first + GROUP_ROWS / 2 < block.count; first += GROUP_ROWS) {
        prefetch_group(&block, first + ROWS_AHEAD);
        scan_group(walk, visit, from, to, first, GROUP_VECTORS, output);
    }
    if (first < block.count) {
        scan_group(walk, visit, from, to, first, GROUP_VECTORS / 2, output);
    }
}

// Fills list `from` with what any of the volumes `from` to `to` holds.
WIDE bool scan_leaf(const Walk *walk, const Visit *visit, int from, int to, WideDepths *depths) {
    const Leaf *leaf = leaf_at(walk->index, visit->branch);
    const Block block = leaf->block;
    Output output = {block_ids(&block, walk->id_column), open_list(walk, from, &block), depths};
    if (!output.end) {
        return false;
    }
    bool all_eligible = leaf->common_layers & walk->search->layers;
    uint32_t tests = visit->tests[from];
    if (all_eligible && !tests && !depths) {
        copy_ids(&block, &output);
    } else if (all_eligible && from + 1 == to && bit_count(tests) <= FEW_TESTS) {
        scan_with_any_few(&block, &walk->search->volumes[from], tests, &output);
    } else {
        scan_in_groups(walk, visit, from, to, &output);
    }
    walk->hits->work.boxes_tested += all_eligible && !tests ? 0 : block.count;
    close_list(walk, from, output.end);
    return true;
}

WIDE bool scan_leaf_with_depths(const Walk *walk, const Visit *visit, int list) {
    WideDepths depths =
        depths_begin(walk->search->depth_axis, &leaf_at(walk->index, visit->branch)->block);
    if (!scan_leaf(walk, visit, list, list + 1, &depths)) {
        return false;
    }
    DepthRange *range = &walk->hits->depth_ranges[list];
    depths_end(&depths, &range->depths);
    range->count = walk->hits->lists[list].count;
    return true;
}
