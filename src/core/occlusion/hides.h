// Whether bounds are hidden: behind the depth of every fragment that they are on. What is off the
// picture is hidden too, but none of these tests the frustum's other planes.
#pragma once

#include "core/occlusion/raster.h"

// Returns the rows that are hidden.
uint32_t cull_depth_hidden_boxes(const DepthBuffer *buffer, Boxes boxes);

bool cull_depth_hides_box(const DepthBuffer *buffer, const FloatBox *box);

// The same for boxes within a placed box, such as those of a mesh's parts, with its margin.
typedef struct {
    const DepthBuffer *buffer;
    BoxProjection projection;
    BoxAxes axes;
    const Fragment *opening; // in which the last centre of a box showed, or NULL
} BoxSpace;

void cull_depth_box_space(BoxSpace *space, const DepthBuffer *buffer, const PlacedShape *whole);

// Those of `rows` that may be seen. A child that is a node may be listed though all its parts are
// hidden.
uint32_t cull_depth_children_seen(BoxSpace *space, const MeshNode *node, uint32_t rows);

// By its own sphere or turned box, and then by the parts of the mesh in that, which may be NULL.
bool cull_depth_hides_shape(const DepthBuffer *buffer, const PlacedShape *shape, const Mesh *mesh);

// For a shape that is hidden: finds the slot of an occluder that is drawn before it, at its middle
// if one is, among those that `counts`; or NO_ID. False if it is merely off the picture.
bool cull_depth_find_blocker(const DepthBuffer *buffer, const PlacedShape *shape,
                             bool (*counts)(const void *judge, uint32_t slot), const void *judge,
                             uint32_t *blocker);
