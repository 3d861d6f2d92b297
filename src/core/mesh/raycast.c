// Boxes are tested in float32 and err toward a hit (Ize, "Robust BVH Ray Traversal"). Triangles are
// tested in double precision (Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection").
#include "core/mesh/raycast.h"

#include "core/base/compiler.h"

// The set that every processor has, so that a ray needs no dispatch.
#if defined(CULL_X86)
#include "core/base/wide_sse2.h"
#elif defined(CULL_NEON)
#include "core/base/wide_neon.h"
#elif defined(CULL_WASM)
#include "core/base/wide_wasm.h"
#else
#include "core/base/wide_scalar.h"
#endif

#include "core/spatial/kernel_slabs.h"

// A triangle reaches this share of its size past its edges, so that a ray aimed at an open edge or
// a T-junction is not lost to rounding.
#define EDGE_SLACK 0x1p-36

// Distances here are along the ray's longest axis, which keeps them in the range of a float.
typedef struct {
    const Mesh *mesh;
    Vec3 origin;
    int axes[3];     // the longest last, and turned so that a front face winds positively
    double shear[2]; // the other two axes' steps for each step along that one
    double forward;  // 1 or -1
    double from, to;
    float limit; // `to`, for boxes
    Side sides;
    double slack, end;       // for a line of sight; `end` is where `to` began
    const Triangle *nearest; // at `to`
} Walk;

typedef struct {
    uint32_t branch; // a node, or a part with PART_BIT
    float entry;
} Pending;

#define PART_BIT (UINT32_C(1) << 31)

static void prepare(Walk *walk, WideRay *wide, const Mesh *mesh, const MeshRay *ray, double speed) {
    Vec3 direction =
        xyz(ray->direction.x / speed, ray->direction.y / speed, ray->direction.z / speed);
    int longest = vec3_largest_axis(direction);
    int is_forward = direction.at[longest] > 0;
    walk->mesh = mesh;
    walk->origin = ray->origin;
    walk->axes[0] = (longest + 1 + is_forward) % 3;
    walk->axes[1] = (longest + 2 - is_forward) % 3;
    walk->axes[2] = longest;
    walk->shear[0] = direction.at[walk->axes[0]];
    walk->shear[1] = direction.at[walk->axes[1]];
    walk->forward = direction.at[longest];
    walk->from = ray->from * speed;
    walk->to = ray->to * speed;
    walk->end = walk->to;
    walk->limit = slab_limit(walk->to);
    walk->sides = ray->sides;
    walk->nearest = NULL;
    SlabRay rounded;
    slab_ray_aim(&rounded, ray->origin, direction, walk->from);
    if (walk->slack > 0) {
        slab_ray_thicken(&rounded, walk->slack);
    }
    wide_ray_prepare(wide, &rounded, NODE_WIDTH);
}

// Into the space in which the ray is the Z axis. A shared vertex always lands in the same place.
FORCE_INLINE Vec3 sheared(const Walk *walk, uint32_t vertex) {
    const float *position = walk->mesh->vertices.at[vertex];
    const int *axes = walk->axes;
    double z = (position[axes[2]] - walk->origin.at[axes[2]]) * walk->forward;
    return xyz(position[axes[0]] - walk->origin.at[axes[0]] - walk->shear[0] * z,
               position[axes[1]] - walk->origin.at[axes[1]] - walk->shear[1] * z, z);
}

static bool straddles_zero(double a, double b, double c, double tolerance) {
    return smaller(a, smaller(b, c)) <= tolerance && larger(a, larger(b, c)) >= -tolerance;
}

FORCE_INLINE void test_triangle(Walk *walk, const Triangle *triangle) {
    Vec3 a = sheared(walk, triangle->corners[0]);
    Vec3 b = sheared(walk, triangle->corners[1]);
    Vec3 c = sheared(walk, triangle->corners[2]);
    double u = b.x * c.y - b.y * c.x;
    double v = c.x * a.y - c.y * a.x;
    double w = a.x * b.y - a.y * b.x;
    double area = u + v + w;
    double outside = smaller(-smaller(u, smaller(v, w)), larger(u, larger(v, w)));
    if (!(outside < fabs(area) * EDGE_SLACK) ||
        !(walk->sides & (area > 0 ? SIDE_FRONT : SIDE_BACK))) {
        return;
    }
    double distance = a.z + (v * (b.z - a.z) + w * (c.z - a.z)) / area;
    // Seen edge on, u, v and w are all rounding, and can agree for a ray that passes far away.
    double tolerance = (fabs(a.z) + fabs(b.z) + fabs(c.z)) * EDGE_SLACK;
    if (distance >= walk->from && distance <= walk->to &&
        straddles_zero(a.x, b.x, c.x, tolerance) && straddles_zero(a.y, b.y, c.y, tolerance)) {
        walk->to = distance;
        walk->limit = slab_limit(distance);
        walk->nearest = triangle;
    }
}

// Whether the ray is on the inner side of an edge, or within the slack of it.
static bool is_within_edge(Vec3 from, Vec3 to, double winding, double slack) {
    return winding * (from.x * to.y - from.y * to.x) >=
           -slack * (fabs(to.x - from.x) + fabs(to.y - from.y));
}

static void test_grown_triangle(Walk *walk, const Triangle *triangle) {
    const double slack = walk->slack;
    Vec3 a = sheared(walk, triangle->corners[0]);
    Vec3 b = sheared(walk, triangle->corners[1]);
    Vec3 c = sheared(walk, triangle->corners[2]);
    if (!straddles_zero(a.x, b.x, c.x, slack) || !straddles_zero(a.y, b.y, c.y, slack)) {
        return;
    }
    Vec3 normal = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
    double winding = copysign(1, normal.z), offset = vec3_dot(normal, a);
    double unsheared = normal.z - normal.x * walk->shear[0] - normal.y * walk->shear[1];
    double on_plane = slack * vec3_manhattan(xyz(normal.x, normal.y, unsheared));
    if (winding * (offset - normal.z * walk->from) > on_plane &&
        winding * (normal.z * walk->end - offset) > on_plane && offset / normal.z <= walk->to &&
        is_within_edge(a, b, winding, slack) && is_within_edge(b, c, winding, slack) &&
        is_within_edge(c, a, winding, slack)) {
        walk->to = offset / normal.z;
        walk->limit = slab_limit(walk->to);
        walk->nearest = triangle;
    }
}

// A bit for each of the boxes that the ray meets before its nearest hit so far.
FORCE_INLINE uint32_t boxes_met(const Walk *walk, const WideRay *wide, const float *sides,
                                float entries[NODE_WIDTH]) {
    uint32_t missed = 0;
    for (int i = 0; i < NODE_WIDTH; i += LANES) {
        missed |= boxes_missed(wide, sides + i, walk->limit, entries + i) << i;
    }
    return ~missed & (uint32_t)low_bits(NODE_WIDTH);
}

FORCE_INLINE void test_part(Walk *walk, const WideRay *wide, const MeshPart *part) {
    float sides[SIDES * NODE_WIDTH], entries[NODE_WIDTH];
    for (int side = 0; side < SIDES; side++) {
        for (int leaf = 0; leaf < NODE_WIDTH; leaf++) {
            sides[side * NODE_WIDTH + leaf] =
                part_grid_line(part, side % 3, part->sides[side][leaf]);
        }
    }
    const Triangle *triangles = walk->mesh->triangles.at + part->first;
    for (uint32_t met = boxes_met(walk, wide, sides, entries); met; met &= met - 1) {
        unsigned leaf = lowest_bit(met);
        unsigned end = entries[leaf] <= walk->limit ? part->leaf_starts[leaf + 1] : 0;
        for (unsigned i = part->leaf_starts[leaf]; i < end; i++) {
            walk->slack > 0 ? test_grown_triangle(walk, &triangles[i])
                            : test_triangle(walk, &triangles[i]);
        }
    }
}

// Stacks the children that the ray meets, nearest last.
FORCE_INLINE Pending *open_mesh_node(const Walk *walk, const WideRay *wide, const MeshNode *node,
                                     Pending *top) {
    float entries[NODE_WIDTH];
    uint32_t met =
        boxes_met(walk, wide, (const float *)node, entries) & (uint32_t)low_bits(node->child_count);
    for (const Pending *first = top; met; met &= met - 1) {
        unsigned child = lowest_bit(met);
        Pending *place = top++;
        for (; place > first && place[-1].entry < entries[child]; place--) {
            place[0] = place[-1];
        }
        *place = (Pending){mesh_child_is_part(node, child) ? node->first_parts[child] | PART_BIT
                                                           : mesh_child_node(node, child),
                           entries[child]};
    }
    return top;
}

static void traverse(Walk *walk, const WideRay *wide) {
    const Mesh *mesh = walk->mesh;
    Pending stack[MAX_MESH_DEPTH * (NODE_WIDTH - 1) + 1];
    stack[0] = (Pending){mesh->parts.count == 1 ? PART_BIT : 0, -INFINITY};
    for (Pending *top = stack + 1; top > stack;) {
        Pending next = *--top;
        if (next.entry > walk->limit) {
            continue;
        }
        if (next.branch & PART_BIT) {
            test_part(walk, wide, &mesh->parts.at[next.branch & ~PART_BIT]);
        } else {
            top = open_mesh_node(walk, wide, &mesh->nodes.at[next.branch], top);
        }
    }
}

bool cull_mesh_intercept(const Mesh *mesh, const MeshRay *ray, double slack, MeshHit *hit) {
    double speed = vec3_largest(ray->direction);
    if (mesh->nodes.count == 0 || speed == 0 || !vec3_is_finite(ray->origin) ||
        !vec3_is_finite(ray->direction)) {
        return false;
    }
    Walk walk;
    WideRay wide;
    walk.slack = slack;
    prepare(&walk, &wide, mesh, ray, speed);
    traverse(&walk, &wide);
    if (walk.nearest) {
        *hit = (MeshHit){clamped(walk.to / speed, ray->from, ray->to), walk.nearest->number};
    }
    return walk.nearest != NULL;
}

bool cull_mesh_raycast(const Mesh *mesh, const MeshRay *ray, MeshHit *hit) {
    return cull_mesh_intercept(mesh, ray, 0, hit);
}
