// What occluders hide from one pass of a light. It lasts from one cull to the next, so that only
// what has changed round a still light is drawn or tested again.
#pragma once

#include "core/occlusion/occlusion.h"
#include "core/pipeline/query.h"

enum { DEFAULT_LIGHT_RESOLUTION = 128 };

typedef struct {
    Occlusion occlusion; // with one buffer; none if the rest is not valid
    Camera camera;
    int resolution;
    uint32_t max_triangles;
    bool is_limited;   // by a view's max_distance
    uint64_t drawings; // how often it has been drawn

    IdList tested;      // the casters, and then the occluders from `add_occluder` in its frustum
    ARRAY(bool) is_lit; // beside them
    uint64_t epoch;     // that had just ended, when they were tested

    IdList unlisted; // those from `add_occluder` that are lit, which the host draws too
} PassOcclusion;

static inline void pass_occlusion_free(PassOcclusion *pass) {
    Memory *memory = pass->occlusion.memory;
    cull_occlusion_free(&pass->occlusion);
    ARRAY_FREE(memory, &pass->tested);
    ARRAY_FREE(memory, &pass->is_lit);
    ARRAY_FREE(memory, &pass->unlisted);
}
