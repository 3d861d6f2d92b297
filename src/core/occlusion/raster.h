// The depth buffer's kernels, compiled once for each instruction set from kernel_raster.h.
#pragma once

#include "core/base/compiler.h"
#include "core/mesh/mesh.h"
#include "core/occlusion/depth_buffer.h"
#include "core/spatial/search.h"

// The most floats that a kernel reads at once.
enum { MAX_LANES = 16 };

typedef struct {
    uint32_t left[MAX_BOXES], right[MAX_BOXES], top[MAX_BOXES], bottom[MAX_BOXES];
    float nearest[MAX_BOXES];
} ScreenRects;

static inline ScreenRect rectangle_at(const ScreenRects *all, unsigned i) {
    return (ScreenRect){(int)all->left[i], (int)all->right[i], (int)all->top[i],
                        (int)all->bottom[i], all->nearest[i]};
}

typedef struct {
    uint32_t hidden, unsettled;
} Sifted;

typedef struct Raster {
    void (*clear)(Grid grid);

    // Draws the first `count` of the `stride` quads of a cluster.
    void (*draw)(DepthBuffer *buffer, const Placement *placement, Side side, const float *cluster,
                 size_t stride, uint32_t count);

    // The rows that pass some of a volume's tests, as in any search of the index.
    uint32_t (*find)(const Volume *volume, uint32_t tests, Boxes boxes);

    // Those of the tests that the rows of a branch still need, once its own box has passed.
    uint32_t (*find_tests)(const Volume *volume, uint32_t tests, const float *sides, size_t stride);

    // Projects all the rows, and returns those that may be in the picture.
    uint32_t (*project)(const DepthBuffer *buffer, const BoxProjection *projection, Boxes boxes,
                        bool are_nodes, ScreenRects *rectangles);

    // Projects the rows too. Those that are neither hidden nor unsettled show.
    Sifted (*sift)(const DepthBuffer *buffer, Boxes boxes, const ScreenRect *window,
                   ScreenRects *rectangles);

    bool (*hides_rectangle)(const DepthBuffer *buffer, const ScreenRect *rectangle);

    // Goes by the reference layer alone, so what it hides stays hidden.
    bool (*hides_for_good)(const DepthBuffer *buffer, const ScreenRect *rectangle);

    // For the part of a rectangle that is within the slabs. False if no part is.
    bool (*hides_slabs)(const DepthBuffer *buffer, const ScreenRect *rectangle, const Slabs *slabs);

    // Bounds the pixels of a rectangle that may show; left is past right if none does.
    ScreenRect (*find_window)(const DepthBuffer *buffer, const ScreenRect *rectangle,
                              bool for_good);
    uint32_t (*meet_window)(const ScreenRects *rectangles, uint32_t rows, const ScreenRect *window);
} Raster;
