// The walk down the tree. Include a wide_*.h first.
//
// It goes a level at a time and leaves the leaves until last. No step then waits for the one before
// it, and what each will read can be fetched ahead of its turn.
#pragma once

#include "core/spatial/kernel_cube_map.h"
#include "core/spatial/kernel_scan.h"

#include <stddef.h>

// How many leaves ahead of its scan a leaf's rows are fetched.
enum { SCAN_LEAD = 3 };

// A queue of visits, each of 1 + `volumes` words.
typedef struct {
    uint32_t *next, *end;
} Queue;

WIDE void enqueue(const Index *index, Branch child, const uint32_t *tests, int volumes,
                  Queue *queue) {
    *queue->end++ = child;
    for (int i = 0; i < volumes; i++) {
        *queue->end++ = tests[i];
    }
    if (is_leaf(child)) {
        PREFETCH(leaf_at(index, child));
        return;
    }
    for (size_t byte = 0; byte <= offsetof(Node, children); byte += CACHE_LINE) {
        PREFETCH((const char *)&index->nodes.at[child] + byte);
    }
}

WIDE void queue_children(const Walk *walk, const Visit *visit, int volumes, Queue *nodes,
                         Queue *leaves) {
    const Index *index = walk->index;
    const Node *node = &index->nodes.at[visit->branch];
    uint64_t octants =
        ~rows_without_layers(node->layers, walk->search->layers, (OCTANTS + LANES - 1) / LANES);
    for (octants &= low_bits(OCTANTS); octants; octants &= octants - 1) {
        unsigned octant = lowest_bit(octants);
        Columns box = {(const float *)node + octant, OCTANTS};
        uint32_t needed[MAX_VOLUMES];
        uint32_t missed_by_all = MISSED;
        for (int i = 0; i < volumes; i++) {
            uint32_t tests = visit->tests[i];
            needed[i] = volumes > 1 && tests == MISSED
                            ? MISSED
                            : test_box(&walk->search->volumes[i], tests, box);
            missed_by_all &= needed[i];
        }
        Branch child = node->children[octant];
        if (!missed_by_all && is_leaf(child)) {
            enqueue(index, child, needed, volumes, leaves);
        } else if (!missed_by_all) {
            enqueue(index, child, needed, volumes, nodes);
        }
    }
    if (node->children[RESIDENTS]) {
        enqueue(index, node->children[RESIDENTS], visit->tests, volumes, leaves);
    }
}

// Only the start of each column: the processor follows on by itself.
WIDE void prefetch_rows(const Walk *walk, const Visit *visit) {
    const Block *block = &leaf_at(walk->index, visit->branch)->block;
    PREFETCH(block_ids(block, walk->id_column));
    PREFETCH(block_ids(block, walk->id_column) + ROW_STEP);
    if (visit->tests[0]) {
        block_prefetch_box(block, 0);
    }
}

WIDE bool scan_visit(const Walk *walk, const Visit *visit, SearchMode mode, int volumes) {
    if (mode == SEARCH_CUBE_MAP) {
        return scan_leaf_into_faces(walk, visit);
    }
    if (mode == SEARCH_UNION) {
        return scan_leaf(walk, visit, 0, volumes, NULL);
    }
    for (int i = 0; i < volumes; i++) {
        if (!(visit->tests[i] & MISSED) && !scan_leaf_with_depths(walk, visit, i)) {
            return false;
        }
    }
    return true;
}

WIDE bool walk_tree(const Walk *walk, SearchMode mode, int volumes) {
    const Index *index = walk->index;
    const size_t words = 1 + (size_t)volumes;
    IdList *visits = &walk->hits->visits;
    if (!ARRAY_RESERVE(walk->memory, visits, (index->nodes.count + index->leaves.count) * words)) {
        return false;
    }
    Queue nodes = {visits->at, visits->at + words};
    Queue leaves = {visits->at + index->nodes.count * words,
                    visits->at + index->nodes.count * words};
    nodes.next[0] = 0;
    for (int i = 0; i < volumes; i++) {
        nodes.next[1 + i] = walk->search->volumes[i].tests;
    }
    for (; nodes.next < nodes.end; nodes.next += words) {
        queue_children(walk, (const Visit *)nodes.next, volumes, &nodes, &leaves);
    }
    size_t queued = (size_t)(nodes.end - visits->at) + (size_t)(leaves.end - leaves.next);
    walk->hits->work.nodes_visited = queued / words - 1; // node 0 is not part of the tree

    for (; leaves.next < leaves.end; leaves.next += words) {
        if ((size_t)(leaves.end - leaves.next) > SCAN_LEAD * words) {
            prefetch_rows(walk, (const Visit *)(leaves.next + SCAN_LEAD * words));
        }
        if (!scan_visit(walk, (const Visit *)leaves.next, mode, volumes)) {
            return false;
        }
    }
    return true;
}

// The common cases are compiled with their mode and their single volume as constants.
WIDE_TARGET static bool search_index(const Index *index, const Search *search, Hits *hits,
                                     Memory *memory) {
    const Walk walk = {index, search, hits, memory,
                       search->wants_keys ? COLUMN_KEYS : COLUMN_SLOTS};
    if (search->mode == SEARCH_CUBE_MAP) {
        return walk_tree(&walk, SEARCH_CUBE_MAP, 1);
    }
    if (search->mode == SEARCH_CASCADES) {
        return walk_tree(&walk, SEARCH_CASCADES, search->volume_count);
    }
    if (search->volume_count == 1) {
        return walk_tree(&walk, SEARCH_UNION, 1);
    }
    return walk_tree(&walk, SEARCH_UNION, search->volume_count);
}
