// A mesh as occlusion draws it: the triangles of each part, with flat neighbours merged into convex
// faces. A face costs about as much to draw as one triangle.
#pragma once

#include "core/base/array.h"

enum { MAX_FACE_CORNERS = 8 };

// Above its vertex, a face's first corner has the number of its corners, and whether it is folded:
// two triangles, (0, 1, 2) and (0, 2, 3), that are not in one plane.
#define FACE_OF(corners) ((uint32_t)(corners) << 28)
#define FOLDED_FACE (1U << 27)

static inline uint32_t face_size(const uint32_t *face) {
    return *face / FACE_OF(1);
}

static inline uint32_t face_vertex(const uint32_t *face, uint32_t corner) {
    return face[corner] % FOLDED_FACE;
}

typedef struct {
    uint32_t count; // of faces
    uint32_t first_corner, first_width;
    float thickness; // no triangle strays farther from the plane of its face
} PartFaces;

typedef struct {
    ARRAY(PartFaces) parts;
    IdList corners; // vertices, face after face; the first three of each give its plane

    // Each face's width, as in widths.h, from the widest of a part on; and the greatest below each
    // node. A mesh of one part has neither, since it may be a piece of a wall, and nor has one of
    // rectangles, which is made to occlude.
    ARRAY(float) widths, node_widths;
} Faces;

struct Mesh;

// The mesh must have its parts. `are_rectangles` is its source's.
bool cull_mesh_build_faces(struct Mesh *mesh, bool are_rectangles);
