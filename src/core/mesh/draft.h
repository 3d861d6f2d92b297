// A mesh that a builder is putting together, quad by quad.
#pragma once

#include "core/mesh/mesh.h"

// Running out of memory is noted, and reported once, by draft_finish.
typedef struct {
    Memory memory;
    ARRAY(Vec3) points;
    IdList indices;
    bool are_rectangles; // as for a MeshSource
    bool has_failed;
} MeshDraft;

static inline MeshDraft draft_begin(const Memory *memory) {
    return (MeshDraft){.memory = {memory->allocator, memory->context, 0}};
}

static inline uint32_t draft_add_point(MeshDraft *draft, Vec3 point) {
    draft->has_failed = draft->has_failed || !ARRAY_PUSH(&draft->memory, &draft->points, point);
    return (uint32_t)draft->points.count - 1;
}

// Counter-clockwise from the front, and cut from a to c.
static inline void draft_add_quad(MeshDraft *draft, uint32_t a, uint32_t b, uint32_t c,
                                  uint32_t d) {
    const uint32_t corners[6] = {a, b, c, a, c, d};
    IdList *indices = &draft->indices;
    draft->has_failed =
        draft->has_failed || !ARRAY_RESERVE_BLANK(&draft->memory, indices, indices->count + 6);
    if (!draft->has_failed) {
        memcpy(indices->at + indices->count, corners, sizeof corners);
        indices->count += 6;
    }
}

// Frees the draft. NULL if memory ran out at any time.
static inline Mesh *draft_finish(MeshDraft *draft) {
    MeshSource source = {draft->points.at,
                         draft->indices.at,
                         (uint32_t)draft->points.count,
                         (uint32_t)(draft->indices.count / 3),
                         SIDE_FRONT,
                         draft->are_rectangles};
    Mesh *mesh = draft->has_failed ? NULL : cull_mesh_new(&draft->memory, &source);
    ARRAY_FREE(&draft->memory, &draft->points);
    ARRAY_FREE(&draft->memory, &draft->indices);
    return mesh;
}
