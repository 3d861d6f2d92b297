// A mesh's bounding volume hierarchy.
#pragma once

#include "core/mesh/mesh.h"

// Makes the parts and nodes, and puts the triangles in their order. No path has over MAX_MESH_DEPTH
// nodes. With its source's `are_rectangles`, each pair stays together.
bool cull_mesh_build_hierarchy(Mesh *mesh, bool are_rectangles);
