// Projecting boxes to rectangles, one in each lane. Include a wide_*.h first.
#pragma once

#include "core/occlusion/kernel_tiles.h"
#include "core/spatial/kernel_tests.h"

// What a box is grown by to cover rounding: a share of each side's distance from the eye, and part
// of a pixel. A node grows by more, so that its rectangle holds that of any box within it.
#define BOX_PADDING 0x1p-20f
#define NODE_PADDING 4

// The share of each axis in each clip coordinate, at the box's two sides.
typedef struct {
    Wide at[3][3][2];
} Terms;

WIDE void find_terms(const BoxProjection *projection, const float *sides, size_t stride,
                     float padding, Terms *terms) {
    for (size_t axis = 0; axis < 3; axis++) {
        for (size_t end = 0; end < 2; end++) {
            Wide side = wide_load(sides + (end * MAX_SIDES + axis) * stride);
            side = wide_plus(wide_plus(side, -projection->origin[axis]),
                             -projection->origin_rest[axis]);
            side = wide_add(side, wide_scale(wide_abs(side), end ? padding : -padding));
            for (int row = 0; row < 3; row++) {
                Wide term = wide_scale(side, projection->rows[row][axis]);
                terms->at[row][axis][end] = axis ? term : wide_plus(term, projection->rows[row][3]);
            }
        }
    }
}

WIDE Wide corner_coordinate(const Terms *terms, int row, int corner) {
    return wide_add(wide_add(terms->at[row][0][corner & 1], terms->at[row][1][corner >> 1 & 1]),
                    terms->at[row][2][corner >> 2]);
}

WIDE Wide least_coordinate(const Terms *terms, int row) {
    Wide least[3];
    for (int axis = 0; axis < 3; axis++) {
        least[axis] = wide_min(terms->at[row][axis][0], terms->at[row][axis][1]);
    }
    return wide_add(wide_add(least[0], least[1]), least[2]);
}

WIDE Wide greatest_coordinate(const Terms *terms, int row) {
    Wide greatest[3];
    for (int axis = 0; axis < 3; axis++) {
        greatest[axis] = wide_max(terms->at[row][axis][0], terms->at[row][axis][1]);
    }
    return wide_add(wide_add(greatest[0], greatest[1]), greatest[2]);
}

// The pixel centres within one pixel of a range, or else the nearest in the picture. Returns
// whether there are any.
WIDE WideMask store_range(Wide low, Wide high, float padding, int size, uint32_t *first,
                          uint32_t *last) {
    Wide zero = wide_splat(0), most = wide_splat((float)(size - 1));
    low = wide_plus(low, (float)(size - 1) / 2);
    high = wide_plus(high, (float)(size - 1) / 2);
    ints_store(first, ints_from_wide(wide_clamp(wide_plus(low, -padding), zero, most)));
    ints_store(last, ints_from_wide(wide_clamp(wide_plus(high, 1 + padding), zero, most)));
    return mask_and(wide_less(low, wide_splat((float)size)), wide_less(wide_splat(-1), high));
}

WIDE uint32_t project_lanes(const DepthBuffer *buffer, const BoxProjection *projection,
                            const Terms *terms, float padding, ScreenRects *rectangles, int first) {
    bool perspective = buffer->projection.perspective;
    Wide least_depth = wide_splat((float)LEAST_DEPTH), zero = wide_splat(0), one = wide_splat(1);
    Wide infinity = wide_splat(INFINITY), minus_infinity = wide_splat(-INFINITY);
    Wide low[2] = {infinity, infinity}, high[2] = {minus_infinity, minus_infinity};
    for (int corner = 0; corner < 8; corner++) {
        Wide scale = perspective
                         ? wide_div(one, wide_max(corner_coordinate(terms, 2, corner), least_depth))
                         : one;
        for (int axis = 0; axis < 2; axis++) {
            Wide coordinate = wide_mul(corner_coordinate(terms, axis, corner), scale);
            low[axis] = wide_min(low[axis], coordinate);
            high[axis] = wide_max(high[axis], coordinate);
        }
    }
    Wide depth = least_coordinate(terms, 2);
    Wide nearest = wide_scale(depth, -projection->scale[2]);
    if (perspective) {
        // A box that reaches the plane of the eye runs off the picture, on each side of its middle
        // where it has a corner.
        WideMask is_ahead = wide_less(least_depth, depth);
        nearest = wide_div(wide_splat(1 / projection->scale[2]), wide_max(depth, least_depth));
        nearest = wide_select(is_ahead, nearest, infinity);
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = wide_select(mask_or(is_ahead, wide_less(zero, low[axis])), low[axis],
                                    minus_infinity);
            high[axis] =
                wide_select(mask_or(is_ahead, wide_less(high[axis], zero)), high[axis], infinity);
        }
    }
    wide_store(rectangles->nearest + first, wide_max(nearest, wide_splat(UNCOVERED)));
    float x_scale = projection->scale[0] / (perspective ? projection->scale[2] : 1);
    float y_scale = projection->scale[1] / (perspective ? projection->scale[2] : 1);
    WideMask has_columns =
        store_range(wide_scale(low[0], x_scale), wide_scale(high[0], x_scale), padding,
                    buffer->width, rectangles->left + first, rectangles->right + first);
    WideMask has_rows =
        store_range(wide_scale(low[1], y_scale), wide_scale(high[1], y_scale), padding,
                    buffer->height, rectangles->top + first, rectangles->bottom + first);
    uint32_t behind = perspective ? mask_bits(wide_less(greatest_coordinate(terms, 2), zero)) : 0;
    return mask_bits(mask_and(has_columns, has_rows)) & ~behind;
}

static WIDE_TARGET uint32_t project_boxes(const DepthBuffer *buffer,
                                          const BoxProjection *projection, Boxes boxes,
                                          bool are_nodes, ScreenRects *rectangles) {
    float padding = are_nodes ? NODE_PADDING : 1;
    uint32_t in_view = 0;
    for (int first = 0; first < MAX_BOXES && boxes.rows >> first; first += LANES) {
        if (boxes.rows >> first & low_bits(LANES)) {
            Terms terms;
            find_terms(projection, boxes.sides + first, boxes.stride, padding * BOX_PADDING,
                       &terms);
            in_view |= project_lanes(buffer, projection, &terms, padding * OUTLINE_PADDING,
                                     rectangles, first)
                       << first;
        }
    }
    return in_view & boxes.rows;
}

static WIDE_TARGET uint32_t find_boxes(const Volume *volume, uint32_t tests, Boxes boxes) {
    uint32_t outside = 0;
    for (int first = 0; tests && first < MAX_BOXES && boxes.rows >> first; first += LANES) {
        Columns columns = {boxes.sides + first, boxes.stride};
        outside |= (uint32_t)rows_outside(volume, tests, columns, 1) << first;
    }
    return boxes.rows & ~outside;
}

static WIDE_TARGET uint32_t find_tests(const Volume *volume, uint32_t tests, const float *sides,
                                       size_t stride) {
    return test_box(volume, tests, (Columns){sides, stride});
}
