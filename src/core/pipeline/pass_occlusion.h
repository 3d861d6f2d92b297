// What occluders hide from one pass of a light. It lasts from one cull to the next, so that only
// what has changed round a still light is drawn or tested again.
#pragma once

#include "core/occlusion/occlusion.h"
#include "core/pipeline/query.h"

enum { DEFAULT_LIGHT_RESOLUTION = 256 };

typedef struct {
    Occlusion occlusion; // with one buffer, or none once that has been released
    IdList released;     // the occluders that were drawn into that one
    bool is_unread;      // it was released before `visible_lights` had read it

    // What it was drawn with. A resolution of 0 says that nothing here is valid.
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

static inline bool pass_has_buffer(const PassOcclusion *pass) {
    return pass->occlusion.buffers.count > 0;
}

// The buffer is most of its memory. The answers stay, and serve until another test is needed.
static inline void pass_release_buffer(PassOcclusion *pass) {
    if (pass_has_buffer(pass)) {
        const IdList drawn = pass->occlusion.drawn;
        pass->occlusion.drawn = pass->released;
        pass->released = drawn;
        cull_occlusion_free(&pass->occlusion);
    }
}

static inline void pass_occlusion_free(PassOcclusion *pass) {
    Memory *memory = pass->occlusion.memory;
    cull_occlusion_free(&pass->occlusion);
    ARRAY_FREE(memory, &pass->released);
    ARRAY_FREE(memory, &pass->tested);
    ARRAY_FREE(memory, &pass->is_lit);
    ARRAY_FREE(memory, &pass->unlisted);
}
