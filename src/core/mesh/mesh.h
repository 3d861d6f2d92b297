// Triangles, for drawing in parts, for occluders and for rays. A mesh never changes once it is
// made, and is shared by count.
//
// Its triangles are cut into parts: runs of 1 to PART_TRIANGLES neighbours. Parts are numbered in
// the order of their triangles, and every triangle is in one. One tree holds them, in the same
// order, so whatever is below a node is one range of parts and one range of triangles.
#pragma once

#include "core/base/array.h"
#include "core/base/compiler.h"
#include "core/mesh/faces.h"
#include "core/spatial/float_box.h"

#include <cglm/types.h>

enum { MAX_TRIANGLES = 1 << 24, MAX_VERTICES = 3 * MAX_TRIANGLES };

// A triangle's front is where (b - a) x (c - a) points.
typedef enum { SIDE_FRONT = 1, SIDE_BACK = 2, SIDE_BOTH = SIDE_FRONT | SIDE_BACK } Side;

typedef struct {
    uint32_t corners[3]; // indices of vertices
    uint32_t number;     // its place among those given, from 0
} Triangle;

enum { PART_TRIANGLES = 32, NODE_WIDTH = 8, MAX_MESH_DEPTH = 48 };

// Child i holds the parts from first_parts[i] up to first_parts[i + 1]. With one it is that part,
// and with more it is a node. Boxes are exactly those of the vertices, with no padding. The
// children from `child_count` on have no parts, and FLOAT_BOX_EMPTY.
typedef struct {
    float sides[SIDES][NODE_WIDTH];
    uint32_t first_parts[NODE_WIDTH + 1];
    uint32_t child_count;
    uint32_t first_node;              // the children that are nodes are consecutive
    uint8_t node_offsets[NODE_WIDTH]; // from that one
    uint8_t unused[12];               // fills the last cache line
} MeshNode;

// A part's triangles with area come first, and are cut again into leaves, for rays. A triangle
// without area hides nothing and stops no ray, but a vertex shader may open it out.
typedef struct {
    uint32_t first;                      // triangle
    uint8_t count;                       // of triangles
    uint8_t leaf_starts[NODE_WIDTH + 1]; // from `first`; the last is where those with area end
    vec3 origin, step;                   // of the grid on which the leaves' boxes lie
    uint8_t sides[SIDES][NODE_WIDTH];
} MeshPart;

typedef struct Mesh {
    Memory memory; // its own, since it outlives whatever made it
    size_t references;
    bool is_counted;           // scratch for cull_scene_held_bytes
    Side side;                 // from which it hides things
    Aabb bounds;               // holds each triangle given, both before and after rounding
    ARRAY(vec3) vertices;      // in the order of their first use
    ARRAY(Triangle) triangles; // all that were given, part by part
    IdList indices;            // for each of their corners, the point of the source that it was
    ARRAY(MeshPart) parts;
    ARRAY(MeshNode) nodes; // the root first, even for one part; none without triangles
    Faces faces;
} Mesh;

// Within the limits above, with points within MAX_COORDINATE and every index below `point_count`.
typedef struct {
    const Vec3 *points;
    const uint32_t *indices; // three for each triangle; NULL to take the points in order
    uint32_t point_count, triangle_count;
    Side side;
    // The triangles come in pairs, (a, b, c) and (a, c, d), that are rectangles along the axes and
    // as large as they can be. Nothing is then welded or merged, which is much quicker.
    bool are_rectangles;
} MeshSource;

// A mesh with one reference, from the allocator of `memory`. It takes n log n time for any input.
Mesh *cull_mesh_new(const Memory *memory, const MeshSource *source);

// Both ignore NULL. The first returns its argument.
Mesh *cull_mesh_retain(Mesh *mesh);
void cull_mesh_release(Mesh *mesh);

static inline Vec3 mesh_corner(const Mesh *mesh, const Triangle *triangle, int corner) {
    return vec3_from_floats(mesh->vertices.at[triangle->corners[corner]]);
}

// Toward its front, and twice its area long.
static inline Vec3 mesh_triangle_turn(const Mesh *mesh, const Triangle *triangle) {
    const Vec3 first = mesh_corner(mesh, triangle, 0);
    return vec3_cross(vec3_sub(mesh_corner(mesh, triangle, 1), first),
                      vec3_sub(mesh_corner(mesh, triangle, 2), first));
}

static inline void mesh_include_triangle(const Mesh *mesh, const Triangle *triangle, vec3 min,
                                         vec3 max) {
    for (int corner = 0; corner < 3; corner++) {
        float *vertex = mesh->vertices.at[triangle->corners[corner]];
        glm_vec3_minv(min, vertex, min);
        glm_vec3_maxv(max, vertex, max);
    }
}

// All that drawing a small mesh reads, and the start of it for a large one.
static inline void mesh_prefetch_faces(const Mesh *mesh) {
    enum { MOST_BYTES = 4 * CACHE_LINE };
    PREFETCH(mesh->faces.parts.at);
    for (size_t byte = 0; byte < MOST_BYTES && byte < mesh->vertices.count * sizeof(vec3);
         byte += CACHE_LINE) {
        PREFETCH((const char *)mesh->vertices.at + byte);
    }
    for (size_t byte = 0; byte < MOST_BYTES && byte < mesh->faces.corners.count * sizeof(uint32_t);
         byte += CACHE_LINE) {
        PREFETCH((const char *)mesh->faces.corners.at + byte);
    }
}

static inline bool mesh_child_is_part(const MeshNode *node, unsigned child) {
    return node->first_parts[child + 1] - node->first_parts[child] == 1;
}

// Its place in `nodes`, for a child that is no part.
static inline uint32_t mesh_child_node(const MeshNode *node, unsigned child) {
    return node->first_node + node->node_offsets[child];
}

static inline FloatBox mesh_child_box(const MeshNode *node, unsigned child) {
    FloatBox box;
    for (int side = 0; side < SIDES; side++) {
        box.side[side] = node->sides[side][child];
    }
    return box;
}

// How many of its triangles have area.
static inline uint32_t part_surface_count(const MeshPart *part) {
    return part->leaf_starts[NODE_WIDTH];
}

// A coordinate on a part's grid. The step is a power of two, so only the sum is rounded.
static inline float part_grid_line(const MeshPart *part, int axis, int line) {
    return part->origin[axis] + (float)line * part->step[axis];
}
