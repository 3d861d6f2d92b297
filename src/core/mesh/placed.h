// Rays in world space against a mesh under a transform. Sides are those of the mesh's own space, so
// a mirror keeps them.
#pragma once

#include "core/mesh/raycast.h"

// As cull_mesh_raycast. A mesh that is flattened to a plane can still be hit.
bool cull_placed_mesh_raycast(const Mesh *mesh, const Mat4 *transform, const MeshRay *ray,
                              MeshHit *hit);
