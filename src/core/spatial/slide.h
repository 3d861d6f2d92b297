// The quick way to move a box a little, as most in a game do.
//
// A box that is still within its leaf's extent stays in that leaf, even if its centre has left the
// cube. Only boxes that belong there ever widen an extent, so it cannot stray far.
#pragma once

#include "core/base/float4.h"
#include "core/spatial/tree.h"

// A box in two vectors that overlap: its first four sides and its last four.
typedef struct {
    Float4 first, last;
} BoxLanes;

// The way in which each lane's side faces.
#define FIRST_OUTWARD float4(-1, -1, -1, 1)
#define LAST_OUTWARD float4(-1, 1, 1, 1)

FORCE_INLINE BoxLanes box_lanes(const FloatBox *box) {
    return (BoxLanes){float4_load(box->side), float4_load(box->side + 2)};
}

// A sum of two float32 is what their sum in double precision rounds to, so these two agree.

FORCE_INLINE BoxLanes lanes_moved_by_floats(const FloatBox *box, const float by[3]) {
    BoxLanes lanes = box_lanes(box);
    return (BoxLanes){float4_add(lanes.first, float4(by[0], by[1], by[2], by[0])),
                      float4_add(lanes.last, float4(by[2], by[0], by[1], by[2]))};
}

FORCE_INLINE BoxLanes lanes_moved(const FloatBox *box, Vec3 by) {
    Vec3 min = vec3_add(vec3_from_floats(box->min), by);
    Vec3 max = vec3_add(vec3_from_floats(box->max), by);
    return (BoxLanes){float4((float)min.x, (float)min.y, (float)min.z, (float)max.x),
                      float4((float)min.z, (float)max.x, (float)max.y, (float)max.z)};
}

FORCE_INLINE bool lanes_in_range(BoxLanes box) {
    return mask4_all(float4_at_most(float4_add(float4_abs(box.first), float4_abs(box.last)),
                                    float4_splat((float)(MAX_COORDINATE / 2))));
}

FORCE_INLINE Float4 padded_lanes(Float4 sides, Float4 outward) {
    Float4 share = float4_mul(outward, float4_splat((float)PADDING));
    return float4_add(sides, float4_mul(float4_abs(sides), share));
}

// As float_box_padded gives it, for a box that is in range.
FORCE_INLINE BoxLanes lanes_padded(BoxLanes box) {
    return (BoxLanes){padded_lanes(box.first, FIRST_OUTWARD), padded_lanes(box.last, LAST_OUTWARD)};
}

FORCE_INLINE bool lanes_within(BoxLanes inner, BoxLanes outer) {
    Float4 first = float4_mul(float4_sub(inner.first, outer.first), FIRST_OUTWARD);
    Float4 last = float4_mul(float4_sub(inner.last, outer.last), LAST_OUTWARD);
    return mask4_all(
        mask4_and(float4_at_most(first, float4_splat(0)), float4_at_most(last, float4_splat(0))));
}

FORCE_INLINE void block_set_lanes(Block block, uint32_t row, BoxLanes box) {
    for (int axis = 0; axis < 3; axis++) {
        block_side(&block, axis)[row] = float4_at(box.first, axis);
        block_side(&block, MAX_SIDES + axis)[row] = float4_at(box.last, 1 + axis);
    }
}

// False, with nothing done, if the box needs cull_index_move. Residents always do: one of them may
// be of any size, and its extent would keep all the others.
FORCE_INLINE bool index_slide(Index *index, uint32_t slot, BoxLanes box) {
    Place place = index->places.at[slot];
    Leaf *leaf = &index->leaves.at[place.leaf];
    if (!USUALLY(lanes_within(box, box_lanes(&leaf->extent.bounds)) &&
                 leaf->link.lane != RESIDENTS && !is_worn(leaf))) {
        return false;
    }
    block_set_lanes(leaf->block, place.row, box);
    leaf->wear += SLIDE_WEAR;
    index->untidy = true;
    return true;
}

static inline void index_slide_or_move(Index *index, uint32_t slot, const FloatBox *box) {
    if (!index_slide(index, slot, box_lanes(box))) {
        cull_index_move(index, slot, box);
    }
}
