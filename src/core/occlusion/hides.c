#include "core/occlusion/hides.h"

uint32_t cull_depth_hidden_boxes(const DepthBuffer *buffer, Boxes boxes) {
    const Projection *projection = &buffer->projection;
    if (!boxes.rows || !projection->is_sound) {
        return 0;
    }
    BoxAxes axes = {projection, .scale = 1};
    for (int i = 0; i < 3; i++) {
        axes.placement.rows[i] = plane_through(projection->origin, projection->axes[i]);
        axes.offsets[i] = -projection->origin.at[i];
        for (int row = 0; row < 3; row++) {
            axes.normals[i].at[row] = projection->axes[row].at[i];
        }
    }
    return buffer->raster->hidden_boxes(buffer, &projection->boxes, &axes, boxes);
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
    space->opening = NULL;
    space->projection =
        cull_projection_for_boxes(projection, &placement, &whole->local.box, margin);
    cull_box_axes(&space->axes, projection, &placement, margin);
}

// One box as it is tested.
typedef struct {
    ScreenRect rectangle;
    Outline outline;
} Silhouette;

// False if it is off the picture.
static bool find_silhouette(const BoxSpace *space, const Aabb *box, Silhouette *silhouette) {
    const DepthBuffer *buffer = space->buffer;
    const LoneBox lone = {.box = float_box_padded(box)};
    ScreenRects rectangles;
    if (!buffer->raster->project(&space->projection, &buffer->projection.picture,
                                 (Boxes){(const float *)&lone, 1, 1}, &rectangles)) {
        return false;
    }
    silhouette->rectangle = rectangle_at(&rectangles, 0);
    cull_outline_box(&silhouette->outline, &space->axes, box);
    return true;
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

// A node's children in a picture.
typedef struct {
    Boxes boxes;
    ScreenRects rectangles;
} Children;

static void project_children(const BoxSpace *space, const MeshNode *node, uint32_t rows,
                             Children *children) {
    const DepthBuffer *buffer = space->buffer;
    children->boxes = (Boxes){(const float *)node, NODE_WIDTH, rows};
    children->boxes.rows = buffer->raster->project(&space->projection, &buffer->projection.picture,
                                                   children->boxes, &children->rectangles);
}

// A node only goes by its rectangle, since its parts have the last word. So does a part whose
// rectangle has more than `most_area`.
static bool shows_child(BoxSpace *space, const MeshNode *node, const Children *children,
                        unsigned child, float most_area) {
    const DepthBuffer *buffer = space->buffer;
    const ScreenRect rectangle = rectangle_at(&children->rectangles, child);
    return mesh_child_is_part(node, child) && !(rectangle_area(&rectangle) > most_area)
               ? buffer->raster->shows_box(buffer, &space->axes, &children->rectangles,
                                           children->boxes, child, &space->opening)
               : buffer->raster->shows_rectangle(buffer, &rectangle);
}

// A part that spans this share of the picture is on so many fragments that its outline takes longer
// to test than its few triangles take to draw.
#define LARGE_PART_SHARE 0.125f

uint32_t cull_depth_children_seen(BoxSpace *space, const MeshNode *node, uint32_t rows) {
    if (!rows || !space->buffer->projection.is_sound) {
        return rows;
    }
    Children children;
    project_children(space, node, rows, &children);
    const float most_area = LARGE_PART_SHARE * rectangle_area(&space->buffer->projection.picture);
    uint32_t seen = 0;
    for (rows = children.boxes.rows; rows; rows &= rows - 1) {
        seen |= (uint32_t)shows_child(space, node, &children, lowest_bit(rows), most_area)
                << lowest_bit(rows);
    }
    return seen;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_MESH_DEPTH
static bool shows_parts(BoxSpace *space, const Mesh *mesh, const MeshNode *node) {
    Children children;
    project_children(space, node, (uint32_t)low_bits(node->child_count), &children);
    for (uint32_t rows = children.boxes.rows; rows; rows &= rows - 1) {
        const unsigned child = lowest_bit(rows);
        if (shows_child(space, node, &children, child, INFINITY) &&
            (mesh_child_is_part(node, child) ||
             shows_parts(space, mesh, &mesh->nodes.at[mesh_child_node(node, child)]))) {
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
    if (shows_point(buffer, mat4_point(&shape->transform, sample))) {
        return false;
    }
    BoxSpace space;
    cull_depth_box_space(&space, buffer, &box);
    if (has_parts) {
        return !shows_parts(&space, mesh, mesh->nodes.at);
    }
    Silhouette own;
    return !find_silhouette(&space, &box.local.box, &own) ||
           !buffer->raster->shows(buffer, &own.rectangle, &own.outline) ||
           (shape->local.is_sphere && !shows_sphere(buffer, shape, &own.rectangle));
}

static bool shows_in(const DepthBuffer *buffer, const Fragment *fragment,
                     const Silhouette *silhouette) {
    return buffer->raster->shows_in(buffer, fragment, &silhouette->rectangle, &silhouette->outline);
}

bool cull_depth_find_blocker(const DepthBuffer *buffer, const PlacedShape *shape,
                             bool (*counts)(const void *judge, uint32_t slot), const void *judge,
                             uint32_t *blocker) {
    const PlacedShape box = box_of_shape(shape);
    const Vec3 center = cull_aabb_center(&box.local.box, vec3_splat(0));
    BoxSpace space;
    Silhouette whole, middle;
    cull_depth_box_space(&space, buffer, &box);
    *blocker = NO_ID;
    if (!find_silhouette(&space, &box.local.box, &whole)) {
        return false;
    }
    const bool has_middle = find_silhouette(&space, &(Aabb){center, center}, &middle);
    bool is_covered = false;
    int best = 0;
    for (size_t i = 0; i < buffer->fragments.all.count; i++) {
        const Fragment *fragment = &buffer->fragments.all.at[i];
        Fragment open = *fragment;
        open.nearness = (Line){.c = projection_horizon(&buffer->projection)};
        if (fragment->slot == NO_ID || !shows_in(buffer, &open, &whole)) {
            continue;
        }
        // The box of a mesh or a sphere may show where they do not.
        const int fitness = shows_in(buffer, fragment, &whole)
                                ? 1
                                : 2 + (has_middle && shows_in(buffer, &open, &middle));
        is_covered = true;
        if (fitness > best && counts(judge, fragment->slot)) {
            best = fitness;
            *blocker = fragment->slot;
        }
    }
    return is_covered;
}
