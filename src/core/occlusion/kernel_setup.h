// Setting up quads to be drawn, one in each lane. Include a wide_*.h first.
//
// What is drawn is inside all four edges, and no nearer than any corner allows. That is within the
// quad's two triangles and behind them, even if it is warped.
#pragma once

#include "core/occlusion/kernel_fill.h"

// An edge that rises by less than this many pixels is taken to rise by this much.
#define LEAST_RISE 0x1p-20f
// Twice the area, in pixels, of a quad too thin to matter: its neighbours grow over it.
#define LEAST_AREA 0x1p-20f
// The share of its depth by which an occluder is moved back, so that it hides nothing that lies in
// its own surface.
#define DEPTH_BIAS 0x1p-16f

typedef struct {
    Wide x[QUAD_CORNERS], y[QUAD_CORNERS], nearness[QUAD_CORNERS];
} Corners;

WIDE Wide least_of(const Wide values[QUAD_CORNERS]) {
    return wide_min(wide_min(values[0], values[1]), wide_min(values[2], values[3]));
}

WIDE Wide greatest_of(const Wide values[QUAD_CORNERS]) {
    return wide_max(wide_max(values[0], values[1]), wide_max(values[2], values[3]));
}

// Of the diagonals.
WIDE Wide cross_of(const Wide a[QUAD_CORNERS], const Wide b[QUAD_CORNERS]) {
    return wide_sub(wide_mul(wide_sub(a[2], a[0]), wide_sub(b[3], b[1])),
                    wide_mul(wide_sub(a[3], a[1]), wide_sub(b[2], b[0])));
}

// Finds the pixel centres between the coordinates, and returns whether there are any.
WIDE WideMask set_up_range(const Wide values[QUAD_CORNERS], float growth, int limit, float *first,
                           float *end) {
    Wide zero = wide_splat(0), most = wide_splat((float)limit);
    Wide low = wide_clamp(wide_plus(least_of(values), 1 - growth), zero, most);
    Wide high = wide_clamp(wide_plus(greatest_of(values), 1 + growth), zero, most);
    low = wide_from_ints(ints_from_wide(low));
    high = wide_from_ints(ints_from_wide(high));
    wide_store(first, low);
    wide_store(end, high);
    return wide_less(low, high);
}

WIDE void set_up_edges(const Corners *corners, Wide area, float growth, Setup *setup, int first) {
    Wide zero = wide_splat(0), one = wide_splat(1), minus_one = wide_splat(-1);
    Wide turn = wide_select(wide_less(area, zero), minus_one, one);
    for (int from = 0; from < QUAD_CORNERS; from++) {
        int to = (from + 1) % QUAD_CORNERS;
        Wide run = wide_mul(wide_sub(corners->x[to], corners->x[from]), turn);
        Wide rise = wide_mul(wide_sub(corners->y[to], corners->y[from]), turn);
        WideMask is_left = wide_less(rise, zero);
        Wide outward = wide_select(is_left, minus_one, one);
        rise = wide_mul(rise, outward);
        Wide slope = wide_div(wide_mul(run, outward), wide_max(rise, wide_splat(LEAST_RISE)));
        Wide grown = wide_scale(wide_mul(wide_plus(wide_abs(slope), 1), outward), growth);
        Wide x = wide_sub(corners->x[from], wide_mul(corners->y[from], slope));
        WideMask has_length = wide_less(zero, wide_max(rise, wide_abs(run)));
        x = wide_select(has_length, wide_add(x, wide_plus(grown, 1)), wide_splat(INFINITY));
        wide_store(setup->edge_slope[from] + first, slope);
        wide_store(setup->edge_left[from] + first, wide_select(is_left, x, wide_splat(-INFINITY)));
        wide_store(setup->edge_right[from] + first, wide_select(is_left, wide_splat(INFINITY), x));
    }
}

// The plane is moved back until it is behind every corner, so its slopes need not be exact.
WIDE void set_up_nearness(const Corners *corners, Wide area, const Projection *projection,
                          Setup *setup, int first) {
    const Wide *nearness = corners->nearness;
    Wide inverse = wide_div(wide_splat(1), area);
    Wide slope_x = wide_mul(cross_of(nearness, corners->y), inverse);
    Wide slope_y = wide_mul(cross_of(corners->x, nearness), inverse);
    Wide at_origin[QUAD_CORNERS];
    for (int i = 0; i < QUAD_CORNERS; i++) {
        at_origin[i] = wide_sub(
            nearness[i], wide_mul_add(corners->x[i], slope_x, wide_mul(corners->y[i], slope_y)));
    }
    Wide least = least_of(nearness);
    Wide bias = wide_scale(wide_plus(wide_abs(least), projection->perspective ? 0 : 1), DEPTH_BIAS);

    // From a subtile's first pixel to its middle, and on to its farthest corner.
    Wide middle = wide_add(wide_scale(slope_x, (SUBTILE_WIDTH - 1) / 2.0f),
                           wide_scale(slope_y, (SUBTILE_HEIGHT - 1) / 2.0f));
    Wide reach = wide_add(wide_scale(wide_abs(slope_x), SUBTILE_WIDTH / 2.0f + OUTLINE_PADDING),
                          wide_scale(wide_abs(slope_y), SUBTILE_HEIGHT / 2.0f + OUTLINE_PADDING));
    Wide greatest = greatest_of(nearness);
    Wide rounding = wide_scale(wide_abs(greatest), 0x1p-21f);
    wide_store(setup->slope_x + first, slope_x);
    wide_store(setup->slope_y + first, slope_y);
    wide_store(setup->nearness + first, wide_sub(wide_add(least_of(at_origin), middle),
                                                 wide_add(reach, wide_add(bias, rounding))));
    wide_store(setup->least + first, wide_sub(least, bias));
    wide_store(setup->greatest + first, greatest);
}

// Returns those of the `lanes` that show the side that hides, and may cover a pixel. `side` is as
// the picture has it, where the front runs anticlockwise.
WIDE uint32_t set_up(const DepthBuffer *buffer, const Corners *corners, Side side, uint32_t lanes,
                     Setup *setup, int first) {
    float growth = buffer->projection.growth;
    Wide area = cross_of(corners->x, corners->y);
    WideMask shows =
        mask_or(wide_less(area, wide_splat(side & SIDE_FRONT ? -LEAST_AREA : -INFINITY)),
                wide_less(wide_splat(side & SIDE_BACK ? LEAST_AREA : INFINITY), area));
    WideMask has_columns = set_up_range(corners->x, growth, buffer->columns * TILE_WIDTH,
                                        setup->left + first, setup->right + first);
    WideMask has_rows = set_up_range(corners->y, growth, buffer->rows * TILE_HEIGHT,
                                     setup->top + first, setup->bottom + first);
    lanes &= mask_bits(mask_and(shows, mask_and(has_columns, has_rows)));
    if (lanes) {
        setup->horizon = projection_horizon(&buffer->projection);
        area = wide_select(shows, area, wide_splat(1));
        set_up_edges(corners, area, growth, setup, first);
        set_up_nearness(corners, area, &buffer->projection, setup, first);
    }
    return lanes;
}
