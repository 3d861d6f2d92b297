// The pixels of the depth buffer.
//
// They hold a *nearness*, which is linear across a triangle's picture and grows toward the eye:
// 1 / depth under a perspective lens, and -depth under an orthographic one.
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>

enum { SUBTILE_WIDTH = 8, SUBTILE_HEIGHT = 4, TILE_WIDTH = 32, TILE_HEIGHT = 16, SUBTILES = 16 };

enum { SUBTILES_ACROSS = 4, TILE_FLOATS = 3 * SUBTILES };

// The nearness of a pixel that nothing covers.
#define UNCOVERED (-1e30f)

// Four rows of four subtiles. A subtile's pixels are a byte for each row, lowest bit on the left.
typedef struct {
    float reference[SUBTILES]; // the nearness of its pixels; it never falls
    float working[SUBTILES];   // no less than that, for those in the mask
    uint32_t mask[SUBTILES];
} Tile;

// The buffer's memory, by value, so that a kernel's stores cannot be thought to change it.
typedef struct {
    Tile *tiles;
    float *farthest;
    size_t columns, rows;
} Grid;

static inline float tile_nearness(const Tile *tile, unsigned x, unsigned y) {
    unsigned subtile = y / SUBTILE_HEIGHT * SUBTILES_ACROSS + x / SUBTILE_WIDTH;
    unsigned bit = y % SUBTILE_HEIGHT * SUBTILE_WIDTH + x % SUBTILE_WIDTH;
    return tile->mask[subtile] >> bit & 1 ? tile->working[subtile] : tile->reference[subtile];
}
