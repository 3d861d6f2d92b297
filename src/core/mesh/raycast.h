// Rays against a mesh. They are watertight: none slips between triangles that share an edge or a
// corner. A ray in a triangle's own plane may miss that triangle.
#pragma once

#include "core/mesh/mesh.h"

// The points origin + direction * t for t from `from` to `to`, in the mesh's own space.
typedef struct {
    Vec3 origin;
    Vec3 direction; // of any length; zero hits nothing
    double from, to;
    Side sides; // those that can be hit
} MeshRay;

typedef struct {
    double t;
    uint32_t triangle; // its number
} MeshHit;

// The nearest hit. `hit` is written only if there is one.
bool cull_mesh_raycast(const Mesh *mesh, const MeshRay *ray, MeshHit *hit);

// The same for a line of sight, from either side. Triangles reach `slack` past their edges, and
// those whose plane is within that of an end are passed by.
bool cull_mesh_intercept(const Mesh *mesh, const MeshRay *ray, double slack, MeshHit *hit);
