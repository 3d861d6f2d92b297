// A static batch sorted into a grid, geometry by geometry and row by row, so that what a camera
// sees of each row is one run of records.
#pragma once

#include "core/scene/instances.h"

typedef struct {
    uint32_t geometry, first, count;
    Aabb bounds;
} GridCell;

typedef struct {
    Memory *memory;
    double cell_size;
    uint32_t max_draws; // 0 for no limit
    uint64_t version;   // of the instances
    Ladder ladder;
    IdList order; // the slots, in the order of their records
    ARRAY(GridCell) cells;
    Index index; // of the cells

    Hits hits;
    Ranking ranking;
    Draws draws;
} Cells;

// No budget can be less than this: the geometries that have an instance to show.
uint32_t cull_cells_fewest_draws(const Instances *instances);

// The smallest cells of which a view of this shape, wherever it is, crosses few enough rows.
double cull_cells_size_for(const Instances *instances, const Frustums *camera, uint32_t max_draws);

// Fills zeroed cells that have their memory, size and budget. If it fails, free them.
bool cull_cells_build(Cells *cells, const Instances *instances);

void cull_cells_free(Cells *cells);

// cell_draws.c

// Fills in the draws, and says how many records they hold.
bool cull_cells_select(Cells *cells, const Frustums *camera, Vec3 eye, uint32_t *records);
