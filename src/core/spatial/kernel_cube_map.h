// The scan of a leaf's rows into the six faces of an omni light. Include a wide_*.h first.
//
// The few rows inside the light's cube are first packed together, so that the costlier test of
// the faces runs on full vectors, and no branch depends on a single one.
#pragma once

#include "core/spatial/kernel_scan.h"

enum { PACK_ROWS = 512 };

typedef struct {
    float sides[SIDES][PACK_ROWS + LANES];
    uint32_t ids[PACK_ROWS + LANES];
    size_t count;
} Pack;

// The vectors that have rows in the cube, with a bit for each such row.
typedef struct {
    size_t count;
    struct {
        uint32_t first_row, rows;
    } at[PACK_ROWS / LANES];
} Finds;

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
        Wide off_axis = wide_max(gap[(axis + 1) % 3], gap[(axis + 2) % 3]);
        Wide needed = wide_max(wide_mul(off_axis, wide_splat(faces->depth_per_offset)),
                               wide_splat(faces->near_depth));
        WideMask too_far = wide_less(wide_splat(faces->far_depth), wide_max(needed, gap[axis]));
        outside[2 * axis] = mask_bits(mask_or(too_far, wide_less(ahead[axis], needed)));
        outside[2 * axis + 1] = mask_bits(mask_or(too_far, wide_less(behind[axis], needed)));
    }
}

WIDE void floats_append(float *to, const float *from, uint32_t lanes) {
    ints_append((void *)to, (const void *)from, lanes);
}

WIDE void find_in_group(const Walk *walk, const Visit *visit, uint32_t first, size_t vectors,
                        Finds *finds) {
    const Leaf *leaf = leaf_at(walk->index, visit->branch);
    Columns columns = {leaf->block.sides + first, leaf->block.capacity};
    uint64_t kept = eligible_rows(walk, leaf, first, vectors) &
                    ~rows_outside(walk->search->volumes, visit->tests[0], columns, vectors);
    for (uint32_t v = 0; v < vectors; v++) {
        uint32_t rows = (uint32_t)(kept >> (v * LANES) & low_bits(LANES));
        finds->at[finds->count].first_row = first + v * LANES;
        finds->at[finds->count].rows = rows;
        finds->count += rows != 0;
    }
}

// From the PACK_ROWS rows that start at `first`.
WIDE void fill_pack(const Walk *walk, const Visit *visit, uint32_t first, Pack *pack) {
    const Block block = leaf_at(walk->index, visit->branch)->block;
    uint32_t end = block.count - first < PACK_ROWS ? block.count : first + PACK_ROWS;
    Finds finds;
    finds.count = 0;
    for (; first + GROUP_ROWS / 2 < end; first += GROUP_ROWS) {
        find_in_group(walk, visit, first, GROUP_VECTORS, &finds);
    }
    if (first < end) {
        find_in_group(walk, visit, first, GROUP_VECTORS / 2, &finds);
    }
    const uint32_t *ids = block_ids(&block, walk->id_column);
    size_t count = 0;
    for (size_t i = 0; i < finds.count; i++) {
        uint32_t row = finds.at[i].first_row;
        uint32_t rows = finds.at[i].rows;
        for (int side = 0; side < SIDES; side++) {
            floats_append(pack->sides[side] + count, block_side(&block, side) + row, rows);
        }
        count = (size_t)(ints_append(pack->ids + count, ids + row, rows) - pack->ids);
    }
    // The last vector is read whole.
    for (int side = 0; side < SIDES; side++) {
        memset(pack->sides[side] + count, 0, LANES * sizeof(float));
    }
    memset(pack->ids + count, 0, LANES * sizeof(uint32_t));
    pack->count = count;
}

WIDE void sort_into_faces(const Pack *pack, const CubeFaces *faces, uint32_t **ends) {
    for (size_t row = 0, count = pack->count; row < count; row += LANES) {
        uint32_t rows = (uint32_t)low_bits(count - row < LANES ? count - row : LANES);
        uint32_t outside[CUBE_FACES];
        lanes_outside_faces(faces, (Columns){(const float *)pack + row, PACK_ROWS + LANES},
                            outside);
        for (int face = 0; face < CUBE_FACES; face++) {
            ends[face] = ints_append(ends[face], pack->ids + row, rows & ~outside[face]);
        }
    }
}

WIDE bool scan_leaf_into_faces(const Walk *walk, const Visit *visit) {
    const Block block = leaf_at(walk->index, visit->branch)->block;
    uint32_t *ends[CUBE_FACES];
    for (int face = 0; face < CUBE_FACES; face++) {
        ends[face] = open_list(walk, face, &block);
        if (!ends[face]) {
            return false;
        }
    }
    const CubeFaces faces = walk->search->faces;
    for (uint32_t first = 0; first < block.count; first += PACK_ROWS) {
        Pack pack;
        fill_pack(walk, visit, first, &pack);
        sort_into_faces(&pack, &faces, ends);
    }
    for (int face = 0; face < CUBE_FACES; face++) {
        close_list(walk, face, ends[face]);
    }
    walk->hits->work.boxes_tested += block.count;
    return true;
}
