// A FloatBox in two registers, for moves.
#pragma once

#include "core/base/float3.h"
#include "core/spatial/block.h"

typedef struct {
    Float3 min, max;
} BoxLanes;

FORCE_INLINE BoxLanes box_lanes(const FloatBox *box) {
    return (BoxLanes){float3_load(box->side), float3_last_three(float3_load(box->side + 2))};
}

FORCE_INLINE FloatBox lanes_box(BoxLanes lanes) {
    FloatBox box;
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = float3_at(lanes.min, axis);
        box.max[axis] = float3_at(lanes.max, axis);
    }
    return box;
}

// A sum of two float32 is what their sum in double precision rounds to.
FORCE_INLINE BoxLanes lanes_moved(BoxLanes box, Float3 by) {
    return (BoxLanes){float3_add(box.min, by), float3_add(box.max, by)};
}

// Gives what float_box_padded would, or else false: for a box that is vast or far away.
FORCE_INLINE bool lanes_pad(BoxLanes *box) {
    BoxLanes sizes = {float3_abs(box->min), float3_abs(box->max)};
    box->min = float3_add(box->min, float3_scale(sizes.min, -(float)PADDING));
    box->max = float3_add(box->max, float3_scale(sizes.max, (float)PADDING));
    return mask3_all(float3_at_most(float3_add(sizes.min, sizes.max),
                                    float3_splat((float)(MAX_COORDINATE / 2))));
}

FORCE_INLINE Mask3 axes_held(BoxLanes outer, BoxLanes inner) {
    return mask3_and(float3_at_most(outer.min, inner.min), float3_at_most(inner.max, outer.max));
}

FORCE_INLINE bool lanes_hold(BoxLanes outer, BoxLanes inner) {
    return mask3_all(axes_held(outer, inner));
}

FORCE_INLINE bool lanes_hold_four(BoxLanes outer, const BoxLanes inner[4]) {
    return mask3_all(mask3_and(mask3_and(axes_held(outer, inner[0]), axes_held(outer, inner[1])),
                               mask3_and(axes_held(outer, inner[2]), axes_held(outer, inner[3]))));
}

FORCE_INLINE void block_set_lanes(Block block, uint32_t row, BoxLanes box) {
    for (int axis = 0; axis < 3; axis++) {
        block_side(&block, axis)[row] = float3_at(box.min, axis);
        block_side(&block, MAX_SIDES + axis)[row] = float3_at(box.max, axis);
    }
}

FORCE_INLINE void block_set_four(Block block, uint32_t row, const BoxLanes boxes[4]) {
    float3_store_columns(block_side(&block, 0) + row, block.capacity, boxes[0].min, boxes[1].min,
                         boxes[2].min, boxes[3].min);
    float3_store_columns(block_side(&block, MAX_SIDES) + row, block.capacity, boxes[0].max,
                         boxes[1].max, boxes[2].max, boxes[3].max);
}
