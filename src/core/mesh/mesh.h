// Triangles, for occluders and rays. A mesh never changes once it is made, and is shared by count.
#pragma once

#include "core/base/array.h"
#include "core/geometry/aabb.h"
#include "core/mesh/clusters.h"

#include <cglm/types.h>

enum { MAX_TRIANGLES = 1 << 24, MAX_VERTICES = 3 * MAX_TRIANGLES };

// A triangle's front is where (b - a) x (c - a) points.
typedef enum { SIDE_FRONT = 1, SIDE_BACK = 2, SIDE_BOTH = SIDE_FRONT | SIDE_BACK } Side;

typedef struct {
    uint32_t corners[3]; // indices of vertices
    uint32_t number;     // its place among those given, from 0
} Triangle;

enum { NODE_WIDTH = 4, MAX_MESH_DEPTH = 48 };

typedef struct {
    uint32_t first; // a node, or a leaf's first triangle
    uint32_t count; // a leaf's triangles; 0 for a node
} MeshChild;

// An unused child has an inverted box, and is a leaf of any one triangle.
typedef struct {
    float sides[2][3][NODE_WIDTH]; // min then max, of each axis, of each child
    MeshChild children[NODE_WIDTH];
} MeshNode;

typedef struct Mesh {
    Memory memory; // its own, since it outlives whatever made it
    size_t references;
    Side side;                 // from which it hides things
    Aabb bounds;               // holds each triangle given, both before and after rounding
    uint32_t given_count;      // of triangles
    ARRAY(vec3) vertices;      // no two equal, in the order of their first use
    ARRAY(Triangle) triangles; // those with area; each node's are consecutive
    ARRAY(MeshNode) nodes;     // the root first; none without triangles
    Clusters clusters;
} Mesh;

// Within the limits above, with points within MAX_COORDINATE and every index below `point_count`.
typedef struct {
    const Vec3 *points;
    const uint32_t *indices; // three for each triangle; NULL to take the points in order
    uint32_t point_count, triangle_count;
    Side side;
} MeshSource;

// A mesh with one reference, from the allocator of `memory`. It takes n log n time for any input.
Mesh *cull_mesh_new(const Memory *memory, const MeshSource *source);

// Both ignore NULL. The first returns its argument.
Mesh *cull_mesh_retain(Mesh *mesh);
void cull_mesh_release(Mesh *mesh);

static inline Vec3 mesh_corner(const Mesh *mesh, const Triangle *triangle, int corner) {
    return vec3_from_floats(mesh->vertices.at[triangle->corners[corner]]);
}
