// Drawing one convex face.
#pragma once

#include "core/occlusion/depth_buffer.h"

enum { MAX_VIEW_CORNERS = 20 };

// In view space. Its first three corners give its plane.
typedef struct {
    Vec3 corners[MAX_VIEW_CORNERS];
    int count;
    double thickness; // of the surface that it stands for, on either side of that plane
} ViewFace;

// What an occluder's faces share.
typedef struct {
    uint32_t slot;
    uint32_t planes;   // a bit for each of the projection's that may cut it
    Vec3 world_origin; // in view space
    Span coordinates;  // by whose size the rounding of its edges is judged

    // Along each of the world's axes: how far a host's float32 may have moved it, and how far our
    // own.
    Vec3 rounding, drift;
} Surface;

// Edges meet if they are within twice these shares of their coordinates, and of their shapes' size.
#define COORDINATE_SLACK 5e-7
#define SIZE_SLACK 5e-5

// It hides from whichever side is seen. False when out of memory.
bool cull_face_draw(DepthBuffer *buffer, const Surface *surface, ViewFace *face);
