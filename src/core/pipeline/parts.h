// Culls the parts of one item's mesh, by frustums and by what has been drawn for them.
#pragma once

#include "core/occlusion/occlusion.h"
#include "core/pipeline/context.h"
#include "core/store/object.h"

typedef struct {
    Frustums frustums;
    const Occlusion *occlusion; // with a buffer for each frustum or for none; may be NULL
    bool is_shadow_pass;
    uint32_t max_draws; // 0 for no limit
} PartsRequest;

// Leaves ranges of the mesh's `indices` in the context's draws. The object has a mesh, and the
// scene is up to date. False when out of memory.
bool cull_mesh_parts(const Scene *scene, uint32_t slot, const PartsRequest *request,
                     Context *context);
