// The depth buffer's kernels, compiled once for each instruction set from kernel_raster.h.
#pragma once

#include "core/base/compiler.h"
#include "core/occlusion/depth_buffer.h"

// The most floats that a kernel reads at once.
enum { MAX_LANES = 16 };

typedef struct Raster {
    void (*clear)(Grid grid);

    // Draws the first `count` of the `stride` quads of a cluster.
    void (*draw)(DepthBuffer *buffer, const Placement *placement, Side side, const float *cluster,
                 size_t stride, uint32_t count);

    // Projects the boxes that have a bit in `rows`, and returns those that may be in the picture.
    uint32_t (*project)(const DepthBuffer *buffer, const BoxProjection *projection,
                        const float *sides, size_t stride, uint32_t rows, bool are_nodes,
                        ScreenRects *rectangles);

    bool (*hides_rectangle)(const DepthBuffer *buffer, const ScreenRect *rectangle);

    // Goes by the reference layer alone, so what it hides stays hidden.
    bool (*hides_for_good)(const DepthBuffer *buffer, const ScreenRect *rectangle);

    // For the part of a rectangle that is within the slabs. False if no part is.
    bool (*hides_slabs)(const DepthBuffer *buffer, const ScreenRect *rectangle, const Slabs *slabs);
} Raster;
