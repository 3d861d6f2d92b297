// A software depth buffer: occluders are drawn into it, and boxes are tested against it.
//
// It follows Hasselgren, Andersson and Akenine-Möller, "Masked Software Occlusion Culling": each
// 8 x 4 pixels keep two depths, and a bit for each pixel that says which of them it has. A pixel is
// covered by its centre, and its depth is never nearer than the occluders really are there.
#pragma once

#include "core/base/array.h"
#include "core/geometry/shape.h"
#include "core/occlusion/projection.h"
#include "core/spatial/float_box.h"

enum { MIN_RESOLUTION = 16, DEFAULT_RESOLUTION = 720, MAX_RESOLUTION = 4320 };
enum { DEFAULT_MAX_TRIANGLES = 16384 };

// All zeros is a buffer that has not begun, and may only begin or be freed.
typedef struct {
    const struct Raster *raster;
    int width, height; // in pixels
    int columns, rows; // in tiles
    Projection projection;
    ARRAY(Tile) tiles;
    ARRAY(float) farthest; // for each tile, the least nearness in it
} DepthBuffer;

enum { MAX_BOXES = 32 };

// Those rows of six columns of sides that have a bit in `rows`. Whole vectors are read, as by the
// index's kernels.
typedef struct {
    const float *sides;
    uint32_t stride; // from one column to the next
    uint32_t rows;
} Boxes;

// False for a lens whose pixels are out of float32's range.
static inline bool depth_can_hide(const DepthBuffer *buffer) {
    return buffer->projection.plane_count > 0;
}

static inline Grid depth_grid(const DepthBuffer *buffer) {
    return (Grid){buffer->tiles.at, buffer->farthest.at, (size_t)buffer->columns,
                  (size_t)buffer->rows};
}

static inline float depth_nearness(const DepthBuffer *buffer, unsigned x, unsigned y) {
    size_t place = (size_t)(y / TILE_HEIGHT) * (size_t)buffer->columns + x / TILE_WIDTH;
    return tile_nearness(&buffer->tiles.at[place], x % TILE_WIDTH, y % TILE_HEIGHT);
}

// Empties the buffer and fits it to a camera's frustum, which it does not refer to afterwards.
// `resolution` is the height. It allocates only to grow, and nothing else here allocates.
bool cull_depth_begin(DepthBuffer *buffer, Memory *memory, const Frustum *frustum, int resolution,
                      const struct Raster *raster);

void cull_depth_free(DepthBuffer *buffer, Memory *memory);

// The tests. Bounds are hidden if occluders are nearer at every pixel centre on or next to them.
// None of them tests the frustum's planes, and an empty buffer hides nothing.

bool cull_depth_hides_box(const DepthBuffer *buffer, const FloatBox *box);

// Returns the rows that are hidden. `window` is that of a branch that holds them, or NULL.
uint32_t cull_depth_hidden_boxes(const DepthBuffer *buffer, Boxes boxes, const ScreenRect *window);

// Tighter than its world box for a shape that is turned, and slower: test the world box first.
bool cull_depth_hides_shape(const DepthBuffer *buffer, const PlacedShape *shape);

// Only for a buffer that can hide.
ScreenRect cull_depth_rectangle(const DepthBuffer *buffer, const FloatBox *box);

// Writes width * height float32 depths along the camera's axis, top row first, with infinity where
// nothing hides. `depths` need not be aligned.
void cull_depth_read(const DepthBuffer *buffer, void *depths);

// A depth beyond which nothing is seen in a block of tiles, or infinity. Its corners are a column
// and a row, counted from the top left; the last tiles may reach past the picture.
double cull_depth_farthest(const DepthBuffer *buffer, const int first[2], const int end[2]);
