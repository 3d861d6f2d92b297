// An occluder for ground that is given as a grid of heights.
#pragma once

#include "core/mesh/mesh.h"

enum { MAX_HEIGHTS = 1 << 27, DEFAULT_HEIGHT_STEP = 8 };

// Sample (column, row) is at x = column * spacing and z = row * spacing, within MAX_COORDINATE.
typedef struct {
    const float *heights;   // row by row
    uint32_t columns, rows; // at least 2 each
    uint32_t step;          // the most cells that a face spans
    double spacing;
} HeightField;

static inline float float_at_most(double value) {
    float nearest = (float)value;
    return nearest > value ? nextafterf(nearest, -INFINITY) : nearest;
}

static inline uint32_t faces_along(uint32_t samples, uint32_t step) {
    return (samples - 2) / step + 1;
}

// The most that its mesh can have, which must be within MAX_TRIANGLES.
static inline uint64_t height_field_triangles(const HeightField *field) {
    uint64_t wide = faces_along(field->columns, field->step);
    uint64_t deep = faces_along(field->rows, field->step);
    return 2 * (wide * deep + 2 * (wide + deep));
}

// A surface that is nowhere above the ground, along whichever diagonal each cell is cut, and
// nowhere below its lowest sample. A skirt hangs from its rim down to that height, so that tiles of
// ground leave no crack between them.
Mesh *cull_mesh_from_heights(const Memory *memory, const HeightField *field);
