// Chooses a grid, and sorts the instances into it.
#include "core/scene/cells.h"

// The axes by the spread of the instances' centres, widest first. Rows run along the first.
typedef struct {
    Aabb centers;
    int axes[3];
    double spread[3];
    bool is_flat;     // the third axis is left undivided, as for a forest on its terrain
    double mean_size; // of an instance with finite bounds
} Layout;

static bool is_placed(const Instances *instances, uint32_t slot) {
    return collection_has(&instances->collection, slot) && instance_is_shown(instances, slot);
}

static Vec3 center_of(const Aabb *bounds) {
    Vec3 center = cull_aabb_center(bounds, vec3_splat(0));
    return vec3_min(vec3_max(center, vec3_splat(-MAX_COORDINATE)), vec3_splat(MAX_COORDINATE));
}

static void order_axes(Layout *layout) {
    Vec3 spread = vec3_scale(cull_aabb_half_extents(&layout->centers), 2);
    for (int axis = 0; axis < 3; axis++) {
        int place = axis;
        for (; place > 0 && layout->spread[place - 1] < spread.at[axis]; place--) {
            layout->axes[place] = layout->axes[place - 1];
            layout->spread[place] = layout->spread[place - 1];
        }
        layout->axes[place] = axis;
        layout->spread[place] = spread.at[axis];
    }
    layout->is_flat = layout->spread[2] <= layout->spread[1] / 4;
}

static Layout layout_of(const Instances *instances) {
    Layout layout = {.centers = AABB_EMPTY};
    for (uint32_t slot = 0; slot < instances->collection.births.count; slot++) {
        if (is_placed(instances, slot)) {
            Aabb bounds = collection_bounds(&instances->collection, slot);
            double size = 2 * vec3_largest(cull_aabb_half_extents(&bounds));
            aabb_include(&layout.centers, center_of(&bounds));
            layout.mean_size += size <= MAX_COORDINATE ? size / instances->collection.count : 0;
        }
    }
    order_axes(&layout);
    return layout;
}

uint32_t cull_cells_fewest_draws(const Instances *instances) {
    uint64_t used[MAX_GEOMETRIES / 64] = {0};
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < instances->collection.births.count; slot++) {
        unsigned geometry = instances->traits.at[slot].geometry;
        if (is_placed(instances, slot) && !(used[geometry / 64] >> geometry % 64 & 1)) {
            used[geometry / 64] |= UINT64_C(1) << geometry % 64;
            count++;
        }
    }
    return count;
}

static double diameter_of(const Frustums *camera) {
    double diameter = 0;
    for (int a = 0; a < 8 * camera->count; a++) {
        if (!camera->at[a / 8]->has_corners) {
            return INFINITY;
        }
        for (int b = 0; b < a; b++) {
            diameter = larger(diameter, vec3_distance(camera->at[a / 8]->corners[a % 8],
                                                      camera->at[b / 8]->corners[b % 8]));
        }
    }
    return diameter;
}

static double rows_crossed(const Layout *layout, double diameter, double size) {
    double rows = 1;
    for (int i = 1; i < (layout->is_flat ? 2 : 3); i++) {
        rows *=
            smaller(ceil((diameter + layout->mean_size) / size), floor(layout->spread[i] / size)) +
            1;
    }
    return rows;
}

double cull_cells_size_for(const Instances *instances, const Frustums *camera, uint32_t max_draws) {
    Layout layout = layout_of(instances);
    double diameter = smaller(diameter_of(camera), 2 * instances->ladder.max_distance);
    // A row that runs past the eye climbs down the levels and up again.
    double draws_a_row =
        cull_cells_fewest_draws(instances) * (2.0 * instances->ladder.step_count + 1);
    double enough = layout.spread[0] > 0 ? 2 * layout.spread[0] : 1;
    double too_small = larger(layout.mean_size / 4, enough / (1 << 16));
    for (int halving = 0; halving < 40 && too_small < enough; halving++) {
        double size = sqrt(too_small * enough);
        *(rows_crossed(&layout, diameter, size) * draws_a_row <= max_draws ? &enough : &too_small) =
            size;
    }
    return enough;
}

// The geometry in the top 16 bits, then the cell's place along each axis, the widest axis last.
static uint64_t cell_rank(const Layout *layout, double size, uint32_t geometry, Vec3 center) {
    int dimensions = layout->is_flat ? 2 : 3;
    unsigned bits = 48U / (unsigned)dimensions;
    uint64_t rank = geometry;
    for (int i = dimensions - 1; i >= 0; i--) {
        int axis = layout->axes[i];
        double place = (center.at[axis] - layout->centers.min.at[axis]) / size;
        rank = rank << bits | (uint64_t)smaller(place, (double)low_bits(bits));
    }
    return rank;
}

static bool sort_instances(Cells *cells, const Instances *instances) {
    const Collection *collection = &instances->collection;
    if (!cull_ranking_resize(&cells->ranking, cells->memory, collection->count) ||
        !ARRAY_RESERVE(cells->memory, &cells->order, collection->count)) {
        return false;
    }
    Layout layout = layout_of(instances);
    cells->ranking.count = 0;
    for (uint32_t slot = 0; slot < collection->births.count; slot++) {
        if (is_placed(instances, slot)) {
            Aabb bounds = collection_bounds(collection, slot);
            uint64_t rank = cell_rank(&layout, cells->cell_size,
                                      instances->traits.at[slot].geometry, center_of(&bounds));
            cells->ranking.at[cells->ranking.count++] = (Ranked){rank, slot};
        }
    }
    cull_list_by_rank(&cells->order, &cells->ranking);
    return true;
}

static bool add_cell(Cells *cells, const Instances *instances, uint32_t first, uint32_t end) {
    GridCell cell = {instances->traits.at[cells->order.at[first]].geometry, first, end - first,
                     AABB_EMPTY};
    for (uint32_t i = first; i < end; i++) {
        Aabb bounds = collection_bounds(&instances->collection, cells->order.at[i]);
        cell.bounds = aabb_merged(&cell.bounds, &bounds);
    }
    Row row = {float_box_padded(&cell.bounds), 1, (uint32_t)cells->cells.count, 0};
    return ARRAY_PUSH(cells->memory, &cells->cells, cell) && cull_index_insert(&cells->index, &row);
}

bool cull_cells_build(Cells *cells, const Instances *instances) {
    cells->version = instances->version;
    cells->ladder = instances->ladder;
    cells->index = (Index){.memory = cells->memory, .simd = instances->collection.index.simd};
    if (!sort_instances(cells, instances)) {
        return false;
    }
    const Ranked *ranked = cells->ranking.at;
    for (uint32_t first = 0, end = 0; first < cells->order.count; first = end) {
        while (end < cells->order.count && ranked[end].rank == ranked[first].rank) {
            end++;
        }
        if (!add_cell(cells, instances, first, end)) {
            return false;
        }
    }
    ARRAY_FREE(cells->memory, &cells->ranking);
    return true;
}

void cull_cells_free(Cells *cells) {
    cull_index_clear(&cells->index);
    cull_hits_free(&cells->hits, cells->memory);
    ARRAY_FREE(cells->memory, &cells->order);
    ARRAY_FREE(cells->memory, &cells->cells);
    ARRAY_FREE(cells->memory, &cells->ranking);
    ARRAY_FREE(cells->memory, &cells->draws);
}
