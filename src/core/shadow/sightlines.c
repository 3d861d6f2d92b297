// Every pass of every light draws every sightline, so cells of much the same depth share one.
#include "core/shadow/sightlines.h"

#include <cglm/util.h>
#include <float.h>

// Of the cells that one may hold, the most along a side, and the spread of their depths.
enum { MOST_CELLS = 5 };
#define MOST_SPREAD 0.4F

typedef struct {
    int first[2], end[2];
} CellBlock;

// NOLINTNEXTLINE(misc-no-recursion): the block halves each time
static Sightline *add_sightlines(const float *depths, CellBlock block, int frustum,
                                 Sightline *next) {
    const int size[2] = {block.end[0] - block.first[0], block.end[1] - block.first[1]};
    const int longer = size[1] > size[0];
    float nearest = INFINITY, farthest = -INFINITY;
    for (int y = block.first[1]; size[longer] <= MOST_CELLS && y < block.end[1]; y++) {
        for (int x = block.first[0]; x < block.end[0]; x++) {
            nearest = glm_min(nearest, depths[y * SIGHTLINE_COLUMNS + x]);
            farthest = glm_max(farthest, depths[y * SIGHTLINE_COLUMNS + x]);
        }
    }
    if (size[longer] > MOST_CELLS || farthest > nearest + fabsf(nearest) * MOST_SPREAD) {
        CellBlock rest = block;
        block.end[longer] = rest.first[longer] = block.first[longer] + size[longer] / 2;
        return add_sightlines(depths, rest, frustum, add_sightlines(depths, block, frustum, next));
    }
    const float half_cell[2] = {0.5F / SIGHTLINE_COLUMNS, 0.5F / SIGHTLINE_ROWS};
    *next = (Sightline){frustum, .farthest = farthest};
    for (int axis = 0; axis < 2; axis++) {
        next->center[axis] = (float)(block.first[axis] + block.end[axis]) * half_cell[axis];
        next->half_size[axis] = (float)size[axis] * half_cell[axis] + 4 * FLT_EPSILON;
    }
    next->center[1] = 1 - next->center[1];
    return next + 1;
}

size_t cull_find_sightlines(const float depths[MAX_SIGHTLINES], int frustum, Sightline *lines) {
    const CellBlock whole = {{0, 0}, {SIGHTLINE_COLUMNS, SIGHTLINE_ROWS}};
    return (size_t)(add_sightlines(depths, whole, frustum, lines) - lines);
}
