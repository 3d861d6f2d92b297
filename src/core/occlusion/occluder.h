// An occluder in the depth buffer's picture: a mesh, or a solid box as a mesh of one cluster.
#pragma once

#include "core/mesh/mesh.h"
#include "core/occlusion/projection.h"

// A box is solid, and hides nothing from an eye inside it.
typedef struct {
    const Mesh *mesh; // or NULL for the box
    Aabb box;
    Mat4 transform;
} OccluderShape;

typedef struct {
    const Clusters *clusters;
    Side side; // as the picture has it
    Placement placement;
    BoxProjection boxes; // for the nodes of its clusters, if it has any
} PlacedOccluder;

// False if nothing of it can be drawn.
bool cull_occluder_place(const Projection *projection, const OccluderShape *occluder,
                         PlacedOccluder *placed);
