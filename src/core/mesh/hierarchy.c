// Top down, by the binned surface area heuristic (Wald, "On fast Construction of SAH-based Bounding
// Volume Hierarchies"). A node, or a part, splits its costliest child until it has NODE_WIDTH.
#include "core/mesh/hierarchy.h"

#include <cglm/vec4.h>

enum { BINS = 24, LEAF_TRIANGLES = 2, GRID_LINES = UINT8_MAX };

// From this depth on, ranges are halved, which finishes MAX_TRIANGLES within MAX_MESH_DEPTH.
enum { HALVING_DEPTH = MAX_MESH_DEPTH - 24 };

// A box in two vectors. For one triangle, min[3] is its number, which a float holds exactly.
typedef struct {
    vec4 min, max;
} VectorBox;

typedef struct {
    VectorBox box;
    uint32_t first, count;
} TriangleRange;

// Equal slices of the span of a range's centres, which are all doubled.
typedef struct {
    vec4 start, scale; // the scale is 0 along an axis on which they do not spread
} Binning;

typedef struct {
    double cost;
    int axis, bin; // the first of the second half
    TriangleRange halves[2];
} Cut;

// What comes before a range and after it, or NULL.
typedef struct {
    const TriangleRange *before, *after;
} Flanks;

typedef enum { BY_HALVING, ALONG_LONGEST_AXIS, ALONG_BEST_AXIS } Cutting;

typedef struct {
    Mesh *mesh;
    VectorBox *boxes; // of the triangles, in their new order
    uint32_t step;    // 2 if each stands for both halves of a rectangle, and else 1
} Builder;

#define FAR ((float)FAR_AWAY)
static const TriangleRange NO_TRIANGLES = {{{FAR, FAR, FAR, 0}, {-FAR, -FAR, -FAR, 0}}, 0, 0};
#undef FAR

FORCE_INLINE void range_include(TriangleRange *range, VectorBox *box, uint32_t count) {
    glm_vec4_minv(range->box.min, box->min, range->box.min);
    glm_vec4_maxv(range->box.max, box->max, range->box.max);
    range->count += count;
}

static TriangleRange range_of(VectorBox *boxes, uint32_t first, uint32_t count) {
    TriangleRange range = NO_TRIANGLES;
    range.first = first;
    for (uint32_t i = first; i < first + count; i++) {
        range_include(&range, &boxes[i], 1);
    }
    return range;
}

// Half of the box's area, for each triangle in it.
FORCE_INLINE double range_cost(TriangleRange *range) {
    vec4 size;
    glm_vec4_sub(range->box.max, range->box.min, size);
    return (((double)size[0] + size[2]) * size[1] + (double)size[0] * size[2]) * range->count;
}

// Returns the axis on which the centres spread most.
static int plan_bins(VectorBox *boxes, uint32_t count, Binning *binning) {
    VectorBox centers = NO_TRIANGLES.box;
    for (VectorBox *box = boxes; box < boxes + count; box++) {
        vec4 center;
        glm_vec4_add(box->min, box->max, center);
        glm_vec4_minv(centers.min, center, centers.min);
        glm_vec4_maxv(centers.max, center, centers.max);
    }
    Vec3 spread = vec3_sub(vec3_from_floats(centers.max), vec3_from_floats(centers.min));
    for (int axis = 0; axis < 3; axis++) {
        binning->start[axis] = centers.min[axis];
        binning->scale[axis] =
            spread.at[axis] > BINS * FLT_MIN ? (float)((BINS - 0.01) / spread.at[axis]) : 0;
    }
    return vec3_largest_axis(spread);
}

FORCE_INLINE int bin_of(const Binning *binning, const VectorBox *box, int axis) {
    return (int)((box->min[axis] + box->max[axis] - binning->start[axis]) * binning->scale[axis]);
}

// Replaces the cut if there is a cheaper one along this axis.
static void seek_cut(VectorBox *boxes, uint32_t count, const Binning *binning, int axis, Cut *cut) {
    TriangleRange bins[BINS], above[BINS];
    uint32_t filled = 0;
    for (int bin = 0; bin < BINS; bin++) {
        bins[bin] = NO_TRIANGLES;
    }
    for (VectorBox *box = boxes; box < boxes + count; box++) {
        int bin = bin_of(binning, box, axis);
        range_include(&bins[bin], box, 1);
        filled |= 1U << bin;
    }
    TriangleRange sum = NO_TRIANGLES;
    for (uint32_t left = filled; left > 1; left ^= 1U << highest_bit(left)) {
        unsigned bin = highest_bit(left);
        range_include(&sum, &bins[bin].box, bins[bin].count);
        above[bin] = sum;
    }
    ASSERT(filled & 1);
    sum = bins[0];
    for (uint32_t left = filled - 1; left; left &= left - 1) {
        unsigned bin = lowest_bit(left);
        double cost = range_cost(&sum) + range_cost(&above[bin]);
        if (cost < cut->cost) {
            *cut = (Cut){cost, axis, (int)bin, {sum, above[bin]}};
        }
        range_include(&sum, &bins[bin].box, bins[bin].count);
    }
}

static double centers_apart(const TriangleRange *a, const TriangleRange *b) {
    Vec3 apart = vec3_splat(0);
    for (int axis = 0; b && axis < 3; axis++) {
        apart.at[axis] =
            (double)a->box.min[axis] + a->box.max[axis] - b->box.min[axis] - b->box.max[axis];
    }
    return vec3_length(apart);
}

// Neighbours in the order are then mostly neighbours in space, so what is seen makes fewer ranges.
static bool is_better_reversed(const TriangleRange halves[2], Flanks flanks) {
    return centers_apart(&halves[1], flanks.before) + centers_apart(&halves[0], flanks.after) <
           centers_apart(&halves[0], flanks.before) + centers_apart(&halves[1], flanks.after);
}

static Flanks flanks_of(const TriangleRange *pieces, int count, int piece, Flanks outer) {
    return (Flanks){piece > 0 ? &pieces[piece - 1] : outer.before,
                    piece + 1 < count ? &pieces[piece + 1] : outer.after};
}

static void split_range(VectorBox *boxes, const TriangleRange *range, Cutting cutting,
                        Flanks flanks, TriangleRange halves[2]) {
    VectorBox *start = boxes + range->first;
    Binning binning;
    int longest = plan_bins(start, range->count, &binning);
    Cut cut = {.cost = INFINITY};
    for (int axis = 0; axis < 3 && cutting != BY_HALVING; axis++) {
        if (binning.scale[axis] > 0 && (axis == longest || cutting == ALONG_BEST_AXIS)) {
            seek_cut(start, range->count, &binning, axis, &cut);
        }
    }
    if (cut.cost == INFINITY) {
        uint32_t half = range->count / 2;
        halves[0] = range_of(boxes, range->first, half);
        halves[1] = range_of(boxes, range->first + half, range->count - half);
        return;
    }
    const int is_reversed = cutting == ALONG_BEST_AXIS && is_better_reversed(cut.halves, flanks);
    VectorBox *below = start;
    for (VectorBox *place = start; place < start + range->count; place++) {
        VectorBox box = *place;
        int is_below = (bin_of(&binning, place, cut.axis) < cut.bin) != is_reversed;
        *place = *below;
        *below = box;
        below += is_below;
    }
    halves[0] = cut.halves[is_reversed];
    halves[1] = cut.halves[!is_reversed];
    halves[0].first = range->first;
    halves[1].first = range->first + halves[0].count;
}

// Splits ranges of over `limit` triangles, from pieces[0] on, and returns how many there are then.
// They stay in the order of their triangles.
static int divide_range(VectorBox *boxes, uint32_t limit, Cutting cutting, Flanks outer,
                        TriangleRange pieces[NODE_WIDTH]) {
    int count = 1;
    for (; count < NODE_WIDTH; count++) {
        int costliest = -1;
        double most = -1;
        for (int i = 0; i < count; i++) {
            double cost = pieces[i].count > limit ? range_cost(&pieces[i]) : -1;
            costliest = cost > most ? i : costliest;
            most = larger(cost, most);
        }
        if (costliest < 0) {
            break;
        }
        TriangleRange whole = pieces[costliest];
        memmove(&pieces[costliest + 1], &pieces[costliest],
                (size_t)(count - costliest) * sizeof *pieces);
        const Flanks flanks = {flanks_of(pieces, count + 1, costliest, outer).before,
                               flanks_of(pieces, count + 1, costliest + 1, outer).after};
        split_range(boxes, &whole, cutting, flanks, &pieces[costliest]);
    }
    return count;
}

static const Triangle *triangle_of(const Builder *builder, const VectorBox *box) {
    return &builder->mesh->triangles.at[(uint32_t)box->min[3]];
}

// Returns how many have area.
static uint32_t put_surfaces_first(const Builder *builder, const TriangleRange *range) {
    VectorBox *boxes = builder->boxes + range->first;
    uint32_t count = 0;
    for (uint32_t i = 0; i < range->count; i++) {
        VectorBox box = boxes[i];
        if (vec3_largest(mesh_triangle_turn(builder->mesh, triangle_of(builder, &box))) > 0) {
            boxes[i] = boxes[count];
            boxes[count++] = box;
        }
    }
    return count;
}

static void lay_grid(MeshPart *part, const VectorBox *box) {
    for (int axis = 0; axis < 3; axis++) {
        int exponent = 0;
        (void)frexp(larger(((double)box->max[axis] - box->min[axis]) / (GRID_LINES - 1), FLT_MIN),
                    &exponent);
        part->origin[axis] = box->min[axis];
        part->step[axis] = ldexpf(1, exponent);
    }
}

// Rounding a line to float32 never takes it past a side that is a float32 itself.
static void set_leaf_box(MeshPart *part, int leaf, const VectorBox *box) {
    for (int axis = 0; axis < 3; axis++) {
        double origin = part->origin[axis];
        int low = (int)((box->min[axis] - origin) / part->step[axis]);
        int high = (int)((box->max[axis] - origin) / part->step[axis]);
        low -= part_grid_line(part, axis, low) > box->min[axis];
        high += part_grid_line(part, axis, high) < box->max[axis];
        ASSERT(low >= 0 && part_grid_line(part, axis, low) <= box->min[axis]);
        ASSERT(high <= GRID_LINES && part_grid_line(part, axis, high) >= box->max[axis]);
        part->sides[axis][leaf] = (uint8_t)low;
        part->sides[MAX_SIDES + axis][leaf] = (uint8_t)high;
    }
}

static bool add_part(const Builder *builder, const TriangleRange *range) {
    const uint32_t step = builder->step;
    MeshPart part = {.first = step * range->first, .count = (uint8_t)(step * range->count)};
    uint32_t surfaces = step == 1 ? put_surfaces_first(builder, range) : range->count;
    TriangleRange leaves[NODE_WIDTH];
    leaves[0] = range_of(builder->boxes, range->first, surfaces);
    int count = surfaces ? divide_range(builder->boxes, LEAF_TRIANGLES, ALONG_LONGEST_AXIS,
                                        (Flanks){0}, leaves)
                         : 0;
    lay_grid(&part, &range->box);
    memset(part.leaf_starts, (int)(step * surfaces), sizeof part.leaf_starts);
    for (int leaf = 0; leaf < count; leaf++) {
        part.leaf_starts[leaf] = (uint8_t)(step * (leaves[leaf].first - range->first));
        set_leaf_box(&part, leaf, &leaves[leaf].box);
    }
    return ARRAY_PUSH(&builder->mesh->memory, &builder->mesh->parts, part);
}

static bool fill_node(const Builder *builder, size_t place, const TriangleRange *range,
                      Flanks flanks, int depth) {
    ASSERT(depth < MAX_MESH_DEPTH);
    Mesh *mesh = builder->mesh;
    const uint32_t most = PART_TRIANGLES / builder->step;
    TriangleRange children[NODE_WIDTH];
    children[0] = *range;
    int count =
        divide_range(builder->boxes, most, depth < HALVING_DEPTH ? ALONG_BEST_AXIS : BY_HALVING,
                     flanks, children);
    MeshNode node = {.child_count = (uint32_t)count, .first_node = (uint32_t)mesh->nodes.count};
    for (int i = 0; i < count; i++) {
        node.node_offsets[i] = (uint8_t)(mesh->nodes.count - node.first_node);
        if (children[i].count > most && !ARRAY_PUSH(&mesh->memory, &mesh->nodes, (MeshNode){0})) {
            return false;
        }
    }
    node.first_parts[0] = (uint32_t)mesh->parts.count;
    for (int i = 0; i < NODE_WIDTH; i++) {
        const TriangleRange *child = i < count ? &children[i] : &NO_TRIANGLES;
        if (child->count > most ? !fill_node(builder, mesh_child_node(&node, (unsigned)i), child,
                                             flanks_of(children, count, i, flanks), depth + 1)
                                : child->count > 0 && !add_part(builder, child)) {
            return false;
        }
        node.first_parts[i + 1] = (uint32_t)mesh->parts.count;
        for (int axis = 0; axis < 3; axis++) {
            node.sides[axis][i] = child->box.min[axis];
            node.sides[MAX_SIDES + axis][i] = child->box.max[axis];
        }
    }
    mesh->nodes.at[place] = node;
    return true;
}

static void bound_triangle(const Mesh *mesh, const Triangle *triangle, VectorBox *box) {
    *box = NO_TRIANGLES.box;
    mesh_include_triangle(mesh, triangle, box->min, box->max);
    box->min[3] = (float)triangle->number;
}

// The boxes are used up: each triangle is first copied over them, at or before its own.
static void order_triangles(const Builder *builder) {
    Mesh *mesh = builder->mesh;
    unsigned char *ordered = (unsigned char *)builder->boxes;
    for (size_t i = 0; i < mesh->triangles.count; i += builder->step) {
        const Triangle *own = triangle_of(builder, &builder->boxes[i / builder->step]);
        for (size_t k = 0; k < builder->step; k++) {
            memcpy(ordered + (i + k) * sizeof *own, own + k, sizeof *own);
        }
    }
    memcpy(mesh->triangles.at, ordered, mesh->triangles.count * sizeof(Triangle));
}

bool cull_mesh_build_hierarchy(Mesh *mesh, bool are_rectangles) {
    const uint32_t step = are_rectangles ? 2 : 1, count = (uint32_t)mesh->triangles.count / step;
    Builder builder = {mesh, cull_allocate_blank(&mesh->memory, count * sizeof(VectorBox)), step};
    if (!builder.boxes) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const Triangle *triangle = &mesh->triangles.at[(size_t)step * i];
        ASSERT(triangle->number == step * i);
        bound_triangle(mesh, triangle, &builder.boxes[i]);
    }
    TriangleRange all = range_of(builder.boxes, 0, count);
    bool is_built = ARRAY_PUSH(&mesh->memory, &mesh->nodes, (MeshNode){0}) &&
                    fill_node(&builder, 0, &all, (Flanks){0}, 0);
    order_triangles(&builder);
    cull_free(&mesh->memory, builder.boxes, count * sizeof(VectorBox));
    ARRAY_TRIM(&mesh->memory, &mesh->nodes, mesh->nodes.count);
    ARRAY_TRIM(&mesh->memory, &mesh->parts, mesh->parts.count);
    return is_built;
}
