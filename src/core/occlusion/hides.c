// Whether bounds are hidden: by their rectangle, and failing that by their own outline and faces.
#include "core/geometry/shape.h"
#include "core/occlusion/raster.h"

// One lookup settles most of what is in plain sight.
static bool point_shows(const DepthBuffer *buffer, Vec3 point) {
    const Projection *projection = &buffer->projection;
    point = vec3_sub(point, projection->origin);
    double depth = vec3_dot(projection->rows[2], point);
    double scale = projection->perspective ? 1 / larger(depth, LEAST_DEPTH) : 1;
    double x = vec3_dot(projection->rows[0], point) * scale + 0.5;
    double y = vec3_dot(projection->rows[1], point) * scale + 0.5;
    if (!(x >= 0 && x < buffer->width && y >= 0 && y < buffer->height)) {
        return false;
    }
    return depth_nearness(buffer, (unsigned)x, (unsigned)y) <=
           (projection->perspective ? scale : -depth);
}

static Parallelepiped placed_box(const DepthBuffer *buffer, const Aabb *box, const Mat4 *transform,
                                 double margin) {
    Vec3 half = vec3_scale(vec3_sub(box->max, box->min), 0.5);
    Parallelepiped placed = {.center = mat4_point(transform, vec3_add(box->min, half))};
    // No face is left without a normal, and the rounding of the centre is covered.
    double least = 0x1p-44 * larger(vec3_largest(box->min), vec3_largest(box->max));
    for (int axis = 0; axis < 3; axis++) {
        placed.axes[axis] = vec3_scale(mat4_column(transform, axis), half.at[axis] + least);
    }
    placed.margin = margin + 0x1p-44 * (vec3_manhattan(placed.center) +
                                        vec3_manhattan(buffer->projection.origin));
    return placed;
}

// Its outline is no tighter than a rectangle of a few subtiles.
static bool has_outline(const ScreenRect *rectangle) {
    return rectangle_pixels(rectangle) > 4 * SUBTILE_WIDTH * SUBTILE_HEIGHT;
}

static bool hides_rectangle(const DepthBuffer *buffer, const ScreenRect *rectangle) {
    unsigned x = (unsigned)(rectangle->left + rectangle->right) / 2,
             y = (unsigned)(rectangle->top + rectangle->bottom) / 2;
    return depth_nearness(buffer, x, y) > rectangle->nearest &&
           buffer->raster->hides_rectangle(buffer, rectangle);
}

static bool hides_outline(const DepthBuffer *buffer, const ScreenRect *rectangle,
                          const float *sides, size_t stride) {
    Aabb box = {xyz(sides[0], sides[stride], sides[2 * stride]),
                xyz(sides[3 * stride], sides[4 * stride], sides[5 * stride])};
    Slabs slabs;
    cull_projection_box_slabs(&buffer->projection, &box, &slabs);
    return buffer->raster->hides_slabs(buffer, rectangle, &slabs);
}

uint32_t cull_depth_hidden_boxes(const DepthBuffer *buffer, Boxes boxes, const ScreenRect *window) {
    if (!boxes.rows || !depth_can_hide(buffer)) {
        return 0;
    }
    ScreenRects rectangles;
    Sifted sifted = buffer->raster->sift(buffer, boxes, window, &rectangles);
    for (uint32_t rows = sifted.unsettled; rows; rows &= rows - 1) {
        unsigned row = lowest_bit(rows);
        ScreenRect rectangle = rectangle_at(&rectangles, row);
        bool is_hidden = hides_rectangle(buffer, &rectangle) ||
                         (has_outline(&rectangle) &&
                          hides_outline(buffer, &rectangle, boxes.sides + row, boxes.stride));
        sifted.hidden |= (uint32_t)is_hidden << row;
    }
    return sifted.hidden;
}

// Six columns of a single row, with room for a vector to be read from the last.
typedef struct {
    FloatBox box;
    float padding[MAX_LANES];
} LoneBox;

bool cull_depth_hides_box(const DepthBuffer *buffer, const FloatBox *box) {
    const LoneBox lone = {.box = *box};
    return cull_depth_hidden_boxes(buffer, (Boxes){(const float *)&lone, 1, 1}, NULL);
}

ScreenRect cull_depth_rectangle(const DepthBuffer *buffer, const FloatBox *box) {
    const LoneBox lone = {.box = *box};
    ScreenRects rectangles;
    buffer->raster->project(buffer, &buffer->projection.boxes, (Boxes){(const float *)&lone, 1, 1},
                            false, &rectangles);
    return rectangle_at(&rectangles, 0);
}

bool cull_depth_hides_shape(const DepthBuffer *buffer, const PlacedShape *shape) {
    Aabb local = shape->local.is_sphere ? sphere_bounds(&shape->local.sphere) : shape->local.box;
    if (!depth_can_hide(buffer) || !aabb_is_finite(&local)) {
        return false;
    }
    Parallelepiped solid =
        placed_box(buffer, &local, &shape->transform, shape->margin + cull_shape_rounding(shape));
    if (point_shows(buffer, solid.center)) {
        return false;
    }
    ScreenRect rectangle = cull_projection_rectangle(&buffer->projection, &solid);
    if (hides_rectangle(buffer, &rectangle)) {
        return true;
    }
    Slabs slabs;
    cull_projection_slabs(&buffer->projection, &solid, &slabs);
    return buffer->raster->hides_slabs(buffer, &rectangle, &slabs);
}
