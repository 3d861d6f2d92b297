// The depth buffer's kernels, compiled once for each instruction set from kernel_raster.h.
#pragma once

#include "core/occlusion/occluder.h"
#include "core/occlusion/outline.h"
#include "core/spatial/search.h"

// The most floats that a kernel reads at once.
enum { MAX_LANES = 8 };

typedef struct {
    float left[MAX_BOXES], right[MAX_BOXES], top[MAX_BOXES], bottom[MAX_BOXES];
    float nearest[MAX_BOXES];
    float center_x[MAX_BOXES], center_y[MAX_BOXES], center_nearness[MAX_BOXES]; // of each box
} ScreenRects;

static inline ScreenRect rectangle_at(const ScreenRects *all, unsigned i) {
    return (ScreenRect){all->left[i], all->right[i], all->top[i], all->bottom[i], all->nearest[i]};
}

typedef struct Raster {
    // Both are false when out of memory, after which the buffer may only begin again or be freed.
    // The second hides from whichever side is seen, and uses up the face.
    bool (*draw_faces)(DepthBuffer *buffer, const ProjectedOccluder *occluder, const FaceRun *run);
    bool (*draw_polygon)(DepthBuffer *buffer, const Surface *surface, ViewFace *face);

    // The rows that pass some of a volume's tests, as in any search of the index.
    uint32_t (*find)(const Volume *volume, uint32_t tests, Boxes boxes);

    // Those of the tests that the rows of a branch still need, once its own box has passed.
    uint32_t (*find_tests)(const Volume *volume, uint32_t tests, const float *sides, size_t stride);

    // Projects all the rows, as far as they are in the window, and returns those that meet it.
    uint32_t (*project)(const BoxProjection *projection, const ScreenRect *window, Boxes boxes,
                        ScreenRects *rectangles);

    // Returns the rows that are hidden. Both projections are of the space that the boxes are in.
    uint32_t (*hidden_boxes)(const DepthBuffer *buffer, const BoxProjection *projection,
                             const BoxAxes *axes, Boxes boxes);

    // Whether one row of those that have been projected is not hidden. `opening` starts as NULL,
    // and remembers a fragment from one box to the next.
    bool (*shows_box)(const DepthBuffer *buffer, const BoxAxes *axes, const ScreenRects *rectangles,
                      Boxes boxes, unsigned row, const Fragment **opening);

    // False only if all within the rectangle is hidden.
    bool (*shows_rectangle)(const DepthBuffer *buffer, const ScreenRect *rectangle);

    // False only if it is hidden, there or in one fragment. The rectangle holds the outline.
    bool (*shows)(const DepthBuffer *buffer, const ScreenRect *rectangle, const Outline *outline);
    bool (*shows_in)(const DepthBuffer *buffer, const Fragment *fragment,
                     const ScreenRect *rectangle, const Outline *outline);
} Raster;
