// The scans of a leaf's rows into the lists. Include a wide_*.h first.
#pragma once

#include "core/spatial/kernel_tests.h"
#include "core/spatial/tree.h"

enum { LIST_SLACK = 64, FEW_TESTS = 6 };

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

WIDE uint32_t *append_rows(uint32_t *end, const uint32_t *ids, uint64_t rows, size_t vectors) {
    for (size_t v = 0; v < vectors; v++) {
        end = ints_append(end, ids + v * LANES, (uint32_t)(rows >> (v * LANES) & low_bits(LANES)));
    }
    return end;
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

WIDE uint32_t *scan_group(const Walk *walk, const Visit *visit, int from, int to, uint32_t first,
                          size_t vectors, uint32_t *end) {
    const uint32_t *ids = block_ids(&leaf_at(walk->index, visit->branch)->block, walk->id_column);
    return append_rows(end, ids + first, rows_kept(walk, visit, from, to, first, vectors), vectors);
}

WIDE uint32_t *copy_ids(const Walk *walk, const Block *block, uint32_t *end) {
    const uint32_t *ids = block_ids(block, walk->id_column);
    for (uint32_t row = 0; row < block->count; row += 2 * ROW_STEP) {
        for (uint32_t lane = row; lane < row + 2 * ROW_STEP; lane += LANES) {
            ints_store(end + lane, ints_load(ids + lane));
        }
    }
    return end + block->count;
}

// Most leaves that are not wholly inside are cut by few planes, which then stay in registers.
WIDE uint32_t *scan_with_few(const Walk *walk, const Block *block, const Volume *volume,
                             uint32_t tests, int few, uint32_t *end) {
    PlaneTest planes[FEW_TESTS];
    for (int i = 0; i < few; i++, tests &= tests - 1) {
        planes[i] =
            plane_test_of(volume, lowest_bit(tests), (Columns){block->sides, block->capacity});
    }
    const uint32_t *ids = block_ids(block, walk->id_column);
    for (size_t row = 0, count = block->count;; row += LANES) {
        WideMask outside = cuts_off(&planes[0], row);
        for (int i = 1; i < few; i++) {
            outside = mask_or(outside, cuts_off(&planes[i], row));
        }
        if (row + LANES >= count) {
            return ints_append(end, ids + row,
                               ~mask_bits(outside) & (uint32_t)low_bits(count - row));
        }
        end = ints_append(end, ids + row, ~mask_bits(outside) & (uint32_t)low_bits(LANES));
    }
}

WIDE uint32_t *scan_with_any_few(const Walk *walk, const Block *block, const Volume *volume,
                                 uint32_t tests, uint32_t *end) {
    switch (bit_count(tests)) {
    case 1: return scan_with_few(walk, block, volume, tests, 1, end);
    case 2: return scan_with_few(walk, block, volume, tests, 2, end);
    case 3: return scan_with_few(walk, block, volume, tests, 3, end);
    case 4: return scan_with_few(walk, block, volume, tests, 4, end);
    case 5: return scan_with_few(walk, block, volume, tests, 5, end);
    default: return scan_with_few(walk, block, volume, tests, FEW_TESTS, end);
    }
}

WIDE uint32_t *scan_in_groups(const Walk *walk, const Visit *visit, int from, int to,
                              uint32_t *end) {
    uint32_t count = leaf_at(walk->index, visit->branch)->block.count;
    uint32_t first = 0;
    for (; first + GROUP_ROWS / 2 < count; first += GROUP_ROWS) {
        end = scan_group(walk, visit, from, to, first, GROUP_VECTORS, end);
    }
    return first < count ? scan_group(walk, visit, from, to, first, GROUP_VECTORS / 2, end) : end;
}

// Fills list `from` with what any of the volumes `from` to `to` holds.
WIDE bool scan_leaf(const Walk *walk, const Visit *visit, int from, int to) {
    const Leaf *leaf = leaf_at(walk->index, visit->branch);
    const Block block = leaf->block;
    const Volume *volume = &walk->search->volumes[from];
    uint32_t *end = open_list(walk, from, &block);
    if (!end) {
        return false;
    }
    bool all_eligible = leaf->common_layers & walk->search->layers;
    uint32_t tests = visit->tests[from];
    if (all_eligible && !tests) {
        close_list(walk, from, copy_ids(walk, &block, end));
        return true;
    }
    bool has_few = all_eligible && from + 1 == to && bit_count(tests) <= FEW_TESTS;
    end = has_few ? scan_with_any_few(walk, &block, volume, tests, end)
                  : scan_in_groups(walk, visit, from, to, end);
    walk->hits->work.boxes_tested += block.count;
    close_list(walk, from, end);
    return true;
}
