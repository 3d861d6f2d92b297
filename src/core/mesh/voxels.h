// An occluder for a block of voxels: the outside of the solid ones, with flat faces merged.
#pragma once

#include "core/mesh/mesh.h"

enum { MAX_VOXELS = 1 << 24, MAX_EXPOSED_FACES = MAX_TRIANGLES / 2 };

// Unit cubes from the origin, a byte each, along X first, then Y, then Z.
typedef struct {
    uint8_t *bytes;
    uint32_t size[3];
} Voxels;

// Takes any byte but 0 as solid, and rewrites each to say which of its faces are exposed. Returns
// how many are in all.
uint32_t cull_voxels_expose(const Voxels *voxels);

// Uses up the bytes, which have been exposed, with no more than MAX_EXPOSED_FACES.
Mesh *cull_mesh_from_voxels(const Memory *memory, const Voxels *voxels);
