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
    uint32_t layer;    // the latest that it got, or LOST_LAYER
} Pixel;

// Rays go through what is no occluder, so several things can show in a pixel. Pixels that have met
// the same things share a chain of layers, one for each. Layer 0 starts every chain.
typedef struct {
    uint32_t parent;
    uint32_t owner, triangle; // a mesh's triangle by its place, if they are told apart; else 0
    uint32_t pixels;          // whose chains hold it
    uint32_t latest_child;
} Layer;

#define LOST_LAYER UINT32_MAX

// The nearest surface in a pixel.
typedef struct {
    float nearness; // minus infinity for none
    uint32_t owner; // 0 for what only stops rays
} Front;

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
    ARRAY(Layer) layers;
    ARRAY(Front) fronts; // by pixel; none unless they were asked for
    uint32_t pixels_lost;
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

// The frustum must be a camera's, and outlive the picture. Layers and losses go on adding up.
bool cull_picture_begin(Picture *picture, const Frustum *frustum, int height, bool has_fronts);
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

// What a shape leaves in the pixels where it shows. One that is lost must come before any layer.
typedef enum { MARK_NOTHING, MARK_LOST, MARK_SHAPE, MARK_TRIANGLES } Mark;

typedef struct {
    Mark mark;
    uint32_t owner; // of its layers and fronts, from 1
} Marking;

// Both fail only for want of memory.
bool cull_picture_stop_rays(Picture *picture, const Traced *occluder);
bool cull_picture_count_pixels(Picture *picture, const Traced *item, Marking marking,
                               uint32_t *count);

// shade.c

enum { LIGHTEST_SHADE = 31 };

// From 1 to LIGHTEST_SHADE, or 0 where nothing is. The picture must have fronts.
int cull_picture_shade(const Picture *picture, int column, int row);
