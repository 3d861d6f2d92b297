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

// One test, set up for some columns.
typedef struct {
    Wide normal[3], least;
    const float *corner[3];
} PlaneTest;

WIDE PlaneTest plane_test_of(const Volume *volume, unsigned test, Columns columns) {
    PlaneTest plane = {.least = wide_splat(volume->least[test])};
    for (size_t axis = 0; axis < 3; axis++) {
        float normal = volume->normal[axis][test];
        plane.normal[axis] = wide_splat(normal);
        plane.corner[axis] =
            columns.first + (axis + (size_t)(normal >= 0) * MAX_SIDES) * columns.stride;
    }
    return plane;
}

WIDE WideMask cuts_off(const PlaneTest *plane, size_t row) {
    Wide sum = wide_mul(wide_load(plane->corner[0] + row), plane->normal[0]);
    for (size_t axis = 1; axis < 3; axis++) {
        sum = wide_add(sum, wide_mul(wide_load(plane->corner[axis] + row), plane->normal[axis]));
    }
    return wide_less(sum, plane->least);
}

// A bit for each row that fails one of the tests. `vectors` is a constant, so its loops unroll.
WIDE uint64_t rows_outside(const Volume *volume, uint32_t tests, Columns columns, size_t vectors) {
    WideMask outside[GROUP_VECTORS];
    for (size_t v = 0; v < vectors; v++) {
        outside[v] = mask_none();
    }
    // A side's products are by 0 and 1, so one comparison gives the same answer.
    for (uint32_t left = tests & SIDE_TESTS; left; left &= left - 1) {
        unsigned test = lowest_bit(left);
        for (size_t v = 0; v < vectors; v++) {
            WideMask fails = test < MAX_SIDES ? wide_less(load_side(columns, test + MAX_SIDES, v),
                                                          wide_splat(volume->least[test]))
                                              : wide_less(wide_splat(-volume->least[test]),
                                                          load_side(columns, test - MAX_SIDES, v));
            outside[v] = mask_or(outside[v], fails);
        }
    }
    for (uint32_t left = tests & ~SIDE_TESTS; left; left &= left - 1) {
        PlaneTest plane = plane_test_of(volume, lowest_bit(left), columns);
        for (size_t v = 0; v < vectors; v++) {
            outside[v] = mask_or(outside[v], cuts_off(&plane, v * LANES));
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

// Of LANES tests from `first` on, those that the first box of some columns fails wholly or, with
// `in_part`, anywhere. Here the lanes are tests, not boxes.
WIDE uint32_t tests_failed(const Volume *volume, unsigned first, Columns box, bool in_part) {
    Wide terms[3];
    for (size_t axis = 0; axis < 3; axis++) {
        Wide normal = wide_load(volume->normal[axis] + first);
        Wide low = wide_mul(wide_splat(box.first[axis * box.stride]), normal);
        Wide high = wide_mul(wide_splat(box.first[(MAX_SIDES + axis) * box.stride]), normal);
        terms[axis] = in_part ? wide_min(low, high) : wide_max(low, high);
    }
    Wide sum = wide_add(wide_add(terms[0], terms[1]), terms[2]);
    return mask_bits(wide_less(sum, wide_load(volume->least + first))) << first;
}

WIDE bool box_is_kept(const Volume *volume, uint32_t tests, Columns box) {
    uint32_t failed = 0;
    for (unsigned first = 0; (uint64_t)tests >> first; first += LANES) {
        failed |= tests_failed(volume, first, box, false);
    }
    return !(failed & tests);
}

// For a branch's box: MISSED, or the tests that its rows still need.
WIDE uint32_t test_box(const Volume *volume, uint32_t tests, Columns box) {
    if (!((uint64_t)tests >> LANES)) { // as for a camera on AVX-512, which is quicker with no loop
        bool missed = tests_failed(volume, 0, box, false) & tests;
        return missed ? MISSED : tests_failed(volume, 0, box, true) & tests;
    }
    uint32_t crossed = 0;
    for (unsigned first = 0; (uint64_t)tests >> first; first += LANES) {
        if (tests_failed(volume, first, box, false) & tests) {
            return MISSED;
        }
        crossed |= tests_failed(volume, first, box, true);
    }
    return crossed & tests;
}
