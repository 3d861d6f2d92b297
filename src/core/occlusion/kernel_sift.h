// Settles most boxes LANES at a time, and leaves the rest to be tested one by one. Include a
// wide_*.h first.
#pragma once

#include "core/occlusion/kernel_boxes.h"
#include "core/occlusion/kernel_window.h"

// Both layers of the subtile at a box's centre are behind that centre.
WIDE uint32_t lanes_in_plain_sight(const DepthBuffer *buffer, const Terms *terms) {
    const BoxProjection *projection = &buffer->projection.boxes;
    Wide center[3], zero = wide_splat(0), scale = wide_splat(1);
    for (int row = 0; row < 3; row++) {
        center[row] = wide_scale(
            wide_add(least_coordinate(terms, row), greatest_coordinate(terms, row)), 0.5f);
    }
    Wide least_depth = wide_splat((float)LEAST_DEPTH);
    Wide nearness = wide_scale(center[2], -projection->scale[2]);
    uint32_t lanes = UINT32_MAX;
    if (buffer->projection.perspective) {
        lanes = mask_bits(wide_less(least_depth, center[2]));
        nearness = scale =
            wide_div(wide_splat(1 / projection->scale[2]), wide_max(center[2], least_depth));
    }
    Wide subtiles[2];
    for (int axis = 0; axis < 2; axis++) {
        float size = (float)(axis ? buffer->height : buffer->width);
        Wide pixel =
            wide_plus(wide_scale(wide_mul(center[axis], scale), projection->scale[axis]), size / 2);
        WideMask is_inside = mask_and(wide_less(zero, pixel), wide_less(pixel, wide_splat(size)));
        lanes &= mask_bits(is_inside);
        subtiles[axis] =
            cell_of(wide_select(is_inside, pixel, zero), axis ? SUBTILE_HEIGHT : SUBTILE_WIDTH);
    }
    Wide column = cell_of(subtiles[0], SUBTILES_ACROSS),
         row = cell_of(subtiles[1], SUBTILES_ACROSS);
    Wide tile = wide_add(wide_scale(row, (float)buffer->columns), column);
    Wide subtile = wide_add(
        wide_scale(wide_sub(subtiles[1], wide_scale(row, SUBTILES_ACROSS)), SUBTILES_ACROSS),
        wide_sub(subtiles[0], wide_scale(column, SUBTILES_ACROSS)));
    uint32_t places[LANES];
    ints_store(places, ints_from_wide(wide_add(wide_scale(tile, TILE_FLOATS), subtile)));
    return lanes & mask_bits(wide_less(wide_gather(buffer->tiles.at->working, places), nearness));
}

// The rectangle is on two tiles by two at most, and all of those are nearer.
WIDE uint32_t lanes_behind_tiles(const DepthBuffer *buffer, const ScreenRects *all, int first) {
    const Wide columns[2] = {cell_of(wide_from_ints(ints_load(all->left + first)), TILE_WIDTH),
                             cell_of(wide_from_ints(ints_load(all->right + first)), TILE_WIDTH)};
    const Wide rows[2] = {cell_of(wide_from_ints(ints_load(all->top + first)), TILE_HEIGHT),
                          cell_of(wide_from_ints(ints_load(all->bottom + first)), TILE_HEIGHT)};
    WideMask hidden = mask_and(wide_less(columns[1], wide_plus(columns[0], 2)),
                               wide_less(rows[1], wide_plus(rows[0], 2)));
    for (int corner = 0; corner < 4; corner++) {
        uint32_t places[LANES];
        ints_store(places,
                   ints_from_wide(wide_add(wide_scale(rows[corner >> 1], (float)buffer->columns),
                                           columns[corner & 1])));
        hidden = mask_and(hidden, wide_less(wide_load(all->nearest + first),
                                            wide_gather(buffer->farthest.at, places)));
    }
    return mask_bits(hidden);
}

static WIDE_TARGET Sifted sift_boxes(const DepthBuffer *buffer, Boxes boxes,
                                     const ScreenRect *window, ScreenRects *rectangles) {
    const BoxProjection *projection = &buffer->projection.boxes;
    Sifted sifted = {0};
    for (int first = 0; first < MAX_BOXES && boxes.rows >> first; first += LANES) {
        uint32_t lanes = (uint32_t)(boxes.rows >> first & low_bits(LANES));
        if (!lanes) {
            continue;
        }
        Terms terms;
        find_terms(projection, boxes.sides + first, boxes.stride, BOX_PADDING, &terms);
        project_lanes(buffer, projection, &terms, OUTLINE_PADDING, rectangles, first);
        uint32_t hidden = window ? lanes & lanes_outside_window(rectangles, first, window) : 0;
        lanes &= ~hidden;
        lanes &= lanes ? ~lanes_in_plain_sight(buffer, &terms) : 0;
        if (bit_count(lanes) > LANES / 4) {
            hidden |= lanes & lanes_behind_tiles(buffer, rectangles, first);
        }
        sifted.hidden |= hidden << first;
        sifted.unsettled |= (lanes & ~hidden) << first;
    }
    return sifted;
}
