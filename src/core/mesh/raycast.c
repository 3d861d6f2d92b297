// Boxes are tested in float32 and err toward a hit (Ize, "Robust BVH Ray Traversal"). Triangles are
// tested in double precision (Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection").
#include "core/mesh/raycast.h"

#include "core/base/compiler.h"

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

    int entry_side[3];
    float entry_origin[3], exit_origin[3]; // rounded so that every slab grows
    float inverse[3];
} Walk;

typedef struct {
    MeshChild child;
    float entry;
} Pending;

static void prepare_slabs(Walk *walk, Vec3 direction) {
    for (int axis = 0; axis < 3; axis++) {
        double origin = walk->origin.at[axis];
        double padding = copysign(fabs(origin) * FLT_EPSILON + FLT_MIN, direction.at[axis]);
        walk->entry_side[axis] = padding < 0;
        walk->entry_origin[axis] = (float)(origin + padding);
        walk->exit_origin[axis] = (float)(origin - padding);
        walk->inverse[axis] = 1 / (float)direction.at[axis];
    }
}

static void prepare(Walk *walk, const Mesh *mesh, const MeshRay *ray, double speed) {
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
    prepare_slabs(walk, direction);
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

static float grown(double distance) {
    return (float)(distance + fabs(distance) * SLAB_SLACK);
}

// Adds the children that the ray meets, the nearest last, and returns the new top. A NaN, from a
// ray that lies in a side, loses each comparison and so rules nothing out.
FORCE_INLINE Pending *push_children(const Walk *walk, const MeshNode *node, Pending *top) {
    float entries[NODE_WIDTH], exits[NODE_WIDTH];
    for (int i = 0; i < NODE_WIDTH; i++) {
        entries[i] = -grown(-walk->from);
        exits[i] = grown(walk->to);
    }
    for (int axis = 0; axis < 3; axis++) {
        const float *near = node->sides[walk->entry_side[axis]][axis];
        const float *far = node->sides[!walk->entry_side[axis]][axis];
        for (int i = 0; i < NODE_WIDTH; i++) {
            float entry = (near[i] - walk->entry_origin[axis]) * walk->inverse[axis];
            float exit = (far[i] - walk->exit_origin[axis]) * walk->inverse[axis];
            entries[i] = entry > entries[i] ? entry : entries[i];
            exits[i] = exit < exits[i] ? exit : exits[i];
        }
    }
    Pending *first = top;
    for (int i = 0; i < NODE_WIDTH; i++) {
        if (entries[i] - exits[i] <= fabsf(entries[i]) * SLAB_SLACK && entries[i] < INFINITY) {
            Pending *place = top++;
            for (; place > first && place[-1].entry < entries[i]; place--) {
                place[0] = place[-1];
            }
            *place = (Pending){node->children[i], entries[i]};
        }
    }
    return top;
}

static void traverse(Walk *walk, bool any_will_do) {
    Pending stack[MAX_MESH_DEPTH * (NODE_WIDTH - 1) + 1];
    stack[0] = (Pending){{0, 0}, -INFINITY};
    for (Pending *top = stack + 1; top > stack && !(any_will_do && walk->nearest);) {
        Pending next = *--top;
        if (next.entry > grown(walk->to)) {
            continue;
        }
        if (next.child.count == 0) {
            top = push_children(walk, &walk->mesh->nodes.at[next.child.first], top);
        }
        for (uint32_t i = 0; i < next.child.count; i++) {
            test_triangle(walk, &walk->mesh->triangles.at[next.child.first + i]);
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
    prepare(&walk, mesh, ray, speed);
    traverse(&walk, any_will_do);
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
