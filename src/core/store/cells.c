// Chooses a grid, and sorts the instances into it.
#include "core/store/cells.h"

#include "core/base/sort.h"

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
    for (uint32_t slot = 0; slot < instances->collection.generations.count; slot++) {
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
    for (uint32_t slot = 0; slot < instances->collection.generations.count; slot++) {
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
    Lod lod = collection_lod(&instances->collection, instances->collection.common_lod);
    double diameter = smaller(diameter_of(camera), 2 * lod.max_distance);
    // A row that runs past the eye climbs down the levels and up again.
    double draws_a_row = cull_cells_fewest_draws(instances) * (2.0 * lod.threshold_count + 1);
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

static bool sort_instances(Cells *cells, const Instances *instances, Ranking *ranking) {
    const Collection *collection = &instances->collection;
    if (!cull_ranking_resize(ranking, cells->collection.memory, collection->count) ||
        !ARRAY_RESERVE(cells->collection.memory, &cells->order, collection->count)) {
        return false;
    }
    Layout layout = layout_of(instances);
    ranking->count = 0;
    for (uint32_t slot = 0; slot < collection->generations.count; slot++) {
        if (is_placed(instances, slot)) {
            Aabb bounds = collection_bounds(collection, slot);
            uint64_t rank = cell_rank(&layout, cells->cell_size,
                                      instances->traits.at[slot].geometry, center_of(&bounds));
            ranking->at[ranking->count++] = (Ranked){rank, slot};
        }
    }
    cull_list_by_rank(&cells->order, ranking);
    return true;
}

static bool add_cell(Cells *cells, const Instances *instances, uint32_t first, uint32_t end) {
    Cell cell = {instances->traits.at[cells->order.at[first]].geometry, first, end - first, 0,
                 AABB_EMPTY};
    for (uint32_t i = first; i < end; i++) {
        Aabb bounds = collection_bounds(&instances->collection, cells->order.at[i]);
        cell.bounds = aabb_merged(&cell.bounds, &bounds);
        cell.diameter = glm_max(
            cell.diameter, collection_sphere(&instances->collection, cells->order.at[i]).diameter);
    }
    Collection *collection = &cells->collection;
    Row row = {.box = float_box_padded(&cell.bounds), .layers = 1};
    if (!cull_collection_reserve(collection, &row.slot) ||
        !ARRAY_PUSH(collection->memory, &cells->cells, cell) ||
        !cull_index_insert(&collection->index, &row)) {
        return false;
    }
    cull_collection_claim(collection, row.slot);
    return true;
}

static Aabb bounds_of_cell(const Collection *collection, uint32_t slot) {
    return ((const Cells *)collection)->cells.at[slot].bounds;
}

static PlacedShape shape_of_cell(const Collection *collection, uint32_t slot) {
    return (PlacedShape){.local.box = bounds_of_cell(collection, slot), .transform = MAT4_IDENTITY};
}

static BoundingSphere sphere_of_cell(const Collection *collection, uint32_t slot) {
    return (BoundingSphere){vec3_splat(NAN), ((const Cells *)collection)->cells.at[slot].diameter,
                            collection->common_lod};
}

void cull_cells_init(Cells *cells, Memory *memory, Simd simd) {
    static const CollectionKind kind = {shape_of_cell, bounds_of_cell, sphere_of_cell,
                                        .is_coarse = true};
    *cells = (Cells){0};
    cull_collection_init(&cells->collection, &kind, memory, simd, false);
}

bool cull_cells_build(Cells *cells, const Instances *instances) {
    Lod lod = collection_lod(&instances->collection, instances->collection.common_lod);
    Ranking ranking = {0};
    bool built = cull_collection_set_common_lod(&cells->collection, &lod) &&
                 sort_instances(cells, instances, &ranking);
    for (uint32_t first = 0, end = 0; built && first < cells->order.count; first = end) {
        end = (uint32_t)ranking_run_end(&ranking, first);
        built = add_cell(cells, instances, first, end);
    }
    ARRAY_FREE(cells->collection.memory, &ranking);
    cells->version = instances->version;
    return built;
}

void cull_cells_free(Cells *cells) {
    cull_collection_clear(&cells->collection);
    ARRAY_FREE(cells->collection.memory, &cells->order);
    ARRAY_FREE(cells->collection.memory, &cells->cells);
}
