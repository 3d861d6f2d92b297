#include "core/spatial/density.h"

#include "core/spatial/tree.h"

static Aabb bounds_of_branch(const Index *index, Branch branch) {
    Extent extent = cull_tree_extent(index, branch);
    return cull_float_box_widened(&extent.bounds);
}

static uint32_t rows_below(const Index *index, Branch branch) {
    return is_leaf(branch) ? leaf_at(index, branch)->block.count : index->nodes.at[branch].count;
}

// The nearest child that has some of the layers, or NO_BRANCH.
static Branch nearest_child(const Node *node, Vec3 point, uint32_t layers) {
    Branch nearest = NO_BRANCH;
    double least = INFINITY;
    for (int lane = 0; lane < OCTANTS; lane++) {
        double gap = 0;
        for (int axis = 0; axis < 3; axis++) {
            gap += larger(larger(node->sides[axis][lane] - point.at[axis],
                                 point.at[axis] - node->sides[MAX_SIDES + axis][lane]),
                          0);
        }
        if (node->layers[lane] & layers && gap < least) {
            least = gap;
            nearest = node->children[lane];
        }
    }
    return nearest;
}

// Worlds are mostly flat, so the rows are taken to cover a square of the branch's middle size.
static double first_radius(const Index *index, Branch branch, Vec3 point, uint32_t layers,
                           uint32_t count) {
    while (!is_leaf(branch)) {
        Branch child = nearest_child(&index->nodes.at[branch], point, layers);
        if (child == NO_BRANCH || rows_below(index, child) < count) {
            break;
        }
        branch = child;
    }
    Aabb bounds = bounds_of_branch(index, branch);
    Vec3 size = vec3_sub(bounds.max, bounds.min);
    double middle = clamped(size.x, smaller(size.y, size.z), larger(size.y, size.z));
    return vec3_distance(point, aabb_nearest_point(&bounds, point)) +
           0.75 * middle * sqrt((double)count / rows_below(index, branch));
}

double cull_index_next_radius(const Index *index, const Sphere *sphere, uint32_t layers,
                              uint32_t count) {
    Branch root =
        index->nodes.count ? nearest_child(index->nodes.at, sphere->center, layers) : NO_BRANCH;
    if (root == NO_BRANCH) {
        return INFINITY;
    }
    Aabb bounds = bounds_of_branch(index, root);
    Vec3 reach =
        vec3_max(vec3_sub(sphere->center, bounds.min), vec3_sub(bounds.max, sphere->center));
    double whole = 0;
    for (int axis = 0; axis < 3; axis++) {
        whole += reach.at[axis] < MAX_COORDINATE / 2 ? reach.at[axis] : 0;
    }
    double radius = sphere->radius < 0 ? first_radius(index, root, sphere->center, layers, count)
                                       : 2 * sphere->radius;
    radius = larger(radius, whole * 0x1p-24);
    return radius < whole ? radius : INFINITY;
}
