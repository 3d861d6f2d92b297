// The steps of a RayWalk. Include a wide_*.h first.
#pragma once

#include "core/base/heap.h"
#include "core/spatial/kernel_slabs.h"
#include "core/spatial/kernel_tests.h"
#include "core/spatial/ray_walk.h"
#include "core/spatial/tree.h"

// The residents have no box here, and take their node's turn.
WIDE void open_node(const RayWalk *walk, Ranking *pending, Ranked visit, float limit) {
    const Node *node = &walk->index->nodes.at[visit.id];
    WideRay wide;
    wide_ray_prepare(&wide, &walk->ray, OCTANTS);
    float entries[OCTANTS + LANES];
    uint64_t missed =
        rows_without_layers(node->layers, walk->layers, (OCTANTS + LANES - 1) / LANES);
    for (int i = 0; i < OCTANTS; i += LANES) {
        missed |= boxes_missed(&wide, (const float *)node + i, limit, entries + i) << i;
    }
    if (node->children[RESIDENTS]) {
        heap_push(pending, (Ranked){visit.rank, node->children[RESIDENTS]});
    }
    for (uint64_t met = ~missed & low_bits(OCTANTS); met; met &= met - 1) {
        unsigned octant = lowest_bit(met);
        heap_push(pending, (Ranked){rank_of_entry(entries[octant], true), node->children[octant]});
    }
}

WIDE void open_leaf(const RayWalk *walk, Ranking *pending, const Block block, float limit) {
    enum { ROWS = 64 };
    WideRay wide;
    wide_ray_prepare(&wide, &walk->ray, block.capacity);
    for (uint32_t first = 0; first < block.count; first += ROWS) {
        uint32_t count = block.count - first < ROWS ? block.count - first : ROWS;
        float entries[ROWS];
        uint64_t missed = 0;
        for (uint32_t i = 0; i < count; i += LANES) {
            missed |= (uint64_t)boxes_missed(&wide, block.sides + first + i, limit, entries + i)
                      << i;
        }
        for (uint64_t met = ~missed & low_bits(count); met; met &= met - 1) {
            unsigned row = lowest_bit(met);
            if (block_ids(&block, COLUMN_LAYERS)[first + row] & walk->layers) {
                heap_push(pending, (Ranked){rank_of_entry(entries[row], false),
                                            block_ids(&block, COLUMN_SLOTS)[first + row]});
            }
        }
    }
    walk->work->boxes_tested += block.count;
}

WIDE_TARGET static bool next_on_ray(const RayWalk *walk, float limit, uint32_t *slot) {
    Ranking pending = *walk->pending; // a copy, which can stay in registers
    *slot = NO_ID;
    while (pending.count > 0 && pending.at[0].rank <= rank_of_entry(limit, true)) {
        Ranked next = heap_pop(&pending);
        if (!(next.rank & 1)) {
            *slot = next.id;
            break;
        }
        const Block *block = is_leaf(next.id) ? &leaf_at(walk->index, next.id)->block : NULL;
        size_t room = pending.count + (block ? block->count : CHILDREN);
        if (!ARRAY_RESERVE(walk->memory, walk->pending, room)) {
            return false;
        }
        pending = (Ranking){walk->pending->at, pending.count, walk->pending->capacity};
        block ? open_leaf(walk, &pending, *block, limit) : open_node(walk, &pending, next, limit);
        walk->work->nodes_visited++;
    }
    walk->pending->count = pending.count;
    return true;
}
