// Drawing meshes, by their clusters from the nearest on, and solid boxes.
#include "core/occlusion/raster.h"

typedef struct {
    DepthBuffer *buffer;
    const Mesh *mesh;
    Placement placement;
    BoxProjection boxes;
    Side side;
    size_t budget; // what is left of it
} Drawing;

static Side side_in_picture(Side side, const Placement *placement) {
    return placement->mirrored && side != SIDE_BOTH ? side ^ SIDE_BOTH : side;
}

static size_t triangles_in(uint32_t pairs, uint32_t quads) {
    return quads + (size_t)bit_count(pairs & ((1U << quads) - 1));
}

static void draw_cluster(Drawing *drawing, uint32_t cluster) {
    const Clusters *clusters = &drawing->mesh->clusters;
    uint32_t size = run_length(clusters->quad_count, CLUSTER_QUADS, cluster), count = size;
    while (triangles_in(clusters->pairs.at[cluster], count) > drawing->budget) {
        count--;
    }
    drawing->buffer->raster->draw(drawing->buffer, &drawing->placement, drawing->side,
                                  cluster_at(clusters, cluster), size, count);
    drawing->budget -= triangles_in(clusters->pairs.at[cluster], count);
}

// Each is placed by how many come before it, which takes no branch.
static void order_nearest_first(const float *nearest, uint32_t count, uint32_t *order) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = 0;
        for (uint32_t other = 0; other < count; other++) {
            place += other < i ? nearest[other] >= nearest[i] : nearest[other] > nearest[i];
        }
        order[place] = i;
    }
}

// Draws a child of a level's nodes.
static void draw_branch(Drawing *drawing, int level, uint32_t branch) {
    if (level == 0) {
        draw_cluster(drawing, branch);
        return;
    }
    const DepthBuffer *buffer = drawing->buffer;
    const Clusters *clusters = &drawing->mesh->clusters;
    const ClusterNode *node = &clusters->nodes.at[clusters->levels[level - 1].first_node + branch];
    uint32_t count =
        run_length(clusters->levels[level - 1].child_count, CLUSTER_NODE_WIDTH, branch);
    ScreenRects rectangles;
    uint32_t in_view =
        buffer->raster->project(buffer, &drawing->boxes, (const float *)node, CLUSTER_NODE_WIDTH,
                                (uint32_t)low_bits(count), false, &rectangles);
    uint32_t order[CLUSTER_NODE_WIDTH];
    order_nearest_first(rectangles.nearest, count, order);
    for (uint32_t i = 0; i < count && drawing->budget > 0; i++) {
        ScreenRect rectangle = rectangle_at(&rectangles, order[i]);
        if (in_view >> order[i] & 1 && !buffer->raster->hides_for_good(buffer, &rectangle)) {
            draw_branch(drawing, level - 1, branch * CLUSTER_NODE_WIDTH + order[i]);
        }
    }
}

size_t cull_depth_draw_mesh(DepthBuffer *buffer, const Mesh *mesh, const Mat4 *transform,
                            size_t budget) {
    Drawing drawing = {.buffer = buffer, .mesh = mesh, .budget = budget};
    if (budget == 0 || mesh->triangles.count == 0 ||
        !cull_projection_place(&buffer->projection, transform, &mesh->bounds, &drawing.placement)) {
        return 0;
    }
    drawing.side = side_in_picture(mesh->side, &drawing.placement);
    if (mesh->clusters.level_count > 0) {
        drawing.boxes = cull_projection_for_boxes(&buffer->projection, drawing.placement.rows,
                                                  mesh->bounds.min);
    }
    draw_branch(&drawing, mesh->clusters.level_count, 0);
    return budget - drawing.budget;
}

// The cube from 0 to 1 as a cluster, facing outward: the faces at -x, +x, -y, +y, -z and +z.
enum { BOX_QUADS = 6 };
static const float CUBE[CLUSTER_COLUMNS * BOX_QUADS + CLUSTER_PADDING] = {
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

// Clipping is accurate only so far from the eye, so a box is cut off there, infinite or not.
static Aabb within_reach(const Projection *projection, const Aabb *box, const Mat4 *transform) {
    const double reach_per_distance = 1e7;
    Mat4 inverse;
    Aabb world = cull_aabb_transformed(box, transform);
    double distance =
        vec3_distance(projection->origin, aabb_nearest_point(&world, projection->origin));
    double reach = reach_per_distance * (distance + projection->depth_unit);
    if (vec3_largest(vec3_sub(world.max, world.min)) <= reach ||
        !cull_mat4_invert(transform, &inverse)) {
        return *box;
    }
    Aabb around = aabb_around(projection->origin, vec3_splat(reach));
    around = cull_aabb_transformed(&around, &inverse);
    return (Aabb){vec3_max(box->min, around.min), vec3_min(box->max, around.max)};
}

size_t cull_depth_draw_box(DepthBuffer *buffer, const Aabb *box, const Mat4 *transform,
                           size_t budget) {
    if (budget < BOX_TRIANGLES || aabb_is_empty(box)) {
        return 0;
    }
    Aabb part = within_reach(&buffer->projection, box, transform);
    Placement placement;
    if (aabb_is_empty(&part) ||
        !cull_projection_place(&buffer->projection, transform, &part, &placement)) {
        return 0;
    }
    for (int i = 0; i < 3; i++) {
        Plane *row = &placement.rows[i];
        row->offset = plane_distance(row, part.min);
        for (int axis = 0; axis < 3; axis++) {
            row->normal.at[axis] *= part.max.at[axis] - part.min.at[axis];
        }
    }
    buffer->raster->draw(buffer, &placement, side_in_picture(SIDE_FRONT, &placement), CUBE,
                         BOX_QUADS, BOX_QUADS);
    return BOX_TRIANGLES;
}
