// Stable cascades for a directional light (Valient, "Stable Rendering of Cascaded Shadow Maps"),
// with the practical splits of Zhang and others, "Parallel-Split Shadow Maps".
#pragma once

#include "core/shadow/light.h"

// A visible point reads texels whose centres are a little to one side of it, and a filter more.
enum { FILTER_TEXELS = 3 };

// A part of the camera's view, as depths along its axis.
typedef struct {
    double near_depth, far_depth;
    double padded_near; // near_depth, less the overlap with the slice before
    double padded_far;  // as for a frustum
} Slice;

// The camera's near depth and the light's last split must be finite, and in that order.
Slice cull_cascade_slice(const Light *light, const Frustum *camera, int cascade);

// The square round the slice, open toward the light. It stands in the middle of the slice and not
// far back, which in float32 would cost whole texels. It keeps the `previous` half width if that
// still fits, so noise in a camera's matrix does not resize it.
Camera cull_cascade_fit(const Light *light, const Frustum *camera, Slice slice, double previous);

// Gives a fitted cascade a finite depth range that covers its slice and `casters`, which are
// depths from its position.
void cull_cascade_close(Camera *cascade, Span casters);

// The cameras of one cull of one light.
typedef struct {
    Light light;
    int count;
    Camera cameras[MAX_PASSES];
    Slice slices[MAX_PASSES]; // of cascades
} ShadowPlan;

// The same for a light with a reach, whose casters do not matter.
static inline void cascade_close_at_reach(Camera *cascade, const Light *light) {
    cascade->lens.near_depth = -(cascade->lens.right + light->reach);
}
