// Testing a rectangle: by whole tiles first, LANES at a time, and then by the subtiles of those
// that do not settle it. Include a wide_*.h first.
#pragma once

#include "core/occlusion/kernel_tiles.h"

typedef enum { BY_REFERENCE, BY_PIXEL, BY_SLABS } Precision;

typedef struct {
    Wide nearest, farthest;
} Interval;

WIDE Wide bound_at(const float bound[3], Wide x, Wide y) {
    return wide_add(wide_scale(x, bound[0]), wide_plus(wide_scale(y, bound[1]), bound[2]));
}

// Where the rays of subtiles may be in the box.
WIDE Interval interval_at(const Slabs *slabs, Wide x, Wide y, float nearest) {
    Interval interval = {wide_splat(nearest), wide_splat(UNCOVERED)};
    for (int i = 0; i < 3; i++) {
        interval.nearest = wide_min(interval.nearest, bound_at(slabs->entries[i], x, y));
    }
    for (int i = 0; i < 5; i++) {
        interval.farthest = wide_max(interval.farthest, bound_at(slabs->exits[i], x, y));
    }
    return interval;
}

// The same for whole tiles.
WIDE Slabs slabs_of_tiles(const Slabs *slabs) {
    Slabs wider = *slabs;
    for (int i = 0; i < 3; i++) {
        float *entry = wider.entries[i];
        entry[2] += (entry[0] + fabsf(entry[0])) * (LAST_SUBTILE_X / 2.0f) +
                    (entry[1] + fabsf(entry[1])) * (LAST_SUBTILE_Y / 2.0f);
    }
    for (int i = 0; i < 5; i++) {
        float *exit = wider.exits[i];
        exit[2] += (exit[0] - fabsf(exit[0])) * (LAST_SUBTILE_X / 2.0f) +
                   (exit[1] - fabsf(exit[1])) * (LAST_SUBTILE_Y / 2.0f);
    }
    return wider;
}

WIDE void cover_rectangle(const ScreenRect *rectangle, int column, int row,
                          uint32_t rows[TILE_HEIGHT]) {
    Wide above = wide_splat((float)(rectangle->top - 1 - row * TILE_HEIGHT));
    Wide below = wide_splat((float)(rectangle->bottom + 1 - row * TILE_HEIGHT));
    WideInts pixels =
        pixels_between(ints_splat((uint32_t)rectangle->left),
                       ints_splat((uint32_t)rectangle->right + 1), (uint32_t)column * TILE_WIDTH);
    for (size_t i = 0; i < TILE_HEIGHT; i += LANES) {
        Wide y = wide_load(COUNTING + i);
        ints_store(rows + i, ints_select(mask_and(wide_less(above, y), wide_less(y, below)), pixels,
                                         ints_splat(0)));
    }
}

// Whether some pixel of the rectangle shows in a tile. `is_met` is set if the slabs reach one.
WIDE bool shows_in_tile(const DepthBuffer *buffer, const ScreenRect *rectangle, const Slabs *slabs,
                        Precision precision, int column, int row, bool *is_met) {
    const Tile *tile = &buffer->tiles.at[row * buffer->columns + column];
    uint32_t rows[TILE_HEIGHT], hidden = (uint32_t)low_bits(LANES);
    cover_rectangle(rectangle, column, row, rows);
    for (int i = 0; i < SUBTILES; i += LANES) {
        WideInts pixels = ints_transposed(rows, i);
        Wide nearest = wide_splat(rectangle->nearest), cover = wide_load(tile->reference + i);
        WideMask is_missed = ints_zero(pixels);
        if (precision != BY_REFERENCE) {
            WideMask is_masked = ints_zero(ints_without(pixels, ints_load(tile->mask + i)));
            cover = wide_select(is_masked, wide_load(tile->working + i), cover);
        }
        if (precision == BY_SLABS) {
            Wide x = wide_plus(wide_load(SUBTILE_X + i), (float)(column * TILE_WIDTH));
            Wide y = wide_plus(wide_load(SUBTILE_Y + i), (float)(row * TILE_HEIGHT));
            Interval interval = interval_at(slabs, x, y, rectangle->nearest);
            nearest = interval.nearest;
            is_missed = mask_or(is_missed, wide_less(nearest, interval.farthest));
            *is_met |= mask_bits(is_missed) != low_bits(LANES);
        }
        hidden &= mask_bits(mask_or(is_missed, wide_less(nearest, cover)));
    }
    return hidden != low_bits(LANES);
}

WIDE bool hides(const DepthBuffer *buffer, const ScreenRect *rectangle, const Slabs *slabs,
                Precision precision) {
    bool is_met = precision != BY_SLABS;
    Slabs wider = precision == BY_SLABS ? slabs_of_tiles(slabs) : (Slabs){0};
    int first = rectangle->left / TILE_WIDTH, last = rectangle->right / TILE_WIDTH;
    for (int column = first; column <= last; column += LANES) {
        uint32_t lanes = lanes_up_to((uint32_t)(last - column));
        for (int row = rectangle->top / TILE_HEIGHT; row <= rectangle->bottom / TILE_HEIGHT;
             row++) {
            Wide nearest = wide_splat(rectangle->nearest);
            uint32_t tiles = lanes;
            if (precision == BY_SLABS) {
                Interval interval =
                    interval_at(&wider, tiles_x(column), wide_splat((float)(row * TILE_HEIGHT)),
                                rectangle->nearest);
                nearest = interval.nearest;
                tiles &= ~mask_bits(wide_less(nearest, interval.farthest));
            }
            const float *farthest = buffer->farthest.at + (size_t)row * (size_t)buffer->columns;
            uint32_t hidden = tiles & mask_bits(wide_less(nearest, wide_load(farthest + column)));
            is_met |= hidden != 0;
            for (tiles &= ~hidden; tiles; tiles &= tiles - 1) {
                if (shows_in_tile(buffer, rectangle, slabs, precision,
                                  column + (int)lowest_bit(tiles), row, &is_met)) {
                    return false;
                }
            }
        }
    }
    return is_met;
}

static WIDE_TARGET bool hides_for_good(const DepthBuffer *buffer, const ScreenRect *rectangle) {
    return hides(buffer, rectangle, NULL, BY_REFERENCE);
}

static WIDE_TARGET bool hides_rectangle(const DepthBuffer *buffer, const ScreenRect *rectangle) {
    return hides(buffer, rectangle, NULL, BY_PIXEL);
}

static WIDE_TARGET bool hides_slabs(const DepthBuffer *buffer, const ScreenRect *rectangle,
                                    const Slabs *slabs) {
    return hides(buffer, rectangle, slabs, BY_SLABS);
}
