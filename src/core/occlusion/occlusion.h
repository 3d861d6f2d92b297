// What the occluders of a set hide from a viewpoint, be that a camera or a light.
#pragma once

#include "core/occlusion/draw_queue.h"

typedef struct {
    Memory *memory;
    ARRAY(DepthBuffer) buffers; // one for each frustum, or none
    IdList drawn;               // the occluders' slots, each once, in the order of drawing
    size_t triangles;
} Occlusion;

static inline void occlusion_reset(Occlusion *occlusion) {
    occlusion->buffers.count = occlusion->drawn.count = occlusion->triangles = 0;
}

// Adds a buffer `resolution` high for one more frustum, and draws into it. False when out of
// memory.
bool cull_occlusion_draw(Occlusion *occlusion, DrawQueue *queue, Memory *queue_memory,
                         const DrawOrder *order, const Frustum *frustum, int resolution);

// Whether each of the frustums with a bit in `among` has it hidden. `mesh` may be NULL.
bool cull_occlusion_hides(const Occlusion *occlusion, unsigned among, const PlacedShape *shape,
                          const Mesh *mesh);

void cull_occlusion_free(Occlusion *occlusion);
