// Merging the triangles of a part into convex faces.
#pragma once

#include "core/mesh/mesh.h"

typedef struct {
    uint32_t corners[MAX_FACE_CORNERS]; // as in Faces
    uint32_t triangles;                 // a bit for each of the part's
    double area;                        // doubled
    double thickness;
} MergedFace;

// Returns how many there are.
int cull_merge_part(const Mesh *mesh, const MeshPart *part, MergedFace faces[PART_TRIANGLES]);
