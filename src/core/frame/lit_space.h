// Whether any of the space that a lamp lights, as far as its occluders, may be seen by a view.
#pragma once

#include "core/frame/view.h"

enum { LIT_CELLS = 32 }; // across a pass

// How far a pass's light goes, in squares of its picture: one, then four, and so on.
typedef struct {
    uint64_t drawings; // of the pass, when these were read
    ARRAY(float) depths;

    // Boxes round all that it lights: one in the pass's own space, and one square to the walls.
    Aabb bounds, room_bounds;
    Pose room;
} LitDepths;

// The passes' occlusion must be up to date. False when out of memory.
bool cull_view_sees_lit_space(const View *view, const ShadowPlan *plan, const PassOcclusion *passes,
                              LitDepths *lit, bool *may_see);
