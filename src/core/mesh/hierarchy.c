// Top down, by the binned surface area heuristic (Wald, "On fast Construction of SAH-based Bounding
// Volume Hierarchies"). A node splits its largest child until it has four.
#include "core/mesh/hierarchy.h"

#include "core/spatial/float_box.h"

enum { BINS = 16, LEAF_TRIANGLES = 3 };

// From this depth on, ranges are halved, which finishes MAX_TRIANGLES within MAX_MESH_DEPTH.
enum { HALVING_DEPTH = MAX_MESH_DEPTH - 24 };

typedef struct {
    FloatBox box;
    Triangle triangle;
} Primitive;

typedef struct {
    FloatBox box;
    uint32_t first, count;
} Range;

// Equal slices of the span of a range's centres, along one axis.
typedef struct {
    int axis;
    double start, scale;
} Binning;

typedef struct {
    Mesh *mesh;
    Primitive *primitives;
} Builder;

#define NO_RANGE ((Range){FLOAT_BOX_EMPTY, 0, 0})

static void range_include(Range *range, FloatBox box, uint32_t count) {
    float_box_include(&range->box, box);
    range->count += count;
}

static Range range_of(const Primitive *primitives, uint32_t first, uint32_t count) {
    Range range = {FLOAT_BOX_EMPTY, first, 0};
    for (uint32_t i = first; i < first + count; i++) {
        range_include(&range, primitives[i].box, 1);
    }
    return range;
}

static double half_area(const FloatBox *box) {
    Vec3 size = vec3_sub(vec3_from_floats(box->max), vec3_from_floats(box->min));
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static double doubled_center(const Primitive *primitive, int axis) {
    return (double)primitive->box.min[axis] + primitive->box.max[axis];
}

// Along the axis on which the centres spread most. The scale is 0 if they are all one point.
static Binning binning_of(const Primitive *primitives, const Range *range) {
    Aabb centers = AABB_EMPTY;
    for (uint32_t i = range->first; i < range->first + range->count; i++) {
        const FloatBox *box = &primitives[i].box;
        aabb_include(&centers, vec3_add(vec3_from_floats(box->min), vec3_from_floats(box->max)));
    }
    Vec3 spread = vec3_sub(centers.max, centers.min);
    int axis = vec3_largest_axis(spread);
    return (Binning){axis, centers.min.at[axis],
                     spread.at[axis] > 0 ? (BINS - 0.01) / spread.at[axis] : 0};
}

static int bin_of(const Binning *binning, const Primitive *primitive) {
    return (int)((doubled_center(primitive, binning->axis) - binning->start) * binning->scale);
}

// Returns the first bin of the second half. The first and last bins are never empty.
static int cheapest_split(const Range bins[BINS], Range halves[2]) {
    Range above[BINS];
    Range sum = NO_RANGE;
    for (int bin = BINS - 1; bin > 0; bin--) {
        range_include(&sum, bins[bin].box, bins[bin].count);
        above[bin] = sum;
    }
    int best = 0;
    double least = INFINITY;
    Range below = bins[0];
    for (int bin = 1; bin < BINS; bin++) {
        if (bins[bin].count == 0) {
            continue;
        }
        double cost =
            half_area(&below.box) * below.count + half_area(&above[bin].box) * above[bin].count;
        if (cost < least) {
            least = cost;
            best = bin;
            halves[0] = below;
            halves[1] = above[bin];
        }
        range_include(&below, bins[bin].box, bins[bin].count);
    }
    return best;
}

static void split_by_area(Primitive *primitives, Range range, const Binning *binning,
                          Range halves[2]) {
    Primitive *start = primitives + range.first;
    Range bins[BINS];
    for (int bin = 0; bin < BINS; bin++) {
        bins[bin] = NO_RANGE;
    }
    for (const Primitive *primitive = start; primitive < start + range.count; primitive++) {
        range_include(&bins[bin_of(binning, primitive)], primitive->box, 1);
    }
    int split = cheapest_split(bins, halves);
    uint32_t below = 0;
    for (uint32_t i = 0; i < range.count; i++) {
        Primitive primitive = start[i];
        start[i] = start[below];
        start[below] = primitive;
        below += bin_of(binning, &primitive) < split;
    }
    halves[0].first = range.first;
    halves[1].first = range.first + below;
}

static void split(Primitive *primitives, Range range, int depth, Range halves[2]) {
    Binning binning = binning_of(primitives, &range);
    if (depth < HALVING_DEPTH && binning.scale > 0) {
        split_by_area(primitives, range, &binning, halves);
    } else {
        uint32_t half = range.count / 2;
        halves[0] = range_of(primitives, range.first, half);
        halves[1] = range_of(primitives, range.first + half, range.count - half);
    }
}

// Among those too full for a leaf; -1 if there is none.
static int largest_range(const Range *ranges, int count) {
    int largest = -1;
    for (int i = 0; i < count; i++) {
        if (ranges[i].count > LEAF_TRIANGLES &&
            (largest < 0 || half_area(&ranges[i].box) > half_area(&ranges[largest].box))) {
            largest = i;
        }
    }
    return largest;
}

static void divide(Primitive *primitives, Range whole, int depth, Range parts[NODE_WIDTH]) {
    parts[0] = whole;
    for (int count = 1; count < NODE_WIDTH; count++) {
        int largest = largest_range(parts, count);
        parts[count] = NO_RANGE;
        if (largest >= 0) {
            Range halves[2];
            split(primitives, parts[largest], depth, halves);
            parts[largest] = halves[0];
            parts[count] = halves[1];
        }
    }
}

static bool add_node(const Builder *builder, Range range, int depth) {
    Mesh *mesh = builder->mesh;
    size_t index = mesh->nodes.count;
    if (!ARRAY_PUSH(&mesh->memory, &mesh->nodes, (MeshNode){0})) {
        return false;
    }
    Range parts[NODE_WIDTH];
    divide(builder->primitives, range, depth, parts);
    for (int i = 0; i < NODE_WIDTH; i++) {
        MeshNode *node = &mesh->nodes.at[index];
        for (int axis = 0; axis < 3; axis++) {
            node->sides[0][axis][i] = parts[i].count ? parts[i].box.min[axis] : INFINITY;
            node->sides[1][axis][i] = parts[i].count ? parts[i].box.max[axis] : -INFINITY;
        }
        bool is_leaf = parts[i].count <= LEAF_TRIANGLES;
        node->children[i] = is_leaf
                                ? (MeshChild){parts[i].first, parts[i].count ? parts[i].count : 1}
                                : (MeshChild){(uint32_t)mesh->nodes.count, 0};
        if (!is_leaf && !add_node(builder, parts[i], depth + 1)) {
            return false;
        }
    }
    return true;
}

static Primitive primitive_of(const Mesh *mesh, Triangle triangle) {
    Primitive primitive = {FLOAT_BOX_EMPTY, triangle};
    for (int corner = 0; corner < 3; corner++) {
        float *vertex = mesh->vertices.at[triangle.corners[corner]];
        glm_vec3_minv(primitive.box.min, vertex, primitive.box.min);
        glm_vec3_maxv(primitive.box.max, vertex, primitive.box.max);
    }
    return primitive;
}

bool cull_mesh_build_hierarchy(Mesh *mesh) {
    uint32_t count = (uint32_t)mesh->triangles.count;
    Primitive *primitives = cull_allocate(&mesh->memory, count * sizeof *primitives);
    if (!primitives) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        primitives[i] = primitive_of(mesh, mesh->triangles.at[i]);
    }
    Builder builder = {mesh, primitives};
    bool is_built = count == 0 || add_node(&builder, range_of(primitives, 0, count), 0);
    for (uint32_t i = 0; i < count; i++) {
        mesh->triangles.at[i] = primitives[i].triangle;
    }
    cull_free(&mesh->memory, primitives, count * sizeof *primitives);
    return is_built;
}
