#pragma once

#include "core/occlusion/depth_buffer.h"

// The box round all that a perspective camera sees as far as `depth`, along a pose's right, up and
// forward, and from the eye.
Aabb cull_depth_seen_bounds(const DepthBuffer *buffer, const Pose *pose, double depth);

typedef struct {
    Vec3 normal; // of unit length, in the world
    double area; // of its fragment
} SeenFace;

// Replaces `largest` if a perspective buffer has a larger face that is square to `axis`, which may
// be zero.
void cull_depth_find_largest_face(const DepthBuffer *buffer, Vec3 axis, SeenFace *largest);
