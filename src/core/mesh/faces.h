// A mesh as occlusion draws it: the triangles of each part, with flat neighbours merged into convex
// faces. A face costs about as much to draw as one triangle.
#pragma once

#include "core/base/array.h"

enum { MAX_FACE_CORNERS = 8 };

// Marks a face's last corner.
#define LAST_CORNER 0x80000000U

typedef struct {
    uint32_t first;    // of its corners
    uint8_t count;     // of faces
    uint8_t triangles; // that it would take to draw them
    float thickness;   // no triangle strays farther from the plane of its face
} PartFaces;

typedef struct {
    ARRAY(PartFaces) parts;
    IdList corners; // vertices, face after face; the first three of each give its plane
} Faces;

struct Mesh;

// The mesh must have its parts. `are_rectangles` is its source's.
bool cull_mesh_build_faces(struct Mesh *mesh, bool are_rectangles);
