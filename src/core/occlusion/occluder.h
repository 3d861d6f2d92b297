// An occluder in the depth buffer's picture: a mesh, or a solid box as a mesh of one cluster.
#pragma once

#include "core/occlusion/occluder_set.h"
#include "core/occlusion/projection.h"

typedef struct {
    const Clusters *clusters;
    Side side; // as the picture has it
    Placement placement;
    BoxProjection boxes; // for the nodes of its clusters, if it has any
} ProjectedOccluder;

// False if nothing of it can be drawn.
bool cull_occluder_place(const Projection *projection, const PlacedOccluder *occluder,
                         ProjectedOccluder *placed);
