// A convex face on its way into the picture.
#pragma once

#include "core/occlusion/projection.h"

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
    Vec3 world_origin; // in view space
    Span coordinates;  // by whose size the rounding of its edges is judged

    // Along each of the world's axes: how far a host's float32 may have moved it, and how far our
    // own.
    Vec3 rounding, drift;
} Surface;

// Edges meet if they are within twice these shares of their coordinates, and of their shapes' size.
#define COORDINATE_SLACK 5e-7
#define SIZE_SLACK 5e-5

// How far lengths along the world's axes reach along a normal of view space.
static inline double along_normal(const Projection *projection, Vec3 lengths, Vec3 normal) {
    return vec3_dot(vec3_abs(world_vector(projection, normal)), lengths);
}

// Cuts away what is outside the projection's planes, or within `noise` and its rounding of them, as
// a mirror is. That may leave fewer than three corners.
void cull_face_clip(const Projection *projection, const Surface *surface, double noise,
                    ViewFace *face);
