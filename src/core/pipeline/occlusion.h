// What occlusion offers to the other stages, and to a view.
#pragma once

#include "core/pipeline/stage.h"

// Whether each of the frustums with a bit in `among` has it hidden.
bool cull_occlusion_hides(const Occlusion *occlusion, unsigned among, const PlacedShape *shape);

void cull_occlusion_free(Occlusion *occlusion);

static inline void occlusion_reset(Occlusion *occlusion) {
    occlusion->buffers.count = occlusion->drawn.count = occlusion->occluded = occlusion->triangles =
        0;
}
