// A static batch sorted into a grid, geometry by geometry and row by row, so that what a camera
// sees of each row is one run of records.
#pragma once

#include "core/store/instances.h"

typedef struct {
    uint32_t geometry, first, count;
    float diameter; // of its largest instance
    Aabb bounds;
} Cell;

typedef struct {
    Collection collection;
    ARRAY(Cell) cells; // by slot
    double cell_size;
    uint32_t max_draws; // 0 for no limit
    uint64_t version;   // of the instances
    IdList order;       // the instances' slots, in the order of their records
} Cells;

// No budget can be less than this: the geometries that have an instance to show.
uint32_t cull_cells_fewest_draws(const Instances *instances);

// The smallest cells of which a view of this shape, wherever it is, crosses few enough rows.
double cull_cells_size_for(const Instances *instances, const Frustums *camera, uint32_t max_draws);

// The caller then fills in the size and the budget.
void cull_cells_init(Cells *cells, Memory *memory, Simd simd);

// If it fails, free them.
bool cull_cells_build(Cells *cells, const Instances *instances);

void cull_cells_free(Cells *cells);
