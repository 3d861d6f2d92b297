// The walk down the tree and the scans of its leaves. Include a wide_*.h first.
//
// Leaves are queued and scanned in batches, so that their rows are fetched ahead of their turn.
#pragma once

#include "core/spatial/kernel_tests.h"
#include "core/spatial/tree.h"

#ifdef WIDE_SHORTS
#include "core/spatial/kernel_sketch.h"
#endif

#include <string.h>

enum { QUEUED_LEAVES = 64, LIST_SLACK = 64, ALL_OCTANTS = (1 << OCTANTS) - 1 };

typedef struct {
    Branch branch;
    uint32_t tests[MAX_VOLUMES];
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

// Appends the rows of one group that any of the volumes `from` to `to` holds.
WIDE uint32_t *scan_group(const Walk *walk, const Visit *visit, int from, int to, uint32_t first,
                          size_t vectors, uint32_t *end) {
    const Leaf *leaf = leaf_at(walk->index, visit->branch);
    Columns columns = {leaf->block.sides + first, leaf->block.capacity};
    uint64_t outside = UINT64_MAX;
    for (int i = from; i < to; i++) {
        if (!(visit->tests[i] & MISSED)) {
            outside &= rows_outside(&walk->search->volumes[i], visit->tests[i], columns, vectors);
        }
    }
    uint64_t kept = eligible_rows(walk, leaf, first, vectors) & ~outside;
    return append_rows(end, block_ids(&leaf->block, walk->id_column) + first, kept, vectors);
}

#ifdef WIDE_SHORTS
// Scans a flat index's leaf by its sketch, for as long as that settles most rows. Returns how far.
WIDE_TARGET static uint32_t scan_sketched(const Walk *walk, const Visit *visit, int number,
                                          uint32_t **list_end) {
    const Leaf *leaf = leaf_at(walk->index, visit->branch);
    const Block block = leaf->block;
    const Volume *volume = &walk->search->volumes[number];
    const uint32_t *ids = block_ids(&block, walk->id_column);
    const bool all_eligible = leaf->common_layers & walk->search->layers;
    SketchVolume rough;
    if (!cull_sketch_volume(&walk->index->sketch, volume, visit->tests[number], &rough)) {
        return 0;
    }
    uint32_t *end = *list_end;
    uint32_t first = 0;
    for (uint32_t retested = 0;
         first + SKETCH_ROWS <= block.count && retested <= first / 2 + 4 * SKETCH_ROWS;) {
        Guesses guesses;
        guess_rows(&walk->index->sketch, &rough, first, &guesses);
        for (size_t v = 0; v < SKETCH_VECTORS; v++, first += SHORT_LANES) {
            uint64_t kept = guesses.inside[v];
            if (guesses.doubtful[v]) {
                kept = ~rows_outside(volume, visit->tests[number],
                                     (Columns){block.sides + first, block.capacity}, 2);
                retested += SHORT_LANES;
            }
            kept &= all_eligible ? UINT64_MAX : eligible_rows(walk, leaf, first, 2);
            end = append_rows(end, ids + first, kept, 2);
        }
    }
    *list_end = end;
    return first;
}
#endif

WIDE uint32_t *copy_ids(const Walk *walk, const Block *block, uint32_t *end) {
    const uint32_t *ids = block_ids(block, walk->id_column);
    for (uint32_t row = 0; row < block->count; row += 2 * ROW_STEP) {
        for (uint32_t lane = row; lane < row + 2 * ROW_STEP; lane += LANES) {
            ints_store(end + lane, ints_load(ids + lane));
        }
    }
    return end + block->count;
}

// Fills list `from` with what any of the volumes `from` to `to` holds.
WIDE bool scan_leaf(const Walk *walk, const Visit *visit, int from, int to) {
    const Leaf *leaf = leaf_at(walk->index, visit->branch);
    uint32_t count = leaf->block.count;
    uint32_t *end = open_list(walk, from, &leaf->block);
    if (!end) {
        return false;
    }
    if (visit->tests[from] == 0 && (leaf->common_layers & walk->search->layers)) {
        end = copy_ids(walk, &leaf->block, end);
    } else {
        uint32_t first = 0;
#ifdef WIDE_SHORTS
        if (walk->index->sketch.columns && from + 1 == to) {
            first = scan_sketched(walk, visit, from, &end);
        }
#endif
        for (; first + GROUP_ROWS / 2 < count; first += GROUP_ROWS) {
            end = scan_group(walk, visit, from, to, first, GROUP_VECTORS, end);
        }
        if (first < count) {
            end = scan_group(walk, visit, from, to, first, GROUP_VECTORS / 2, end);
        }
        walk->hits->work.boxes_tested += count;
    }
    close_list(walk, from, end);
    return true;
}

WIDE bool scan_leaf_into_faces(const Walk *walk, const Visit *visit) {
    const Leaf *leaf = leaf_at(walk->index, visit->branch);
    const Block block = leaf->block;
    uint32_t *ends[CUBE_FACES];
    for (int face = 0; face < CUBE_FACES; face++) {
        ends[face] = open_list(walk, face, &block);
        if (!ends[face]) {
            return false;
        }
    }
    const CubeFaces faces = walk->search->faces;
    const uint32_t *ids = block_ids(&block, walk->id_column);
    for (uint32_t first = 0; first < block.count; first += LANES) {
        Columns columns = {block.sides + first, block.capacity};
        uint64_t kept = eligible_rows(walk, leaf, first, 1) &
                        ~rows_outside(walk->search->volumes, visit->tests[0], columns, 1);
        if (kept) {
            uint32_t outside[CUBE_FACES];
            lanes_outside_faces(&faces, columns, outside);
            for (int face = 0; face < CUBE_FACES; face++) {
                ends[face] = ints_append(ends[face], ids + first, (uint32_t)kept & ~outside[face]);
            }
        }
    }
    for (int face = 0; face < CUBE_FACES; face++) {
        close_list(walk, face, ends[face]);
    }
    walk->hits->work.boxes_tested += block.count;
    return true;
}

WIDE bool scan_visit(const Walk *walk, const Visit *visit, SearchMode mode, int volumes) {
    if (mode == SEARCH_CUBE) {
        return scan_leaf_into_faces(walk, visit);
    }
    if (mode == SEARCH_UNION) {
        return scan_leaf(walk, visit, 0, volumes);
    }
    for (int i = 0; i < volumes; i++) {
        if (!(visit->tests[i] & MISSED) && !scan_leaf(walk, visit, i, i + 1)) {
            return false;
        }
    }
    return true;
}

WIDE bool scan_queue(const Walk *walk, const Visit *queue, size_t count, SearchMode mode,
                     int volumes) {
    for (size_t i = 0; i < count; i++) {
        const Block *block = &leaf_at(walk->index, queue[i].branch)->block;
        PREFETCH(block_ids(block, walk->id_column));
        PREFETCH(block_ids(block, walk->id_column) + ROW_STEP);
    }
    for (size_t i = 0; i < count; i++) {
        if (!scan_visit(walk, &queue[i], mode, volumes)) {
            return false;
        }
    }
    walk->hits->work.nodes_visited += count;
    return true;
}

// Stores the tests that each child needs, by volume. Returns a bit for each child worth a visit.
WIDE uint32_t test_node(const Walk *walk, const Visit *visit, int volumes,
                        uint32_t needed[][2 * OCTANTS]) {
    const Node *node = &walk->index->nodes.at[visit->branch];
    uint64_t missed = ALL_OCTANTS;
    for (int i = 0; i < volumes; i++) {
        if (visit->tests[i] & MISSED) {
            memset(needed[i], 0xff, sizeof needed[i]);
        } else {
            missed &= test_octants(&walk->search->volumes[i], visit->tests[i], node, needed[i]);
        }
        needed[i][RESIDENTS] = visit->tests[i];
    }
    missed |=
        rows_without_layers(node->layers, walk->search->layers, (OCTANTS + LANES - 1) / LANES);
    return (uint32_t)(~missed & ALL_OCTANTS) | (uint32_t)(node->children[RESIDENTS] != 0)
                                                   << RESIDENTS;
}

WIDE bool walk_tree(const Walk *walk, SearchMode mode, int volumes) {
    Visit stack[(TOP_LEVEL + 1) * OCTANTS];
    Visit queue[QUEUED_LEAVES + CHILDREN];
    size_t depth = 1;
    size_t queued = 0;
    stack[0] = (Visit){0};
    for (int i = 0; i < volumes; i++) {
        stack[0].tests[i] = walk->search->volumes[i].tests;
    }
    while (depth > 0) {
        uint32_t needed[MAX_VOLUMES][2 * OCTANTS];
        const Node *node = &walk->index->nodes.at[stack[--depth].branch];
        uint32_t lanes = test_node(walk, &stack[depth], volumes, needed);
        walk->hits->work.nodes_visited += stack[depth].branch != 0;
        for (; lanes; lanes &= lanes - 1) {
            unsigned lane = lowest_bit(lanes);
            Branch child = node->children[lane];
            Visit *visit = is_leaf(child) ? &queue[queued] : &stack[depth];
            queued += is_leaf(child);
            depth += !is_leaf(child);
            visit->branch = child;
            for (int i = 0; i < volumes; i++) {
                visit->tests[i] = needed[i][lane];
            }
        }
        if (queued >= QUEUED_LEAVES || depth == 0) {
            if (!scan_queue(walk, queue, queued, mode, volumes)) {
                return false;
            }
            queued = 0;
        }
    }
    return true;
}

// The common cases are compiled with their mode and their single volume as constants.
WIDE bool search_index(const Index *index, const Search *search, Hits *hits, Memory *memory) {
    const Walk walk = {index, search, hits, memory,
                       search->wants_keys ? COLUMN_KEYS : COLUMN_SLOTS};
    if (search->mode == SEARCH_CUBE) {
        return walk_tree(&walk, SEARCH_CUBE, 1);
    }
    if (search->volume_count == 1) {
        return walk_tree(&walk, SEARCH_UNION, 1);
    }
    return walk_tree(&walk, search->mode == SEARCH_EACH ? SEARCH_EACH : SEARCH_UNION,
                     search->volume_count);
}
