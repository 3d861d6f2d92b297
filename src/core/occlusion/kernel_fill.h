// Drawing quads that have been set up. Include a wide_*.h first.
//
// The tiles that each may change are queued first and drawn afterwards. Neither loop then branches
// on what it finds, and the processor overlaps one tile with the next.
#pragma once

#include "core/occlusion/clip.h"
#include "core/occlusion/kernel_tiles.h"

// Pixels are given up only if they are this many times closer to the reference layer than to the
// nearest. Otherwise they are kept, since later ones may complete them.
#define GAP_TO_DISCARD 6

enum { BATCH = MAX_PIECES };

// A column for each value.
typedef struct {
    float left[BATCH], right[BATCH], top[BATCH], bottom[BATCH]; // right and bottom are past it

    // An edge is at y * slope + left, or + right, rounded down. The other of the two is infinite.
    float edge_slope[QUAD_CORNERS][BATCH], edge_left[QUAD_CORNERS][BATCH],
        edge_right[QUAD_CORNERS][BATCH];

    // The least nearness in a subtile, by its first pixel.
    float slope_x[BATCH], slope_y[BATCH], nearness[BATCH];
    float least[BATCH], greatest[BATCH];
    float horizon; // the nearness of what is infinitely far
} Setup;

// A quad, a row and a column, in few enough bits that a float holds them.
enum { ROW_SHIFT = 9, QUAD_SHIFT = 18, PLACE_MASK = (1 << ROW_SHIFT) - 1 };

// A narrower quad covers too few whole tiles to look for them.
enum { LARGE_QUAD_WIDTH = 4 * TILE_WIDTH };

enum { QUEUED_TILES = 128 };
enum { QUEUE_ROOM = QUEUED_TILES + MAX_WIDTH / TILE_WIDTH + MAX_LANES };

// The ends of two queues: of tiles that a quad may cover part of, and of those it covers whole.
typedef struct {
    uint32_t *parts, *wholes;
} QueueEnds;

// Of a quad, for LANES rows of tiles.
typedef struct {
    uint32_t first[LANES], last[LANES];          // the columns that it may reach
    float inner_left[LANES], inner_right[LANES]; // every row of pixels is covered between these
    float nearness[LANES];                       // its greatest in the tile at column 0
} TileRows;

// The pixels covered in each row of a tile.
WIDE void cover_tile(const Setup *setup, unsigned quad, uint32_t x, float top,
                     uint32_t rows[TILE_HEIGHT]) {
    Wide left = wide_splat(setup->left[quad]), right = wide_splat(setup->right[quad]);
    for (size_t i = 0; i < TILE_HEIGHT; i += LANES) {
        Wide y = wide_plus(wide_load(COUNTING + i), top);
        Wide first = left, end = right;
        for (int edge = 0; edge < QUAD_CORNERS; edge++) {
            Wide run = wide_scale(y, setup->edge_slope[edge][quad]);
            first = wide_max(first, wide_plus(run, setup->edge_left[edge][quad]));
            end = wide_min(end, wide_plus(run, setup->edge_right[edge][quad]));
        }
        WideMask is_within = mask_and(wide_less(wide_splat(setup->top[quad] - 1), y),
                                      wide_less(y, wide_splat(setup->bottom[quad])));
        first = wide_min(first, right);
        end = wide_select(is_within, wide_max(end, left), left);
        ints_store(rows + i, pixels_between(ints_from_wide(first), ints_from_wide(end), x));
    }
}

// Adds pixels of one nearness to each of LANES subtiles, and returns their reference layer.
//
// With the two layers that are there, that makes three. If the pixels complete the working layer,
// the old reference goes and nothing is lost. Otherwise the middle one joins one of the others.
WIDE Wide merge_subtiles(Tile *tile, int first, WideInts pixels, Wide nearness, float horizon) {
    Wide reference = wide_load(tile->reference + first), working = wide_load(tile->working + first);
    WideInts mask = ints_load(tile->mask + first);
    pixels = ints_select(wide_less(reference, nearness), pixels, ints_splat(0));
    nearness = wide_select(ints_zero(pixels), reference, nearness);

    Wide nearer = wide_max(working, nearness);
    WideInts nearer_pixels = ints_select(wide_less(working, nearness), pixels, mask);
    WideInts both = ints_or(mask, pixels);
    Wide middle = wide_select(ints_zero(ints_without(both, nearer_pixels)), nearer,
                              wide_min(working, nearness));

    WideMask is_full = ints_zero(ints_without(ints_splat(UINT32_MAX), both));
    WideMask is_apart = mask_or(
        is_full, wide_less(wide_scale(wide_sub(middle, wide_max(reference, wide_splat(horizon))),
                                      GAP_TO_DISCARD),
                           wide_sub(nearer, middle)));
    reference = wide_select(is_full, middle, reference);
    wide_store(tile->reference + first, reference);
    wide_store(tile->working + first, wide_select(is_apart, nearer, middle));
    ints_store(tile->mask + first, ints_select(is_apart, nearer_pixels, both));
    return reference;
}

// The same for every pixel of the subtiles.
WIDE Wide cover_subtiles(Tile *tile, int first, Wide nearness) {
    Wide reference = wide_max(wide_load(tile->reference + first), nearness);
    wide_store(tile->reference + first, reference);
    wide_store(tile->working + first, wide_max(wide_load(tile->working + first), nearness));
    return reference;
}

WIDE void fill_tile(Grid grid, const Setup *setup, uint32_t entry, bool is_whole) {
    unsigned quad = entry >> QUAD_SHIFT, row = entry >> ROW_SHIFT & PLACE_MASK,
             column = entry & PLACE_MASK;
    size_t place = row * grid.columns + column;
    float left = (float)(int)(column * TILE_WIDTH), top = (float)(int)(row * TILE_HEIGHT);
    uint32_t rows[TILE_HEIGHT];
    if (!is_whole) {
        cover_tile(setup, quad, column * TILE_WIDTH, top, rows);
    }
    Wide farthest = wide_splat(0);
    for (int i = 0; i < SUBTILES; i += LANES) {
        Wide x = wide_plus(wide_load(SUBTILE_X + i), left),
             y = wide_plus(wide_load(SUBTILE_Y + i), top);
        Wide nearness = wide_plus(wide_scale(y, setup->slope_y[quad]), setup->nearness[quad]);
        nearness = wide_add(wide_scale(x, setup->slope_x[quad]), nearness);
        nearness = wide_max(nearness, wide_splat(setup->least[quad]));
        Wide reference = is_whole ? cover_subtiles(&grid.tiles[place], i, nearness)
                                  : merge_subtiles(&grid.tiles[place], i, ints_transposed(rows, i),
                                                   nearness, setup->horizon);
        farthest = i ? wide_min(farthest, reference) : reference;
    }
    grid.farthest[place] = wide_least(farthest);
}

static WIDE_TARGET void fill_tiles(Grid grid, const Setup *setup, QueueEnds next, QueueEnds end) {
    for (; next.wholes < end.wholes; next.wholes++) {
        fill_tile(grid, setup, *next.wholes, true);
    }
    for (; next.parts < end.parts; next.parts++) {
        fill_tile(grid, setup, *next.parts, false);
    }
}

WIDE void find_rows(const Setup *setup, unsigned quad, uint32_t first_row, bool is_large,
                    TileRows *rows) {
    Wide top = wide_scale(wide_plus(wide_load(COUNTING), (float)(int)first_row), TILE_HEIGHT);
    Wide y = wide_max(top, wide_splat(setup->top[quad]));
    Wide last_y =
        wide_plus(wide_min(wide_plus(top, TILE_HEIGHT), wide_splat(setup->bottom[quad])), -1);
    Wide left = wide_splat(setup->left[quad]), right = wide_splat(setup->right[quad]);
    Wide first = left, end = right, inner_left = left, inner_right = right;
    for (int edge = 0; edge < QUAD_CORNERS; edge++) {
        Wide upper = wide_scale(y, setup->edge_slope[edge][quad]),
             lower = wide_scale(last_y, setup->edge_slope[edge][quad]);
        Wide low = wide_min(upper, lower), high = wide_max(upper, lower);
        first = wide_max(first, wide_plus(low, setup->edge_left[edge][quad]));
        end = wide_min(end, wide_plus(high, setup->edge_right[edge][quad]));
        inner_left = wide_max(inner_left, wide_plus(high, setup->edge_left[edge][quad]));
        inner_right = wide_min(inner_right, wide_plus(low, setup->edge_right[edge][quad]));
    }
    first = wide_min(first, wide_plus(right, -1));
    ints_store(rows->first, ints_from_wide(wide_scale(first, 1.0f / TILE_WIDTH)));
    ints_store(rows->last,
               ints_from_wide(wide_scale(wide_max(wide_plus(end, -1), first), 1.0f / TILE_WIDTH)));
    if (is_large) {
        WideMask lacks_rows = wide_less(last_y, wide_plus(y, TILE_HEIGHT - 1));
        wide_store(rows->inner_left, wide_select(lacks_rows, right, inner_left));
        wide_store(rows->inner_right, inner_right);
    }

    Wide slope_y = wide_splat(setup->slope_y[quad]);
    Wide nearness =
        wide_max(wide_mul(top, slope_y), wide_mul(wide_plus(top, LAST_SUBTILE_Y), slope_y));
    Wide across =
        wide_max(wide_scale(wide_splat(setup->slope_x[quad]), LAST_SUBTILE_X), wide_splat(0));
    wide_store(rows->nearness, wide_add(wide_plus(nearness, setup->nearness[quad]), across));
}

// Leaves out the tiles in which all is nearer than the quad.
WIDE void queue_row(Grid grid, const Setup *setup, unsigned quad, uint32_t row, bool is_large,
                    const TileRows *rows, unsigned lane, QueueEnds *end) {
    const float *farthest = grid.farthest + row * grid.columns;
    WideInts label = ints_splat(quad << QUAD_SHIFT | row << ROW_SHIFT);
    uint32_t column = rows->first[lane], last = rows->last[lane];
    do {
        Wide columns = wide_plus(wide_load(COUNTING), (float)(int)column);
        Wide nearest =
            wide_plus(wide_scale(columns, setup->slope_x[quad] * TILE_WIDTH), rows->nearness[lane]);
        nearest =
            wide_clamp(nearest, wide_splat(setup->least[quad]), wide_splat(setup->greatest[quad]));
        uint32_t entries[LANES], wholes = 0;
        ints_store(entries, ints_or(ints_from_wide(columns), label));
        uint32_t tiles = lanes_up_to(last - column) &
                         mask_bits(wide_less(wide_load(farthest + column), nearest));
        if (is_large) {
            Wide x = wide_scale(columns, TILE_WIDTH);
            wholes = tiles &
                     mask_bits(wide_less(wide_splat(rows->inner_left[lane]), wide_plus(x, 1))) &
                     ~mask_bits(
                         wide_less(wide_splat(rows->inner_right[lane]), wide_plus(x, TILE_WIDTH)));
            end->wholes = ints_append(end->wholes, entries, wholes);
        }
        end->parts = ints_append(end->parts, entries, tiles & ~wholes);
        column += LANES;
    } while (column <= last);
}

WIDE void queue_quad(Grid grid, const Setup *setup, unsigned quad, bool is_large, QueueEnds start,
                     QueueEnds *end) {
    uint32_t first = (uint32_t)(int)setup->top[quad] / TILE_HEIGHT;
    uint32_t last = (uint32_t)((int)setup->bottom[quad] - 1) / TILE_HEIGHT;
    TileRows rows;
    for (uint32_t row = first; row <= last; row++) {
        unsigned lane = (row - first) % LANES;
        if (lane == 0) {
            find_rows(setup, quad, row, is_large, &rows);
        }
        queue_row(grid, setup, quad, row, is_large, &rows, lane, end);
        if (end->parts >= start.parts + QUEUED_TILES ||
            (is_large && end->wholes >= start.wholes + QUEUED_TILES)) {
            fill_tiles(grid, setup, start, *end);
            *end = start;
        }
    }
}

// Queues the tiles of the quads that are within one or two, LANES at a time. Returns the others.
WIDE uint32_t queue_small_quads(const Setup *setup, uint32_t quads, uint32_t **end) {
    uint32_t entries[2][BATCH], taken[2] = {0, 0};
    for (int first = 0; first < BATCH && quads >> first; first += LANES) {
        if (!(quads >> first & low_bits(LANES))) {
            continue;
        }
        const Wide x[2] = {wide_load(setup->left + first),
                           wide_plus(wide_load(setup->right + first), -1)};
        const Wide y[2] = {wide_load(setup->top + first),
                           wide_plus(wide_load(setup->bottom + first), -1)};
        Wide label = wide_scale(wide_plus(wide_load(COUNTING), (float)first), 1 << QUAD_SHIFT),
             steps[2];
        for (int i = 0; i < 2; i++) {
            Wide column = cell_of(x[i], TILE_WIDTH), row = cell_of(y[i], TILE_HEIGHT);
            steps[i] = wide_add(column, row);
            ints_store(
                entries[i] + first,
                ints_from_wide(wide_add(wide_add(label, column), wide_scale(row, 1 << ROW_SHIFT))));
        }
        taken[0] |= mask_bits(wide_less(steps[1], wide_plus(steps[0], 2))) << first;
        taken[1] |= mask_bits(wide_less(steps[0], steps[1])) << first;
    }
    for (int i = 0; i < 2; i++) {
        uint32_t lanes = quads & taken[0] & taken[i];
        for (int first = 0; first < BATCH && lanes >> first; first += LANES) {
            if (lanes >> first & low_bits(LANES)) {
                *end = ints_append(*end, entries[i] + first,
                                   (uint32_t)(lanes >> first & low_bits(LANES)));
            }
        }
    }
    return quads & ~taken[0];
}

static WIDE_TARGET void fill_quads(Grid grid, const Setup *setup, uint32_t quads) {
    uint32_t parts[QUEUE_ROOM], wholes[QUEUE_ROOM];
    const QueueEnds start = {parts, wholes};
    QueueEnds end = start;
    for (quads = queue_small_quads(setup, quads, &end.parts); quads; quads &= quads - 1) {
        unsigned quad = lowest_bit(quads);
        if (setup->right[quad] - setup->left[quad] >= LARGE_QUAD_WIDTH) {
            queue_quad(grid, setup, quad, true, start, &end);
        } else {
            queue_quad(grid, setup, quad, false, start, &end);
        }
    }
    fill_tiles(grid, setup, start, end);
}

static WIDE_TARGET void clear_tiles(Grid grid) {
    for (size_t place = 0; place < grid.rows * grid.columns; place++) {
        for (int i = 0; i < SUBTILES; i += LANES) {
            wide_store(grid.tiles[place].reference + i, wide_splat(UNCOVERED));
            wide_store(grid.tiles[place].working + i, wide_splat(UNCOVERED));
            ints_store(grid.tiles[place].mask + i, ints_splat(0));
        }
        grid.farthest[place] = UNCOVERED;
    }
}
