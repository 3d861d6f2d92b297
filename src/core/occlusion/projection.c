#include "core/occlusion/projection.h"

#include "core/spatial/float_box.h"

// Clip coordinates stay within these, so that float32 sums and slopes of them do not overflow.
#define MAX_CLIP 1e36
#define MAX_ORTHOGRAPHIC_DEPTH (1 / LEAST_DEPTH)

static Vec3 dot_each(const Vec3 *rows, Vec3 v) {
    return xyz(vec3_dot(rows[0], v), vec3_dot(rows[1], v), vec3_dot(rows[2], v));
}

static double determinant(Vec3 a, Vec3 b, Vec3 c) {
    return vec3_dot(a, vec3_cross(b, c));
}

static void set_basis(Projection *projection, const Frustum *frustum) {
    Vec3 corners[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = frustum->perspective ? frustum->edges[i].step : frustum->edges[i].origin;
    }
    Vec3 across = vec3_sub(corners[2], corners[3]), down = vec3_sub(corners[0], corners[3]);
    double width = projection->height * vec3_length(across) / vec3_length(down);
    projection->width = (int)clamped(width + 0.5, 1, MAX_WIDTH);
    projection->depth_unit = frustum->perspective ? 1 : vec3_length(down);

    Vec3 *basis = projection->basis;
    basis[0] = vec3_scale(across, 1.0 / projection->width);
    basis[1] = vec3_scale(down, 1.0 / projection->height);
    Vec3 first_pixel = vec3_along(corners[3], vec3_add(basis[0], basis[1]), 0.5);
    basis[2] = frustum->perspective ? first_pixel
                                    : vec3_scale(frustum->edges[3].step, projection->depth_unit);
    projection->origin = frustum->perspective ? frustum->eye : first_pixel;
}

// False for a lens that has no area, or whose pixels are out of float32's range.
static bool set_rows(Projection *projection) {
    const Vec3 *basis = projection->basis;
    double volume = determinant(basis[0], basis[1], basis[2]);
    bool is_sound = true;
    for (int i = 0; i < 3; i++) {
        Vec3 normal = vec3_cross(basis[(i + 1) % 3], basis[(i + 2) % 3]);
        projection->rows[i] = vec3_scale(normal, 1 / volume);
        double size = vec3_manhattan(projection->rows[i]);
        is_sound &= size < MAX_CLIP && size > 1 / MAX_CLIP;
    }
    return is_sound;
}

static void add_plane(Projection *projection, Vec3 normal, double offset) {
    double scale = 1 / vec3_largest(normal);
    projection->planes[projection->plane_count++] =
        (Plane){vec3_scale(normal, scale), offset * scale};
}

static void set_planes(Projection *projection, const Frustum *frustum) {
    double guard = projection->guard_band;
    for (int i = 0; i < GUARD_PLANES; i++) {
        Vec3 normal = xyz(0, 0, frustum->perspective ? guard : 0);
        normal.at[i / 2] = i % 2 ? -1 : 1;
        add_plane(projection, normal, frustum->perspective ? 0 : guard);
    }
    for (int i = PLANE_NEAR; i < frustum_clip_planes(frustum); i++) {
        const Plane *plane = &frustum->planes[i];
        add_plane(projection, dot_each(projection->basis, plane->normal),
                  plane_distance(plane, projection->origin));
    }
    if (frustum->perspective) {
        add_plane(projection, xyz(0, 0, 1), -LEAST_DEPTH);
    }
}

// `from_origin` takes points from which `origin` has been subtracted.
static BoxProjection for_boxes(const Projection *projection, const Plane from_origin[3],
                               Vec3 origin) {
    Plane w = projection->perspective ? from_origin[2] : (Plane){.offset = 1};
    const Plane rows[3] = {plane_blend(from_origin[0], 1, w, (1 - projection->width) / 2.0),
                           plane_blend(from_origin[1], 1, w, (1 - projection->height) / 2.0),
                           from_origin[2]};
    BoxProjection boxes;
    for (int i = 0; i < 3; i++) {
        boxes.origin[i] = (float)origin.at[i];
        boxes.origin_rest[i] = (float)(origin.at[i] - boxes.origin[i]);
        double scale = clamped(vec3_manhattan(rows[i].normal), 1, MAX_CLIP);
        for (int axis = 0; axis < 3; axis++) {
            boxes.rows[i][axis] = (float)clamped(rows[i].normal.at[axis] / scale, -1, 1);
        }
        boxes.rows[i][3] = (float)(rows[i].offset / scale);
        boxes.scale[i] = (float)scale;
    }
    return boxes;
}

BoxProjection cull_projection_for_boxes(const Projection *projection, const Plane rows[3],
                                        Vec3 origin) {
    Plane moved[3];
    for (int i = 0; i < 3; i++) {
        moved[i] = (Plane){rows[i].normal, plane_distance(&rows[i], origin)};
    }
    return for_boxes(projection, moved, origin);
}

void cull_projection_fit(Projection *projection, const Frustum *frustum, int height) {
    *projection = (Projection){.perspective = frustum->perspective, .height = height};
    set_basis(projection, frustum);
    double size = larger(projection->width, height) + TILE_WIDTH;
    projection->guard_band = (float)(2 * size);
    projection->growth = (float)(size * 0x1p-20);
    if (!set_rows(projection) || !(vec3_manhattan(projection->origin) < MAX_CLIP)) {
        return;
    }
    set_planes(projection, frustum);
    const Vec3 *rows = projection->rows;
    projection->boxes = for_boxes(projection, (Plane[]){{rows[0], 0}, {rows[1], 0}, {rows[2], 0}},
                                  projection->origin);
}

static Span span_of(Plane plane, Vec3 center, Vec3 half) {
    double middle = plane_distance(&plane, center), reach = vec3_dot(vec3_abs(plane.normal), half);
    return (Span){middle - reach, middle + reach};
}

static Plane in_local_space(const Plane *plane, const Plane rows[3]) {
    Plane local = plane_blend(rows[0], plane->normal.x, rows[1], plane->normal.y);
    local = plane_blend(local, 1, rows[2], plane->normal.z);
    return (Plane){local.normal, local.offset + plane->offset};
}

bool cull_projection_place(const Projection *projection, const Mat4 *transform, const Aabb *bounds,
                           Placement *placement) {
    const Vec3 axes[3] = {mat4_column(transform, 0), mat4_column(transform, 1),
                          mat4_column(transform, 2)};
    Vec3 position = vec3_sub(mat4_column(transform, 3), projection->origin);
    Vec3 half = vec3_scale(vec3_sub(bounds->max, bounds->min), 0.5);
    Vec3 center = vec3_add(bounds->min, half);
    Plane *rows = placement->rows;
    bool in_range = projection->plane_count > 0;
    for (int i = 0; i < 3; i++) {
        rows[i] =
            (Plane){dot_each(axes, projection->rows[i]), vec3_dot(projection->rows[i], position)};
        Span span = span_of(rows[i], center, half);
        double limit = i == 2 && !projection->perspective ? MAX_ORTHOGRAPHIC_DEPTH : MAX_CLIP;
        in_range &= -limit < span.low && span.high < limit;
    }
    const Vec3 *basis = projection->basis;
    placement->mirrored = (determinant(axes[0], axes[1], axes[2]) < 0) !=
                          (determinant(basis[0], basis[1], basis[2]) < 0);
    placement->planes = 0;
    for (int i = GUARD_PLANES; i < projection->plane_count; i++) {
        Span span = span_of(in_local_space(&projection->planes[i], rows), center, half);
        placement->planes |= (uint32_t)(span.low < 0) << i;
        in_range &= span.high >= 0;
    }
    return in_range;
}

static Vec3 in_world(const Projection *projection, Vec3 vector) {
    const Vec3 *basis = projection->basis;
    return vec3_along(vec3_along(vec3_scale(basis[0], vector.x), basis[1], vector.y), basis[2],
                      vector.z);
}

Ray cull_projection_ray(const Projection *projection, int x, int y) {
    Vec3 start = projection->perspective ? vec3_splat(0) : xyz(x, y, 0);
    Vec3 step = projection->perspective ? xyz(x, y, 1) : xyz(0, 0, 1);
    double depth = -INFINITY;
    for (int i = GUARD_PLANES; i < projection->plane_count; i++) {
        const Plane *plane = &projection->planes[i];
        double rate = vec3_dot(plane->normal, step);
        depth = rate > 0 ? larger(depth, -plane_distance(plane, start) / rate) : depth;
    }
    start = vec3_along(start, step, isfinite(depth) ? depth : 0);
    return (Ray){vec3_add(projection->origin, in_world(projection, start)),
                 vec3_unit(in_world(projection, step))};
}

static int pixel_at(double coordinate, int size) {
    return (int)clamped(coordinate, 0, size - 1);
}

ScreenRect cull_projection_rectangle(const Projection *projection, const Parallelepiped *box) {
    const Vec3 *rows = projection->rows;
    Vec3 corners[8] = {dot_each(rows, vec3_sub(box->center, projection->origin))};
    for (int axis = 0, count = 1; axis < 3; axis++, count *= 2) {
        Vec3 step = dot_each(rows, box->axes[axis]);
        for (int i = 0; i < count; i++) {
            corners[count + i] = vec3_add(corners[i], step);
            corners[i] = vec3_sub(corners[i], step);
        }
    }
    Vec3 margin =
        vec3_scale(xyz(vec3_manhattan(rows[0]), vec3_manhattan(rows[1]), vec3_manhattan(rows[2])),
                   box->margin);
    Aabb picture = AABB_EMPTY; // x, y and nearness
    for (int i = 0; i < 8; i++) {
        Vec3 point = xyz(corners[i].x, corners[i].y, margin.z - corners[i].z), reach = margin;
        if (projection->perspective) {
            if (!(-point.z > LEAST_DEPTH)) {
                return whole_picture(projection);
            }
            double nearness = -1 / point.z;
            point = xyz(point.x * nearness, point.y * nearness, nearness);
            reach = vec3_scale(vec3_along(margin, vec3_abs(point), 2 * margin.z), nearness);
        }
        aabb_include(&picture, xyz(point.x - reach.x, point.y - reach.y, point.z));
        aabb_include(&picture, xyz(point.x + reach.x, point.y + reach.y, point.z));
    }
    return (ScreenRect){pixel_at(picture.min.x - OUTLINE_PADDING, projection->width),
                        pixel_at(picture.max.x + 1 + OUTLINE_PADDING, projection->width),
                        pixel_at(picture.min.y - OUTLINE_PADDING, projection->height),
                        pixel_at(picture.max.y + 1 + OUTLINE_PADDING, projection->height),
                        padded_up(clamped(picture.max.z, UNCOVERED, -UNCOVERED))};
}

// One face: x * line.x + y * line.y + line.z <= weight * nearness. A face that is seen edge-on is
// left out, which only makes the box larger.
static bool bound_nearness(const Projection *projection, Vec3 line, double weight, float bound[3]) {
    double size = (fabs(line.x) + fabs(line.y)) * projection->guard_band + fabs(line.z);
    if (!(size < fabs(weight) * 1e28)) {
        return false;
    }
    // From a subtile's first pixel to the most favourable point within a pixel of it.
    double to_middle = (line.x * (SUBTILE_WIDTH - 1) + line.y * (SUBTILE_HEIGHT - 1)) / 2;
    double reach = fabs(line.x) * ((SUBTILE_WIDTH + 1) / 2.0 + OUTLINE_PADDING) +
                   fabs(line.y) * ((SUBTILE_HEIGHT + 1) / 2.0 + OUTLINE_PADDING);
    double scale = 1 / weight;
    bound[0] = (float)(line.x * scale);
    bound[1] = (float)(line.y * scale);
    bound[2] = (float)((line.z + to_middle - reach - size * 0x1p-21) * scale);
    return true;
}

static void clear_slabs(const Projection *projection, Slabs *slabs) {
    const float none = -UNCOVERED, horizon = projection_horizon(projection);
    *slabs = (Slabs){
        {{0, 0, none}, {0, 0, none}, {0, 0, none}},
        {{0, 0, horizon}, {0, 0, horizon}, {0, 0, horizon}, {0, 0, horizon}, {0, 0, horizon}}};
}

// The points whose clip coordinates, dotted with `normal`, are within the span. Returns the new
// number of exits.
static inline int add_slab(const Projection *projection, int axis, Vec3 normal, Span span,
                           Slabs *slabs, int exits) {
    for (int side = -1; side <= 1; side += 2) {
        Vec3 line = vec3_scale(normal, side);
        double weight = side < 0 ? -span.low : span.high;
        if (!projection->perspective) {
            double offset = weight;
            weight = line.z;
            line.z = -offset;
        }
        if (weight < 0) {
            bound_nearness(projection, line, weight, slabs->entries[axis]);
        } else if (exits < 5) {
            exits += bound_nearness(projection, line, weight, slabs->exits[exits]);
        }
    }
    return exits;
}

void cull_projection_slabs(const Projection *projection, const Parallelepiped *box, Slabs *slabs) {
    clear_slabs(projection, slabs);
    Vec3 center = vec3_sub(box->center, projection->origin);
    for (int axis = 0, exits = 0; axis < 3; axis++) {
        Vec3 normal = vec3_cross(box->axes[(axis + 1) % 3], box->axes[(axis + 2) % 3]);
        double middle = vec3_dot(normal, center);
        double reach =
            vec3_manhattan(dot_each(box->axes, normal)) + box->margin * vec3_manhattan(normal);
        exits = add_slab(projection, axis, dot_each(projection->basis, normal),
                         (Span){middle - reach, middle + reach}, slabs, exits);
    }
}

void cull_projection_box_slabs(const Projection *projection, const Aabb *box, Slabs *slabs) {
    clear_slabs(projection, slabs);
    const Vec3 *basis = projection->basis;
    for (int axis = 0, exits = 0; axis < 3; axis++) {
        double origin = projection->origin.at[axis];
        Span span = {box->min.at[axis] - origin, box->max.at[axis] - origin};
        exits =
            add_slab(projection, axis, xyz(basis[0].at[axis], basis[1].at[axis], basis[2].at[axis]),
                     span, slabs, exits);
    }
}
