// Random geometry: mostly ordinary, and now and then as odd as the API allows.
#pragma once

#include "core/geometry/shape.h"
#include "core/lod/lod.h"
#include "core/mesh/mesh.h"
#include "support/random.h"

// Where things are put.
typedef struct {
    Vec3 center;
    double reach; // from the centre, along each axis
} Region;

// Storage for the frustums that a `Frustums` points to.
typedef struct {
    Frustum each[MAX_FRUSTUMS];
    Frustums all;
} Eyes;

// As large as `scale` or much smaller, and at the origin or far from it.
Region random_region(Random *random, double scale);

Vec3 random_vector(Random *random, double reach);
Vec3 random_direction(Random *random);
Vec3 random_point(Random *random, const Region *region);

// May be a point, huge, infinite, out of range, or the same as many others. Never empty.
Aabb random_box(Random *random, const Region *region);

// About the origin. May be empty.
Shape random_shape(Random *random, const Region *region);

// May be sheared, mirrored or flattened.
Mat4 random_transform(Random *random, const Region *region);

// A sheet of triangles about the origin, some of them crumpled, repeated or without area. It may
// have none. NULL when out of memory.
Mesh *random_mesh(Random *random, const Memory *memory, double reach);

// From the two builders, and likewise. Voxels are unit cubes.
Mesh *random_ground(Random *random, const Memory *memory, double reach);
Mesh *random_voxels(Random *random, const Memory *memory);

// May be none.
uint32_t random_layers(Random *random);

Lod random_lod(Random *random, const Region *region);
Ray random_ray(Random *random, const Region *region);

// Perspective or orthographic, and perhaps with no far plane.
void random_camera(Random *random, const Region *region, Frustum *frustum);

// Usually one camera; else several, or bare planes.
void random_eyes(Random *random, const Region *region, Eyes *eyes);

// The same, but never bare planes.
void random_cameras(Random *random, const Region *region, Eyes *eyes);
