// A node is measured by the box that has the moments of its surface, so that a wall is as solid
// when it is turned as when it lies along an axis.
#include "core/mesh/widths.h"

// A closed thing has the area of its outline in front, again behind, and some more on its sides.
#define LEAST_AREA_PER_OUTLINE 2.2

// So much area may still leave holes, as in a bush.
#define CLUMP_SHARE (1.0 / 3)

// A larger node has that area by holding rooms, and their knobs are no wider for it.
enum { MAX_CLUMP_PARTS = 64 };

// Integrals over a surface: of 1, of each coordinate, and of its products with itself and the next.
typedef struct {
    double area;
    Vec3 first, squares, products;
} Moments;

// Each coordinate times itself for a step of 0, and times the next for 1.
static Vec3 times_next(Vec3 a, int step) {
    return xyz(a.x * a.at[step], a.y * a.at[1 + step], a.z * a.at[(2 + step) % 3]);
}

static void add_moments(Moments *sum, Moments more) {
    *sum = (Moments){sum->area + more.area, vec3_add(sum->first, more.first),
                     vec3_add(sum->squares, more.squares), vec3_add(sum->products, more.products)};
}

// The middles of a triangle's edges have its moments, with a third of its area each.
static Moments moments_of_part(const Mesh *mesh, const MeshPart *part) {
    const Vec3 origin = vec3_from_floats(mesh->vertices.at[0]);
    Moments sum = {0};
    for (uint32_t i = part->first; i < part->first + part_surface_count(part); i++) {
        const Triangle *triangle = &mesh->triangles.at[i];
        const double third = vec3_length(mesh_triangle_turn(mesh, triangle)) / 6;
        for (int corner = 0; corner < 3; corner++) {
            const Vec3 ends = vec3_add(mesh_corner(mesh, triangle, corner),
                                       mesh_corner(mesh, triangle, (corner + 1) % 3));
            const Vec3 middle = vec3_sub(vec3_scale(ends, 0.5), origin);
            add_moments(&sum, (Moments){third, vec3_scale(middle, third),
                                        vec3_scale(times_next(middle, 0), third),
                                        vec3_scale(times_next(middle, 1), third)});
        }
    }
    return sum;
}

// 0 unless it is solid. A box's side is the root of twelve variances, and its largest outline and
// its diagonal follow from the invariants of those.
static double width_of(Moments moments) {
    const double scale = 1 / (moments.area + DBL_MIN);
    const Vec3 mean = vec3_scale(moments.first, scale);
    const Vec3 variances = vec3_sub(vec3_scale(moments.squares, scale), times_next(mean, 0)),
               covariances = vec3_sub(vec3_scale(moments.products, scale), times_next(mean, 1));
    const double minors =
        vec3_manhattan(times_next(variances, 1)) - vec3_dot(covariances, covariances);
    const double outline = 12 * sqrt(larger(minors, 0)),
                 diagonal = sqrt(12 * vec3_manhattan(variances));
    return moments.area > LEAST_AREA_PER_OUTLINE * outline ? outline / (diagonal + DBL_MIN) : 0;
}

static void widen_parts(const MeshPart *parts, uint32_t count, float width, float *widths) {
    for (uint32_t i = parts->first; i < parts[count - 1].first + parts[count - 1].count; i++) {
        widths[i] = glm_max(widths[i], width);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_MESH_DEPTH
static Moments widen_node(const Mesh *mesh, const MeshNode *node, float *widths) {
    Moments sum = {0};
    for (unsigned child = 0; child < node->child_count; child++) {
        add_moments(&sum,
                    mesh_child_is_part(node, child)
                        ? moments_of_part(mesh, &mesh->parts.at[node->first_parts[child]])
                        : widen_node(mesh, &mesh->nodes.at[mesh_child_node(node, child)], widths));
    }
    const uint32_t first = node->first_parts[0], count = node->first_parts[NODE_WIDTH] - first;
    if (count <= MAX_CLUMP_PARTS) {
        widen_parts(mesh->parts.at + first, count,
                    (float)smaller(CLUMP_SHARE * width_of(sum), FLT_MAX), widths);
    }
    return sum;
}

void cull_widen_by_clumps(const Mesh *mesh, float *widths) {
    widen_node(mesh, mesh->nodes.at, widths);
}
