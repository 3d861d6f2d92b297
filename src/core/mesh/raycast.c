// Boxes are tested in float32 and err toward a hit (Ize, "Robust BVH Ray Traversal"). Triangles are
// tested in double precision (Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection").
#include "core/mesh/raycast.h"

#include "core/base/compiler.h"

// A node is four lanes wide, which the set that every processor has is enough for.
#if defined(CULL_X86)
#include "core/base/wide_sse2.h"
#elif defined(CULL_NEON)
#include "core/base/wide_neon.h"
#elif defined(CULL_WASM)
#include "core/base/wide_wasm.h"
#else
#include "core/base/wide_scalar.h"
#endif

// Covers the roundings of a slab test, as a share of its distance.
#define SLAB_SLACK 0x1p-20f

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
    Side sides;
    const Triangle *nearest; // at `to`
} Walk;

typedef struct {
    Wide entry_origin, exit_origin; // rounded so that the slab grows
    Wide inverse;
    size_t entry_side, exit_side; // where they are among a node's floats
} Slab;

typedef struct {
    Slab axes[3];
    Wide from;
} Slabs;

typedef struct {
    MeshChild child;
    float entry;
} Pending;

static float grown(double distance) {
    return (float)smaller(distance + fabs(distance) * SLAB_SLACK, FLT_MAX);
}

static void prepare_slabs(Slabs *slabs, const Walk *walk, Vec3 direction) {
    for (size_t axis = 0; axis < 3; axis++) {
        double origin = walk->origin.at[axis];
        double padding = copysign(fabs(origin) * FLT_EPSILON + FLT_MIN, direction.at[axis]);
        size_t backward = padding < 0 ? 3 : 0;
        slabs->axes[axis] =
            (Slab){wide_splat((float)(origin + padding)), wide_splat((float)(origin - padding)),
                   wide_splat(1 / (float)direction.at[axis]), (axis + backward) * NODE_WIDTH,
                   (axis + 3 - backward) * NODE_WIDTH};
    }
    slabs->from = wide_splat(-grown(-walk->from));
}

static void prepare(Walk *walk, Slabs *slabs, const Mesh *mesh, const MeshRay *ray, double speed) {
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
    walk->sides = ray->sides;
    walk->nearest = NULL;
    prepare_slabs(slabs, walk, direction);
}

// Into the space in which the ray is the Z axis. A shared vertex always lands in the same place.
FORCE_INLINE Vec3 sheared(const Walk *walk, uint32_t vertex) {
    const float *position = walk->mesh->vertices.at[vertex];
    const int *axes = walk->axes;
    double z = (position[axes[2]] - walk->origin.at[axes[2]]) * walk->forward;
    return xyz(position[axes[0]] - walk->origin.at[axes[0]] - walk->shear[0] * z,
               position[axes[1]] - walk->origin.at[axes[1]] - walk->shear[1] * z, z);
}

static bool straddles_zero(double a, double b, double c, double reach) {
    return smaller(a, smaller(b, c)) <= reach && larger(a, larger(b, c)) >= -reach;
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
    double reach = (fabs(a.z) + fabs(b.z) + fabs(c.z)) * EDGE_SLACK;
    if (distance >= walk->from && distance <= walk->to && straddles_zero(a.x, b.x, c.x, reach) &&
        straddles_zero(a.y, b.y, c.y, reach)) {
        walk->to = distance;
        walk->nearest = triangle;
    }
}

// A bit for each child that the ray meets before `limit`. A ray along a slab makes a NaN only when
// it is just outside, where either answer will do.
FORCE_INLINE uint32_t children_met(const Slabs *slabs, const MeshNode *node, float limit,
                                   float entries[NODE_WIDTH]) {
    const float *sides = (const float *)node;
    uint32_t missed = 0;
    for (int i = 0; i < NODE_WIDTH; i += LANES) {
        Wide entry = slabs->from;
        Wide exit = wide_splat(limit);
        for (int axis = 0; axis < 3; axis++) {
            const Slab *slab = &slabs->axes[axis];
            Wide to_entry = wide_sub(wide_load(sides + slab->entry_side + i), slab->entry_origin);
            Wide to_exit = wide_sub(wide_load(sides + slab->exit_side + i), slab->exit_origin);
            entry = wide_max(wide_mul(to_entry, slab->inverse), entry);
            exit = wide_min(wide_mul(to_exit, slab->inverse), exit);
        }
        exit = wide_max(wide_mul(exit, wide_splat(1 + SLAB_SLACK)),
                        wide_mul(exit, wide_splat(1 - SLAB_SLACK)));
        wide_store(entries + i, entry);
        missed |= mask_bits(wide_less(exit, entry)) << i;
    }
    return ~missed & (uint32_t)low_bits(NODE_WIDTH);
}

// Goes down by the nearest child each time, and leaves the others on the stack, nearest last.
// Returns a leaf, which is empty if the ray misses.
FORCE_INLINE MeshChild descend(const Walk *walk, const Slabs *slabs, MeshChild child,
                               Pending **top) {
    float limit = grown(walk->to);
    while (child.count == 0) {
        const MeshNode *node = &walk->mesh->nodes.at[child.first];
        float entries[NODE_WIDTH];
        uint32_t met = children_met(slabs, node, limit, entries);
        if (!met) {
            return (MeshChild){0, 0};
        }
        Pending nearest = {node->children[lowest_bit(met)], entries[lowest_bit(met)]};
        for (Pending *first = *top; (met &= met - 1) != 0;) {
            Pending other = {node->children[lowest_bit(met)], entries[lowest_bit(met)]};
            Pending farther = other.entry < nearest.entry ? nearest : other;
            nearest = other.entry < nearest.entry ? other : nearest;
            Pending *place = (*top)++;
            for (; place > first && place[-1].entry < farther.entry; place--) {
                place[0] = place[-1];
            }
            *place = farther;
        }
        child = nearest.child;
    }
    return child;
}

static void traverse(Walk *walk, const Slabs *slabs, bool any_will_do) {
    Pending stack[MAX_MESH_DEPTH * (NODE_WIDTH - 1) + 1];
    stack[0] = (Pending){{0, 0}, -INFINITY};
    for (Pending *top = stack + 1; top > stack && !(any_will_do && walk->nearest);) {
        Pending next = *--top;
        if (next.entry > grown(walk->to)) {
            continue;
        }
        MeshChild leaf = descend(walk, slabs, next.child, &top);
        for (uint32_t i = 0; i < leaf.count; i++) {
            test_triangle(walk, &walk->mesh->triangles.at[leaf.first + i]);
        }
    }
}

static bool cast(const Mesh *mesh, const MeshRay *ray, bool any_will_do, MeshHit *hit) {
    double speed = vec3_largest(ray->direction);
    if (mesh->nodes.count == 0 || speed == 0 || !vec3_is_finite(ray->origin) ||
        !vec3_is_finite(ray->direction)) {
        return false;
    }
    Walk walk;
    Slabs slabs;
    prepare(&walk, &slabs, mesh, ray, speed);
    traverse(&walk, &slabs, any_will_do);
    if (walk.nearest) {
        *hit = (MeshHit){clamped(walk.to / speed, ray->from, ray->to), walk.nearest->number};
    }
    return walk.nearest != NULL;
}

bool cull_mesh_raycast(const Mesh *mesh, const MeshRay *ray, MeshHit *hit) {
    return cast(mesh, ray, false, hit);
}

bool cull_mesh_blocks(const Mesh *mesh, const MeshRay *ray) {
    MeshHit hit;
    return cast(mesh, ray, true, &hit);
}
