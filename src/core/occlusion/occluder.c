#include "core/occlusion/occluder.h"

// The cube from 0 to 1 as a cluster, facing outward: the faces at -x, +x, -y, +y, -z and +z.
enum { BOX_QUADS = 6 };
static const float CUBE_CORNERS[CLUSTER_COLUMNS * BOX_QUADS + CLUSTER_PADDING] = {
    0, 1, 0, 0, 0, 0, // a.x
    0, 0, 0, 1, 0, 0, // a.y
    0, 0, 0, 0, 0, 1, // a.z
    0, 1, 1, 0, 0, 1, // b.x
    0, 1, 0, 1, 1, 0, // b.y
    1, 0, 0, 1, 0, 1, // b.z
    0, 1, 1, 1, 1, 1, // c.x
    1, 1, 0, 1, 1, 1, // c.y
    1, 1, 1, 1, 0, 1, // c.z
    0, 1, 0, 1, 1, 0, // d.x
    1, 0, 0, 1, 0, 1, // d.y
    0, 1, 1, 0, 0, 1, // d.z
};

static const uint16_t CUBE_PAIRS = (1 << BOX_QUADS) - 1;
static const Clusters CUBE = {.quad_count = BOX_QUADS,
                              .corners.at = (float *)CUBE_CORNERS,
                              .pairs.at = (uint16_t *)&CUBE_PAIRS};

// Clipping is accurate only so far from the eye, so a box is cut off there, infinite or not.
static Aabb within_reach(const Projection *projection, const Aabb *box, const Mat4 *transform) {
    const double reach_per_distance = 1e7;
    Mat4 inverse;
    Aabb world = cull_aabb_transformed(box, transform);
    double size = vec3_largest(vec3_sub(world.max, world.min));
    if (size <= reach_per_distance * projection->depth_unit) {
        return *box;
    }
    double distance =
        vec3_distance(projection->origin, aabb_nearest_point(&world, projection->origin));
    double reach = reach_per_distance * (distance + projection->depth_unit);
    if (size <= reach || !cull_mat4_invert(transform, &inverse)) {
        return *box;
    }
    Aabb around = aabb_around(projection->origin, vec3_splat(reach));
    around = cull_aabb_transformed(&around, &inverse);
    return (Aabb){vec3_max(box->min, around.min), vec3_min(box->max, around.max)};
}

static bool place_box(const Projection *projection, const PlacedOccluder *occluder,
                      Placement *placement) {
    if (aabb_is_empty(&occluder->local.box)) {
        return false;
    }
    Aabb part = within_reach(projection, &occluder->local.box, &occluder->transform);
    if (aabb_is_empty(&part) ||
        !cull_projection_place(projection, &occluder->transform, &part, placement)) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        Plane *row = &placement->rows[i];
        row->offset = plane_distance(row, part.min);
        for (int axis = 0; axis < 3; axis++) {
            row->normal.at[axis] *= part.max.at[axis] - part.min.at[axis];
        }
    }
    return true;
}

bool cull_occluder_place(const Projection *projection, const PlacedOccluder *occluder,
                         ProjectedOccluder *placed) {
    const Mesh *mesh = occluder->mesh;
    Placement *placement = &placed->placement;
    placed->clusters = mesh ? &mesh->clusters : &CUBE;
    if (placed->clusters->quad_count == 0) {
        return false;
    }
    clusters_prefetch(placed->clusters, 0);
    if (!(mesh ? cull_projection_place(projection, &occluder->transform, &mesh->bounds, placement)
               : place_box(projection, occluder, placement))) {
        return false;
    }
    Side side = mesh ? mesh->side : SIDE_FRONT;
    placed->side = placement->mirrored && side != SIDE_BOTH ? side ^ SIDE_BOTH : side;
    if (mesh && mesh->clusters.level_count > 0) {
        placed->boxes = cull_projection_for_boxes(projection, placement->rows, mesh->bounds.min);
    }
    return true;
}
