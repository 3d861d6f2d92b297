// The steps of a NearWalk. Include a wide_*.h first.
#pragma once

#include "core/base/heap.h"
#include "core/spatial/kernel_slabs.h"
#include "core/spatial/kernel_tests.h"
#include "core/spatial/near_walk.h"
#include "core/spatial/tree.h"

// Squares that overflow all count as FLT_MAX, which no limit is below unless it is truly nearer.
WIDE uint32_t boxes_beyond(const FloatBox *point, Columns columns, float limit, float *entries) {
    Wide square = wide_splat(0);
    for (unsigned axis = 0; axis < 3; axis++) {
        Wide above = wide_sub(load_side(columns, axis, 0), wide_splat(point->max[axis]));
        Wide below =
            wide_sub(wide_splat(point->min[axis]), load_side(columns, MAX_SIDES + axis, 0));
        Wide gap = wide_max(wide_max(above, below), wide_splat(0));
        square = wide_add(square, wide_mul(gap, gap));
    }
    square = wide_min(square, wide_splat(FLT_MAX));
    wide_store(entries, square);
    return mask_bits(wide_less(wide_splat(limit), square));
}

// A bit for each of up to 64 boxes that is missed, or past the limit, and the entries of the rest.
// `ray` is the walk's, if it has one, set up for the columns.
WIDE uint64_t boxes_passed_by(const NearWalk *walk, const WideRay *ray, Columns columns,
                              uint32_t count, float limit, float *entries) {
    uint64_t missed = 0;
    for (uint32_t i = 0; i < count; i += LANES) {
        const Columns some = {columns.first + i, columns.stride};
        missed |= (uint64_t)(ray ? boxes_missed(ray, some.first, limit, entries + i)
                                 : boxes_beyond(&walk->point, some, limit, entries + i))
                  << i;
    }
    return missed;
}

// The residents have no box here, and take their node's turn.
WIDE void open_node(const NearWalk *walk, WideRay *ray, Ranking *pending, Ranked visit,
                    float limit) {
    const Node *node = &walk->index->nodes.at[visit.id];
    float entries[OCTANTS + LANES];
    if (ray) {
        wide_ray_stride(ray, &walk->ray, OCTANTS);
    }
    uint64_t missed =
        rows_without_layers(node->layers, walk->layers, (OCTANTS + LANES - 1) / LANES) |
        boxes_passed_by(walk, ray, (Columns){(const float *)node, OCTANTS}, OCTANTS, limit,
                        entries);
    if (node->children[RESIDENTS]) {
        heap_push(pending, (Ranked){visit.rank, node->children[RESIDENTS]});
    }
    for (uint64_t met = ~missed & low_bits(OCTANTS); met; met &= met - 1) {
        unsigned octant = lowest_bit(met);
        heap_push(pending, (Ranked){rank_of_entry(entries[octant], true), node->children[octant]});
    }
}

// A point is near few of a leaf's rows, so the leaf gives them up in rings of growing width. Worlds
// are mostly flat, so the squares of the rows' distances are taken to be evenly spread.
WIDE float end_of_ring(const Leaf *leaf, float start) {
    enum { ROWS_IN_RING = 12 };
    const FloatBox *bounds = &leaf->extent.bounds;
    float spread = 0;
    for (int axis = 0; axis < 3; axis++) {
        spread += (bounds->max[axis] - bounds->min[axis]) * (bounds->max[axis] - bounds->min[axis]);
    }
    return 2 * start + spread * (ROWS_IN_RING / 6.0F) / (float)leaf->block.count;
}

WIDE void open_leaf(const NearWalk *walk, WideRay *ray, Ranking *pending, Ranked visit,
                    float limit) {
    enum { ROWS = 64 };
    const Leaf *leaf = leaf_at(walk->index, visit.id);
    const Block block = leaf->block;
    const float start = ray ? 0 : entry_of_rank(visit.rank);
    const float end = ray ? limit : glm_min(end_of_ring(leaf, start), limit);
    if (ray) {
        wide_ray_stride(ray, &walk->ray, block.capacity);
    }
    uint64_t any_left = 0;
    for (uint32_t first = 0; first < block.count; first += ROWS) {
        uint32_t count = block.count - first < ROWS ? block.count - first : ROWS;
        float entries[ROWS];
        uint64_t missed = boxes_passed_by(walk, ray, (Columns){block.sides + first, block.capacity},
                                          count, end, entries) &
                          low_bits(count);
        any_left |= missed;
        for (uint64_t met = missed ^ low_bits(count); met; met &= met - 1) {
            unsigned row = lowest_bit(met);
            if (block_ids(&block, COLUMN_LAYERS)[first + row] & walk->layers &&
                entries[row] >= start) {
                heap_push(pending, (Ranked){rank_of_entry(entries[row], false),
                                            block_ids(&block, COLUMN_SLOTS)[first + row]});
            }
        }
    }
    if (any_left && end < limit) {
        heap_push(pending, (Ranked){rank_of_entry(end, true) + 2, visit.id}); // the next float
    }
    walk->work->boxes_tested += block.count;
}

WIDE bool walk_on(const NearWalk *walk, WideRay *ray, float limit, uint32_t *slot) {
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
        block ? open_leaf(walk, ray, &pending, next, limit)
              : open_node(walk, ray, &pending, next, limit);
        walk->work->nodes_visited++;
    }
    walk->pending->count = pending.count;
    return true;
}

WIDE_TARGET static bool next_nearest(const NearWalk *walk, float limit, uint32_t *slot) {
    if (!walk->has_ray) {
        return walk_on(walk, NULL, limit, slot);
    }
    WideRay ray;
    wide_ray_prepare(&ray, &walk->ray, OCTANTS);
    return walk_on(walk, &ray, limit, slot);
}
