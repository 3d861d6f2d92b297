// A depth buffer without pixels: occluders are drawn into it, and bounds are tested against it.
//
// The picture is kept cut into convex fragments, each with one plane of depth, as in Weiler and
// Atherton's "Hidden Surface Removal Using Polygon Area Sorting". It starts as one open fragment.
// A face cuts the fragments that it crosses, and takes the pieces that are inside it and behind it.
//
// That is why it is conservative, on a screen of any size. The fragments tile the picture, and one
// has a face's depth only if that face covers all of it. Nothing is sampled, so a gap, however
// narrow, stays a fragment of its own. Faces hide things together because each takes what the
// others have left, and none needs to know of another: there are no joins to keep up with edits.
// kernel_face.h allows for the rounding of edges that meet.
#pragma once

#include "core/occlusion/fragment.h"
#include "core/occlusion/occluder_set.h"
#include "core/occlusion/projection.h"
#include "core/spatial/float_box.h"

enum { MIN_RESOLUTION = 16, DEFAULT_RESOLUTION = 720, MAX_RESOLUTION = 4320, MAX_WIDTH = 8192 };
enum { DEFAULT_MAX_TRIANGLES = 16384 };

// All zeros is a buffer that has not begun, and may only begin or be freed.
typedef struct {
    const struct Raster *raster;
    Projection projection;
    Fragments fragments;
    size_t work; // how many fragments faces have been held against

    // Pixels only measure how much a face is worth, and give `cull_depth_read` its size.
    int width, height;
    float pixel_area;
} DepthBuffer;

enum { MAX_BOXES = 32 };

// Those rows of six columns of sides that have a bit in `rows`. Whole vectors are read, as by the
// index's kernels.
typedef struct {
    const float *sides;
    uint32_t stride; // from one column to the next
    uint32_t rows;
} Boxes;

// Empties the buffer and fits it to a camera's frustum, which it does not refer to afterwards.
// `resolution` is the height, and `memory` must be the same every time.
bool cull_depth_begin(DepthBuffer *buffer, Memory *memory, const Frustum *frustum, int resolution,
                      const struct Raster *raster);

void cull_depth_free(DepthBuffer *buffer);

// Cuts the picture into cells, and writes for each a float32 depth along the camera's axis beyond
// which nothing is seen there, or infinity. The top row is first. `depths` need not be aligned.
void cull_depth_read(const DepthBuffer *buffer, int columns, int rows, void *depths);

// Small faces take as long as large ones and hide little, so they count as farther than they are.
// They then come after what is close behind them, and leave that as it is.
typedef struct {
    float factor, offset;
} Discount;

// For something that has `area` of the picture for each face. With so many pixels it counts as
// twice as far away.
static inline Discount depth_discount(const DepthBuffer *buffer, float area, float pixels) {
    const float share = glm_min(pixels * buffer->pixel_area / (area + FLT_MIN), 1e6f);
    return buffer->projection.perspective
               ? (Discount){1 / (1 + share), 0}
               : (Discount){1, -share * (float)fabs(buffer->projection.down.y)};
}

static inline float discounted(Discount discount, float nearness) {
    return nearness * discount.factor + discount.offset;
}
