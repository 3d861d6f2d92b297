// A camera's picture as one ray through each pixel's centre, in double precision. It shares nothing
// with the depth buffer of occlusion, which it is there to check.
//
// Picture space has the depth along the camera's axis as z, and a pixel's column and row as x and
// y, each times the depth under perspective. Places along a ray are kept as "nearness", which is
// linear across a plane: one over the depth, or without perspective its negative.
#pragma once

#include "core/base/array.h"
#include "core/geometry/shape.h"
#include "core/mesh/mesh.h"

enum { MAX_PICTURE_HEIGHT = 4320, MAX_PICTURE_WIDTH = 8192 };

typedef struct {
    float start, stop; // of the ray; none is left if `start` is the lesser
    uint32_t counted;  // the latest shape that showed in it
} Pixel;

typedef struct {
    Memory *memory;
    const Frustum *frustum;
    int width, height;
    Mat4 to_world;
    LocalSpace from_world;
    Aabb starts; // round the points at which the rays start
    ARRAY(Pixel) pixels;
    ARRAY(Vec3) vertices; // of the shape being traced
    uint32_t shapes;      // traced so far
} Picture;

// Pixels from `left` and `top` up to `right` and `bottom`, and the greatest nearness among them.
typedef struct {
    int left, right, top, bottom;
    double nearest;
} PixelArea;

static inline double nearness_of(const Picture *picture, double depth) {
    return picture->frustum->perspective ? 1 / larger(depth, 1 / MAX_COORDINATE) : -depth;
}

static inline double depth_of(const Picture *picture, double nearness) {
    return picture->frustum->perspective ? 1 / nearness : -nearness;
}

static inline PixelArea whole_area(const Picture *picture) {
    return (PixelArea){0, picture->width, 0, picture->height, INFINITY};
}

static inline Pixel *picture_row(const Picture *picture, int row) {
    return picture->pixels.at + (size_t)row * (size_t)picture->width;
}

// The frustum must be a camera's, and outlive the picture.
bool cull_picture_begin(Picture *picture, const Frustum *frustum, int height);
void cull_picture_free(Picture *picture);

Edge cull_picture_ray(const Picture *picture, int column, int row);

// Of points in picture space, of which there is at least one.
PixelArea cull_picture_footprint(const Picture *picture, const Vec3 *points, int count);

// trace.c

// A mesh stands for the shape, whose box then only bounds it.
typedef struct {
    PlacedShape shape;
    const Mesh *mesh;
} Traced;

// Both fail only for want of memory.
bool cull_picture_stop_rays(Picture *picture, const Traced *occluder);
bool cull_picture_count_pixels(Picture *picture, const Traced *item, uint32_t *count);
