// Projecting boxes to rectangles, one in each lane. Include a wide_*.h first.
#pragma once

#include "core/occlusion/raster.h"
#include "core/spatial/kernel_tests.h"

// What a box is grown by to cover rounding, as a share of its distance from the origin.
#define BOX_PADDING 0x1p-20f

WIDE Wide times(Wide a, float factor) {
    return wide_mul(a, wide_splat(factor));
}

WIDE Wide plus(Wide a, float term) {
    return wide_add(a, wide_splat(term));
}

WIDE Wide magnitude_of(Wide a) {
    return wide_max(a, wide_sub(wide_splat(0), a));
}

// The share of each axis in each coordinate of view space, at the box's two sides.
typedef struct {
    Wide at[3][3][2];
} Terms;

WIDE void find_terms(const BoxProjection *projection, const float *sides, size_t stride,
                     Terms *terms) {
    for (size_t axis = 0; axis < 3; axis++) {
        for (size_t end = 0; end < 2; end++) {
            Wide side = wide_load(sides + (end * MAX_SIDES + axis) * stride);
            side = plus(plus(side, -projection->origin[axis]), -projection->origin_rest[axis]);
            side = wide_add(side, times(magnitude_of(side), end ? BOX_PADDING : -BOX_PADDING));
            for (int row = 0; row < 3; row++) {
                Wide term = times(side, projection->rows[row][axis]);
                terms->at[row][axis][end] = axis ? term : plus(term, projection->rows[row][3]);
            }
        }
    }
}

WIDE Wide corner_coordinate(const Terms *terms, int row, int corner) {
    return wide_add(wide_add(terms->at[row][0][corner & 1], terms->at[row][1][corner >> 1 & 1]),
                    terms->at[row][2][corner >> 2]);
}

typedef struct {
    Wide low, high;
} WideSpan;

WIDE WideSpan span_of_row(const Terms *terms, int row, float slack) {
    WideSpan span = {wide_splat(-slack), wide_splat(slack)};
    for (int axis = 0; axis < 3; axis++) {
        const Wide *ends = terms->at[row][axis];
        span.low = wide_add(span.low, wide_min(ends[0], ends[1]));
        span.high = wide_add(span.high, wide_max(ends[0], ends[1]));
    }
    return span;
}

// Turns the boxes' spans in view space into those in the picture, and returns their nearness.
WIDE Wide divide_by_depth(const Terms *terms, float slack, WideSpan spans[3]) {
    const Wide least_depth = wide_splat((float)LEAST_DEPTH), zero = wide_splat(0),
               one = wide_splat(1);
    const Wide infinity = wide_splat(INFINITY), minus_infinity = wide_splat(-INFINITY);
    Wide low[2] = {infinity, infinity}, high[2] = {minus_infinity, minus_infinity};
    for (int corner = 0; corner < 8; corner++) {
        Wide scale = wide_div(one, wide_max(corner_coordinate(terms, 2, corner), least_depth));
        for (int axis = 0; axis < 2; axis++) {
            Wide coordinate = wide_mul(corner_coordinate(terms, axis, corner), scale);
            low[axis] = wide_min(low[axis], coordinate);
            high[axis] = wide_max(high[axis], coordinate);
        }
    }
    WideMask is_ahead = wide_less(least_depth, spans[2].low);
    Wide nearest = wide_div(one, wide_max(spans[2].low, least_depth));
    Wide spread = plus(times(nearest, slack), BOX_PADDING);
    for (int axis = 0; axis < 2; axis++) {
        WideSpan *span = &spans[axis];
        Wide size =
            wide_min(wide_max(high[axis], wide_sub(zero, low[axis])), wide_splat((float)FAR_AWAY));
        Wide growth = wide_min(wide_add(wide_mul(spread, size), times(nearest, slack)),
                               wide_splat((float)FAR_AWAY));
        // A box that reaches the plane of the eye runs off the picture, on each side of the axis
        // where it has a corner.
        Wide least = wide_div(span->low, wide_max(spans[2].high, least_depth));
        Wide most = wide_div(span->high, wide_max(spans[2].high, least_depth));
        least = wide_select(wide_less(zero, least), times(least, 1 - BOX_PADDING), minus_infinity);
        most = wide_select(wide_less(most, zero), times(most, 1 - BOX_PADDING), infinity);
        span->low = wide_select(is_ahead, wide_sub(low[axis], growth), least);
        span->high = wide_select(is_ahead, wide_add(high[axis], growth), most);
    }
    return wide_select(is_ahead, nearest, infinity);
}

WIDE void store_centers(bool perspective, const WideSpan spans[3], ScreenRects *rectangles,
                        int first) {
    const Wide depth = times(wide_add(spans[2].low, spans[2].high), 0.5f),
               least = wide_splat((float)LEAST_DEPTH);
    Wide scale = wide_splat(0.5f), nearness = wide_sub(wide_splat(0), depth);
    if (perspective) {
        nearness = wide_div(wide_splat(1), wide_max(depth, least));
        scale = times(nearness, 0.5f);
        nearness = wide_select(wide_less(least, depth), nearness, wide_splat(-INFINITY));
    }
    wide_store(rectangles->center_x + first,
               wide_mul(wide_add(spans[0].low, spans[0].high), scale));
    wide_store(rectangles->center_y + first,
               wide_mul(wide_add(spans[1].low, spans[1].high), scale));
    wide_store(rectangles->center_nearness + first, nearness);
}

WIDE uint32_t project_lanes(const BoxProjection *projection, const ScreenRect *window,
                            const Terms *terms, ScreenRects *rectangles, int first) {
    WideSpan spans[3];
    for (int row = 0; row < 3; row++) {
        spans[row] = span_of_row(terms, row, projection->slack);
    }
    store_centers(projection->perspective, spans, rectangles, first);
    WideMask misses = mask_none();
    Wide nearest = wide_sub(wide_splat(0), spans[2].low);
    if (projection->perspective) {
        misses = wide_less(spans[2].high, wide_splat(0));
        nearest = divide_by_depth(terms, projection->slack, spans);
    }
    Wide left = wide_max(spans[0].low, wide_splat(window->left));
    Wide right = wide_min(spans[0].high, wide_splat(window->right));
    Wide top = wide_max(spans[1].low, wide_splat(window->top));
    Wide bottom = wide_min(spans[1].high, wide_splat(window->bottom));
    wide_store(rectangles->left + first, left);
    wide_store(rectangles->right + first, right);
    wide_store(rectangles->top + first, top);
    wide_store(rectangles->bottom + first, bottom);
    wide_store(rectangles->nearest + first, nearest);
    return ~mask_bits(mask_or(misses, mask_or(wide_less(right, left), wide_less(bottom, top)))) &
           (uint32_t)low_bits(LANES);
}

static WIDE_TARGET uint32_t project_boxes(const BoxProjection *projection, const ScreenRect *window,
                                          Boxes boxes, ScreenRects *rectangles) {
    uint32_t in_view = 0;
    for (int first = 0; first < MAX_BOXES && boxes.rows >> first; first += LANES) {
        Terms terms;
        find_terms(projection, boxes.sides + first, boxes.stride, &terms);
        in_view |= project_lanes(projection, window, &terms, rectangles, first) << first;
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
