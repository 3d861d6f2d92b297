// Clipping in double precision, for the few quads that cross a plane or the guard band.
#pragma once

#include "core/mesh/mesh.h"
#include "core/occlusion/projection.h"

// Each plane adds at most a corner, and each two corners after the first two make a quad.
enum { MAX_CLIPPED_CORNERS = QUAD_CORNERS + MAX_FRUSTUM_PLANES + 1 };
enum { PIECES_OF_A_QUAD = 2 * (MAX_CLIPPED_CORNERS / 2), MAX_PIECES = 32 };

// A column for each coordinate of each corner.
typedef struct {
    float at[QUAD_CORNERS][3][MAX_PIECES];
} QuadColumns;

// What is left of clipped quads, by x, y and nearness.
typedef struct {
    QuadColumns quads;
    int count;
} Pieces;

// Adds what is inside the guard band and the placement's planes, of one row of a cluster. Nothing
// is left of a quad that is too large to be clipped accurately.
void cull_clip_quad(const Projection *projection, const Placement *placement, Side side,
                    const float *quad, size_t stride, Pieces *pieces);
