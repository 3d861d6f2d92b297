// Boxes against volumes, LANES at a time. Include a wide_*.h first.
//
// Rounding is monotonic, and nodes and rows go through the same operations in the same order. So
// a node is outside only if all its rows are, and inside only if all are: the octree and the flat
// scan cannot disagree.
#pragma once

#include "core/spatial/index.h"

// Rows are tested in groups whose masks stay in registers and fit in 64 bits.
enum { GROUP_VECTORS = LANES > 8 ? 4 : 8, GROUP_ROWS = GROUP_VECTORS * LANES };

// In place of a set of tests: the volume holds nothing here.
#define MISSED 0x80000000U

typedef struct {
    const float *first;
    size_t stride; // from one side to the next
} Columns;

WIDE Wide load_side(Columns columns, unsigned side, size_t vector) {
    return wide_load(columns.first + side * columns.stride + vector * LANES);
}

WIDE unsigned opposite(unsigned side) {
    return side < MAX_SIDES ? side + MAX_SIDES : side - MAX_SIDES;
}

// Whether one side of each box lies past the volume's side `limit`.
WIDE WideMask past_side(const Volume *volume, unsigned limit, Wide side) {
    Wide bound = wide_splat(volume->bounds.side[limit]);
    return limit < MAX_SIDES ? wide_less(side, bound) : wide_less(bound, side);
}

WIDE WideMask behind_plane(const FloatPlane *plane, Wide x, Wide y, Wide z) {
    Wide sum = wide_add(wide_mul(x, wide_splat(plane->normal[0])),
                        wide_mul(y, wide_splat(plane->normal[1])));
    sum = wide_add(sum, wide_mul(z, wide_splat(plane->normal[2])));
    return wide_less(sum, wide_splat(plane->least));
}

WIDE WideMask wholly_behind(const FloatPlane *plane, Columns columns, size_t vector) {
    return behind_plane(plane, load_side(columns, plane->side[0], vector),
                        load_side(columns, plane->side[1], vector),
                        load_side(columns, plane->side[2], vector));
}

WIDE WideMask partly_behind(const FloatPlane *plane, Columns columns) {
    return behind_plane(plane, load_side(columns, opposite(plane->side[0]), 0),
                        load_side(columns, opposite(plane->side[1]), 0),
                        load_side(columns, opposite(plane->side[2]), 0));
}

// A bit for each row that fails one of the tests. `vectors` is a constant, so its loops unroll.
WIDE uint64_t rows_outside(const Volume *volume, uint32_t tests, Columns columns, size_t vectors) {
    WideMask outside[GROUP_VECTORS];
    for (size_t v = 0; v < vectors; v++) {
        outside[v] = mask_none();
    }
    for (uint32_t left = tests & SIDE_TESTS; left; left &= left - 1) {
        unsigned limit = lowest_bit(left);
        for (size_t v = 0; v < vectors; v++) {
            Wide side = load_side(columns, opposite(limit), v);
            outside[v] = mask_or(outside[v], past_side(volume, limit, side));
        }
    }
    for (uint32_t left = tests >> SIDES; left; left &= left - 1) {
        const FloatPlane *plane = &volume->planes[lowest_bit(left)];
        for (size_t v = 0; v < vectors; v++) {
            outside[v] = mask_or(outside[v], wholly_behind(plane, columns, v));
        }
    }
    uint64_t rows = 0;
    for (size_t v = 0; v < vectors; v++) {
        rows |= (uint64_t)mask_bits(outside[v]) << (v * LANES);
    }
    return rows;
}

WIDE uint64_t rows_without_layers(const uint32_t *layers, uint32_t wanted, size_t vectors) {
    uint64_t rows = 0;
    for (size_t v = 0; v < vectors; v++) {
        WideMask without = ints_disjoint(ints_load(layers + v * LANES), ints_splat(wanted));
        rows |= (uint64_t)mask_bits(without) << (v * LANES);
    }
    return rows;
}

// For each octant, stores the tests that its rows still need, or MISSED. Returns a bit for each
// octant that is missed, and rubbish above those.
WIDE uint32_t test_octants(const Volume *volume, uint32_t tests, const Node *node,
                           uint32_t *needed) {
    uint32_t missed = 0;
    for (int lane = 0; lane < OCTANTS; lane += LANES) {
        Columns columns = {(const float *)(const void *)node + lane, OCTANTS};
        WideMask outside = mask_none();
        WideInts crossed = ints_splat(0);
        for (uint32_t left = tests & SIDE_TESTS; left; left &= left - 1) {
            unsigned limit = lowest_bit(left);
            WideMask crosses = past_side(volume, limit, load_side(columns, limit, 0));
            outside =
                mask_or(outside, past_side(volume, limit, load_side(columns, opposite(limit), 0)));
            crossed = ints_or_where(crossed, ints_splat(1U << limit), crosses);
        }
        for (uint32_t left = tests & ~SIDE_TESTS; left; left &= left - 1) {
            const FloatPlane *plane = &volume->planes[lowest_bit(left) - SIDES];
            outside = mask_or(outside, wholly_behind(plane, columns, 0));
            crossed = ints_or_where(crossed, ints_splat(left & (0 - left)),
                                    partly_behind(plane, columns));
        }
        ints_store(needed + lane, ints_or_where(crossed, ints_splat(MISSED), outside));
        missed |= mask_bits(outside) << lane;
    }
    return missed;
}

// The exact overlap of boxes with the six pyramids, as +X, -X, +Y, -Y, +Z, -Z. A box meets the
// face along +X if it reaches the depth at which that face grows wide enough for it, and that
// depth, and the box's own, are in range.
WIDE void lanes_outside_faces(const CubeFaces *faces, Columns columns, uint32_t *outside) {
    Wide ahead[3];
    Wide behind[3];
    Wide gap[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        Wide low = wide_sub(load_side(columns, axis, 0), wide_splat(faces->center.max[axis]));
        Wide high =
            wide_sub(load_side(columns, MAX_SIDES + axis, 0), wide_splat(faces->center.min[axis]));
        ahead[axis] = high;
        behind[axis] = wide_sub(wide_splat(0), low);
        gap[axis] = wide_max(low, wide_sub(wide_splat(0), high));
    }
    for (size_t axis = 0; axis < 3; axis++) {
        Wide aside = wide_max(gap[(axis + 1) % 3], gap[(axis + 2) % 3]);
        Wide needed = wide_max(wide_mul(aside, wide_splat(faces->depth_per_offset)),
                               wide_splat(faces->near_depth));
        WideMask too_far = wide_less(wide_splat(faces->far_depth), wide_max(needed, gap[axis]));
        outside[2 * axis] = mask_bits(mask_or(too_far, wide_less(ahead[axis], needed)));
        outside[2 * axis + 1] = mask_bits(mask_or(too_far, wide_less(behind[axis], needed)));
    }
}
