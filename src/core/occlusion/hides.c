#include "core/occlusion/hides.h"

static uint32_t hidden_rows(const DepthBuffer *buffer, const BoxProjection *projection,
                            const BoxAxes *axes, Boxes boxes) {
    return boxes.rows && buffer->projection.is_sound
               ? buffer->raster->hidden_boxes(buffer, projection, axes, boxes)
               : 0;
}

uint32_t cull_depth_hidden_boxes(const DepthBuffer *buffer, Boxes boxes) {
    const Projection *projection = &buffer->projection;
    BoxAxes axes = {projection, .scale = 1};
    for (int i = 0; i < 3; i++) {
        axes.placement.rows[i] = plane_through(projection->origin, projection->axes[i]);
        axes.offsets[i] = -projection->origin.at[i];
        for (int row = 0; row < 3; row++) {
            axes.normals[i].at[row] = projection->axes[row].at[i];
        }
    }
    return hidden_rows(buffer, &projection->boxes, &axes, boxes);
}

// Six columns of a single row, with room for a vector to be read from the last.
typedef struct {
    FloatBox box;
    float padding[MAX_LANES];
} LoneBox;

bool cull_depth_hides_box(const DepthBuffer *buffer, const FloatBox *box) {
    const LoneBox lone = {.box = *box};
    return cull_depth_hidden_boxes(buffer, (Boxes){(const float *)&lone, 1, 1});
}

void cull_depth_box_space(BoxSpace *space, const DepthBuffer *buffer, const PlacedShape *whole) {
    const Projection *projection = &buffer->projection;
    const Placement placement = cull_projection_place(projection, &whole->transform);
    const double margin = whole->margin + cull_shape_rounding(whole);
    space->buffer = buffer;
    space->projection =
        cull_projection_for_boxes(projection, &placement, &whole->local.box, margin);
    cull_box_axes(&space->axes, projection, &placement, margin);
}

uint32_t cull_depth_hidden_within(const BoxSpace *space, Boxes boxes) {
    return hidden_rows(space->buffer, &space->projection, &space->axes, boxes);
}

static bool shows_sphere(const DepthBuffer *buffer, const PlacedShape *shape,
                         const ScreenRect *rectangle) {
    const Projection *projection = &buffer->projection;
    Sphere sphere = cull_sphere_transformed(&shape->local.sphere, &shape->transform);
    sphere.center = view_vector(projection, vec3_sub(sphere.center, projection->origin));
    sphere.radius += (shape->margin + cull_shape_rounding(shape)) * sqrt(3.01);
    Outline outline;
    cull_outline_sphere(&outline, projection, &sphere);
    return buffer->raster->shows(buffer, rectangle, &outline);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_MESH_DEPTH
static bool shows_parts(const BoxSpace *space, const Mesh *mesh, const MeshNode *node) {
    const DepthBuffer *buffer = space->buffer;
    const Boxes boxes = {(const float *)node, NODE_WIDTH, (uint32_t)low_bits(node->child_count)};
    ScreenRects rectangles;
    for (uint32_t rows = buffer->raster->project(&space->projection, &buffer->projection.picture,
                                                 boxes, &rectangles);
         rows; rows &= rows - 1) {
        const unsigned child = lowest_bit(rows);
        const ScreenRect rectangle = rectangle_at(&rectangles, child);
        if (buffer->raster->shows_rectangle(buffer, &rectangle) &&
            (mesh_child_is_part(node, child)
                 ? !cull_depth_hidden_within(space, (Boxes){boxes.sides + child, NODE_WIDTH, 1})
                 : shows_parts(space, mesh, &mesh->nodes.at[mesh_child_node(node, child)]))) {
            return true;
        }
    }
    return false;
}

// One point settles most of what is in plain sight.
static bool shows_point(const DepthBuffer *buffer, Vec3 point) {
    const Projection *projection = &buffer->projection;
    point = view_vector(projection, vec3_sub(point, projection->origin));
    if (projection->perspective && !(point.z > LEAST_DEPTH)) {
        return false;
    }
    const double scale = projection->perspective ? 1 / point.z : 1;
    const float x = (float)(point.x * scale), y = (float)(point.y * scale);
    return buffer->raster->shows_rectangle(
        buffer, &(ScreenRect){x, x, y, y, (float)(projection->perspective ? scale : -point.z)});
}

static PlacedShape box_of_shape(const PlacedShape *shape) {
    PlacedShape box = *shape;
    box.local = (Shape){.box = shape_box(&shape->local)};
    return box;
}

bool cull_depth_hides_shape(const DepthBuffer *buffer, const PlacedShape *shape, const Mesh *mesh) {
    const PlacedShape box = box_of_shape(shape);
    if (!buffer->projection.is_sound || !aabb_is_finite(&box.local.box)) {
        const Aabb bounds = cull_shape_bounds(shape);
        const FloatBox world = float_box_padded(&bounds);
        return cull_depth_hides_box(buffer, &world);
    }
    const bool has_parts = mesh && mesh->parts.count > 1;
    const Vec3 sample = has_parts ? vec3_from_floats(mesh->vertices.at[0])
                                  : vec3_scale(vec3_add(box.local.box.min, box.local.box.max), 0.5);
    const Projection *projection = &buffer->projection;
    if (shows_point(buffer, mat4_point(&shape->transform, sample))) {
        return false;
    }
    BoxSpace space;
    cull_depth_box_space(&space, buffer, &box);
    if (has_parts) {
        return !shows_parts(&space, mesh, mesh->nodes.at);
    }
    const LoneBox lone = {.box = float_box_padded(&box.local.box)};
    ScreenRects rectangles;
    if (!buffer->raster->project(&space.projection, &projection->picture,
                                 (Boxes){(const float *)&lone, 1, 1}, &rectangles)) {
        return true;
    }
    const ScreenRect rectangle = rectangle_at(&rectangles, 0);
    Outline outline;
    cull_outline_box(&outline, &space.axes, &box.local.box);
    return !buffer->raster->shows(buffer, &rectangle, &outline) ||
           (shape->local.is_sphere && !shows_sphere(buffer, shape, &rectangle));
}

bool cull_depth_find_blocker(const DepthBuffer *buffer, const PlacedShape *shape,
                             bool (*counts)(const void *judge, uint32_t slot), const void *judge,
                             uint32_t *blocker) {
    const PlacedShape box = box_of_shape(shape);
    const Vec3 center = cull_aabb_center(&box.local.box, vec3_splat(0));
    BoxSpace space;
    Outline whole, middle;
    cull_depth_box_space(&space, buffer, &box);
    cull_outline_box(&whole, &space.axes, &box.local.box);
    cull_outline_box(&middle, &space.axes, &(Aabb){center, center});
    bool is_covered = false;
    int best = 0;
    *blocker = NO_ID;
    for (size_t i = 0; i < buffer->fragments.all.count; i++) {
        const Fragment *fragment = &buffer->fragments.all.at[i];
        Fragment open = *fragment;
        open.nearness = (Line){.c = projection_horizon(&buffer->projection)};
        if (fragment->slot == NO_ID || !buffer->raster->shows_in(&open, &whole)) {
            continue;
        }
        // The box of a mesh or a sphere may show where they do not.
        const int fitness = buffer->raster->shows_in(fragment, &whole)
                                ? 1
                                : 2 + buffer->raster->shows_in(&open, &middle);
        is_covered = true;
        if (fitness > best && counts(judge, fragment->slot)) {
            best = fitness;
            *blocker = fragment->slot;
        }
    }
    return is_covered;
}
