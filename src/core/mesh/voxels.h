// An occluder for a block of voxels: the outside of the solid ones, with flat faces merged.
#pragma once

#include "core/mesh/mesh.h"

enum { MAX_VOXELS = 1 << 24, MAX_EXPOSED_FACES = MAX_TRIANGLES / 2 };

// Unit cubes from the origin, along X first, then Y, then Z.
typedef struct {
    const uint8_t *solid; // a byte for each: any but 0
    uint8_t *faces;       // working room of the same size: a bit for each face that meets air
    uint32_t size[3];
} Voxels;

// Fills in the faces. False if there are more than MAX_EXPOSED_FACES.
bool cull_voxels_expose(const Voxels *voxels);

// Uses up the faces.
Mesh *cull_mesh_from_voxels(const Memory *memory, const Voxels *voxels);
