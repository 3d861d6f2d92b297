// A branch's window: the part of its rectangle where it may show. What it holds is hidden unless it
// meets the window, and that is a test for LANES boxes at a time. Include a wide_*.h first.
#pragma once

#include "core/occlusion/kernel_hides.h"

// The window of a rectangle with more pixels than this is made of whole tiles.
enum { FINE_WINDOW_PIXELS = 32 * TILE_WIDTH * TILE_HEIGHT };

WIDE void widen_range(int *first, int *last, int start, uint32_t cells, int size) {
    int low = start + (int)lowest_bit(cells) * size,
        high = start + ((int)highest_bit(cells) + 1) * size - 1;
    *first = low < *first ? low : *first;
    *last = high > *last ? high : *last;
}

// `columns` and `rows` have a bit for each that shows, in cells of some size from `left` and `top`.
WIDE void widen_window(ScreenRect *window, int left, int top, uint32_t columns, int width,
                       uint32_t rows, int height) {
    if (columns) {
        widen_range(&window->left, &window->right, left, columns, width);
        widen_range(&window->top, &window->bottom, top, rows, height);
    }
}

WIDE void add_tile_to_window(const DepthBuffer *buffer, const ScreenRect *rectangle, bool for_good,
                             int column, int row, ScreenRect *window) {
    const Tile *tile = &buffer->tiles.at[row * buffer->columns + column];
    Wide nearest = wide_splat(rectangle->nearest);
    uint32_t pixels[TILE_HEIGHT], subtiles[SUBTILES], columns = 0, rows = 0;
    cover_rectangle(rectangle, column, row, pixels);
    for (int i = 0; i < SUBTILES; i += LANES) {
        WideInts hidden = ints_splat(0);
        if (!for_good) {
            hidden = ints_select(wide_less(nearest, wide_load(tile->working + i)),
                                 ints_load(tile->mask + i), hidden);
        }
        hidden = ints_select(wide_less(nearest, wide_load(tile->reference + i)),
                             ints_splat(UINT32_MAX), hidden);
        ints_store(subtiles + i, ints_without(ints_transposed(pixels, i), hidden));
    }
    for (int i = 0; i < TILE_HEIGHT; i += LANES) {
        WideInts shown = ints_transposed(subtiles, i);
        ints_store(pixels + i, shown);
        rows |= (mask_bits(ints_zero(shown)) ^ (uint32_t)low_bits(LANES)) << i;
    }
    for (int i = 0; i < TILE_HEIGHT; i++) {
        columns |= pixels[i];
    }
    widen_window(window, column * TILE_WIDTH, row * TILE_HEIGHT, columns, 1, rows, 1);
}

static WIDE_TARGET ScreenRect find_window(const DepthBuffer *buffer, const ScreenRect *rectangle,
                                          bool for_good) {
    ScreenRect window = {buffer->width, -1, buffer->height, -1, rectangle->nearest};
    bool is_fine = rectangle_pixels(rectangle) <= FINE_WINDOW_PIXELS;
    int last = rectangle->right / TILE_WIDTH;
    for (int column = rectangle->left / TILE_WIDTH; column <= last; column += LANES) {
        for (int row = rectangle->top / TILE_HEIGHT; row <= rectangle->bottom / TILE_HEIGHT;
             row++) {
            Wide farthest = wide_load(&buffer->farthest.at[row * buffer->columns + column]);
            uint32_t tiles = lanes_up_to((uint32_t)(last - column)) &
                             ~mask_bits(wide_less(wide_splat(rectangle->nearest), farthest));
            if (!is_fine) {
                widen_window(&window, column * TILE_WIDTH, row * TILE_HEIGHT, tiles, TILE_WIDTH, 1,
                             TILE_HEIGHT);
            }
            for (; is_fine && tiles; tiles &= tiles - 1) {
                add_tile_to_window(buffer, rectangle, for_good, column + (int)lowest_bit(tiles),
                                   row, &window);
            }
        }
    }
    return window;
}

WIDE WideMask ranges_miss(const uint32_t *firsts, const uint32_t *lasts, int first, int last) {
    return mask_or(wide_less(wide_from_ints(ints_load(lasts)), wide_splat((float)first)),
                   wide_less(wide_splat((float)last), wide_from_ints(ints_load(firsts))));
}

WIDE uint32_t lanes_outside_window(const ScreenRects *all, int first, const ScreenRect *window) {
    return mask_bits(
        mask_or(ranges_miss(all->left + first, all->right + first, window->left, window->right),
                ranges_miss(all->top + first, all->bottom + first, window->top, window->bottom)));
}

static WIDE_TARGET uint32_t meet_window(const ScreenRects *all, uint32_t rows,
                                        const ScreenRect *window) {
    uint32_t missed = 0;
    for (int i = 0; i < MAX_BOXES && rows >> i; i += LANES) {
        missed |= rows >> i & low_bits(LANES) ? lanes_outside_window(all, i, window) << i : 0;
    }
    return rows & ~missed;
}
