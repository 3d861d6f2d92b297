// Meets one shape with all the rays that come near it. A triangle's test is linear in a ray's
// column and row (Olano and Greer, "Triangle Scan Conversion using 2D Homogeneous Coordinates"), so
// a row's hits are found together.
#include "core/audit/picture.h"
#include "core/geometry/shape_queries.h"

// What is behind an occluder by no more than this share of its depth lies in its surface.
#define SURFACE 1e-6

typedef struct {
    Picture *picture;
    bool stops_rays;
    Marking marking;
    uint32_t triangle; // the one being traced, if they are told apart
    uint32_t count;    // of the pixels in which it shows
    bool is_out_of_memory;
} Trace;

// Corners are numbered by a bit for each axis, and the fronts face outward.
static const Triangle BOX_FACES[] = {
    {{0, 4, 6}, 0}, {{0, 6, 2}, 0}, {{1, 3, 7}, 0}, {{1, 7, 5}, 0}, {{0, 1, 5}, 0}, {{0, 5, 4}, 0},
    {{2, 6, 7}, 0}, {{2, 7, 3}, 0}, {{0, 2, 3}, 0}, {{0, 3, 1}, 0}, {{4, 5, 7}, 0}, {{4, 7, 6}, 0},
};

static bool reaches(const Pixel *pixel, double nearness) {
    return nearness + fabs(nearness) * SURFACE >= pixel->stop;
}

static void add_layer(Trace *trace, Pixel *pixel) {
    Picture *picture = trace->picture;
    uint32_t child = picture->layers.at[pixel->layer].latest_child;
    const Layer *known = &picture->layers.at[child];
    if (known->owner != trace->marking.owner || known->triangle != trace->triangle) {
        Layer layer = {pixel->layer, trace->marking.owner, trace->triangle, 0, 0};
        child = (uint32_t)picture->layers.count;
        if (child == LOST_LAYER || !ARRAY_PUSH(picture->memory, &picture->layers, layer)) {
            trace->is_out_of_memory = true;
            return;
        }
        picture->layers.at[pixel->layer].latest_child = child;
    }
    picture->layers.at[child].pixels++;
    pixel->layer = child;
}

static void leave_mark(Trace *trace, Pixel *pixel, bool is_first_hit) {
    Mark mark = trace->marking.mark;
    if (mark == MARK_LOST) {
        ASSERT(pixel->layer == 0);
        pixel->layer = LOST_LAYER;
        trace->picture->pixels_lost++;
    } else if (mark == MARK_TRIANGLES || is_first_hit) {
        add_layer(trace, pixel);
    }
}

// A solid round the eye shows at the ray's start, but is no surface to look at.
static void move_front(const Trace *trace, const Pixel *pixel, double nearness) {
    Front *front = &trace->picture->fronts.at[pixel - trace->picture->pixels.at];
    if (nearness < pixel->start && (float)nearness >= front->nearness) {
        *front = (Front){(float)nearness, trace->marking.owner};
    }
}

static inline void hit(Trace *trace, Pixel *pixel, double nearness) {
    if (!(nearness <= pixel->start && reaches(pixel, nearness))) {
        return;
    }
    if (trace->picture->fronts.count > 0) {
        move_front(trace, pixel, nearness);
    }
    if (trace->stops_rays) {
        pixel->stop = (float)larger(nearness, pixel->stop);
        return;
    }
    bool is_first_hit = pixel->counted != trace->picture->shapes;
    pixel->counted = trace->picture->shapes;
    trace->count += is_first_hit;
    if (trace->marking.mark != MARK_NOTHING && pixel->layer != LOST_LAYER) {
        leave_mark(trace, pixel, is_first_hit);
    }
}

// The two triangles on an edge find the very same bound, and both include it, so there is no crack.
static void trace_row(Trace *trace, const Vec3 edges[3], Vec3 nearness, PixelArea area, int row) {
    Span columns = {area.left, area.right - 1};
    for (int i = 0; i < 3; i++) {
        double at_zero = edges[i].y * row + edges[i].z;
        if (edges[i].x > 0) {
            columns.low = larger(-at_zero / edges[i].x, columns.low);
        } else if (edges[i].x < 0) {
            columns.high = smaller(-at_zero / edges[i].x, columns.high);
        } else if (at_zero < 0) {
            return;
        }
    }
    if (columns.low > columns.high) {
        return;
    }
    Pixel *pixels = picture_row(trace->picture, row);
    int first = (int)columns.low;
    for (int column = first + (first < columns.low); column <= (int)columns.high; column++) {
        hit(trace, &pixels[column], nearness.x * column + (nearness.y * row + nearness.z));
    }
}

// Its area in the picture is no more than rounding, which alone would then place its edges.
static bool is_edge_on(const Vec3 corners[3], double facing, bool perspective) {
    Vec3 size =
        vec3_max(vec3_abs(corners[0]), vec3_max(vec3_abs(corners[1]), vec3_abs(corners[2])));
    return fabs(facing) <= 16 * DBL_EPSILON * size.x * size.y * (perspective ? size.z : 1);
}

// `sides` are as picture space has them.
static void trace_triangle(Trace *trace, Vec3 corners[3], Side sides) {
    bool perspective = trace->picture->frustum->perspective;
    Vec3 normal = vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    double offset = vec3_dot(normal, corners[0]);
    double facing = perspective ? offset : normal.z;
    if (!(sides & (facing < 0 ? SIDE_FRONT : SIDE_BACK)) ||
        is_edge_on(corners, facing, perspective)) {
        return;
    }
    PixelArea area = cull_picture_footprint(trace->picture, corners, 3);
    if (area.left >= area.right || area.top >= area.bottom) {
        return;
    }
    Vec3 nearness =
        vec3_scale(xyz(normal.x, normal.y, perspective ? normal.z : -offset), 1 / facing);
    for (int i = 0; i < 3 && !perspective; i++) {
        corners[i].z = 1;
    }
    Vec3 edges[3];
    for (int i = 0; i < 3; i++) {
        edges[i] = vec3_scale(vec3_cross(corners[i], corners[(i + 1) % 3]), facing < 0 ? -1 : 1);
    }
    for (int row = area.top; row < area.bottom; row++) {
        trace_row(trace, edges, nearness, area, row);
    }
}

static void trace_triangles(Trace *trace, const Vec3 *vertices, const Triangle *triangles,
                            size_t count, Side sides) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t *at = triangles[i].corners;
        Vec3 corners[3] = {vertices[at[0]], vertices[at[1]], vertices[at[2]]};
        trace->triangle = trace->marking.mark == MARK_TRIANGLES ? (uint32_t)i : 0;
        trace_triangle(trace, corners, sides);
    }
}

static bool mirrors(const Mat4 *transform) {
    return vec3_dot(mat4_column(transform, 0), mat4_face_normal(transform, 0)) < 0;
}

static Side sides_in_picture(const Picture *picture, const Mat4 *transform, Side sides) {
    bool is_turned_over = mirrors(transform) != mirrors(&picture->to_world);
    return is_turned_over && sides != SIDE_BOTH ? (Side)(sides ^ SIDE_BOTH) : sides;
}

static Mat4 into_picture(const Picture *picture, const Mat4 *transform) {
    Mat4 product = MAT4_IDENTITY;
    for (int axis = 0; axis < 3; axis++) {
        mat4_set_column(&product, axis,
                        local_vector(&picture->from_world, mat4_column(transform, axis)));
    }
    mat4_set_column(&product, 3, local_point(&picture->from_world, mat4_column(transform, 3)));
    return product;
}

static bool trace_mesh(Trace *trace, const Mesh *mesh, const Mat4 *transform) {
    Picture *picture = trace->picture;
    if (!ARRAY_RESERVE(picture->memory, &picture->vertices, mesh->vertices.count)) {
        return false;
    }
    Mat4 to_picture = into_picture(picture, transform);
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        picture->vertices.at[i] = mat4_point(&to_picture, vec3_from_floats(mesh->vertices.at[i]));
    }
    trace_triangles(trace, picture->vertices.at, mesh->triangles.at, mesh->triangles.count,
                    sides_in_picture(picture, transform, mesh->side));
    return true;
}

// A ray that starts inside a solid shows it, and is not stopped by it.
static void trace_solid(Trace *trace, const PlacedShape *shape, PixelArea area) {
    const Picture *picture = trace->picture;
    for (int row = area.top; row < area.bottom; row++) {
        for (int column = area.left; column < area.right; column++) {
            Pixel *pixel = &picture_row(picture, row)[column];
            if (!reaches(pixel, smaller(area.nearest, pixel->start))) {
                continue;
            }
            Edge sight = cull_picture_ray(picture, column, row);
            double speed = vec3_length(sight.step);
            double from = depth_of(picture, smaller(area.nearest, pixel->start));
            Ray ray = {edge_point(&sight, from), vec3_scale(sight.step, 1 / speed)};
            double distance = cull_shape_raycast(shape, &ray);
            bool starts_inside = distance == 0 && area.nearest >= pixel->start;
            if (distance >= 0 && !(starts_inside && trace->stops_rays)) {
                double nearness = nearness_of(picture, from + distance / speed);
                hit(trace, pixel, smaller(nearness, pixel->start));
            }
        }
    }
}

static bool is_hidden(const Picture *picture, PixelArea area) {
    for (int row = area.top; row < area.bottom; row++) {
        const Pixel *pixels = picture_row(picture, row);
        for (int column = area.left; column < area.right; column++) {
            if (reaches(&pixels[column], area.nearest)) {
                return false;
            }
        }
    }
    return true;
}

// Beside the corners of a box that reaches this many times farther than it starts, where it starts
// is lost to rounding.
static bool is_vast(const Picture *picture, const Aabb *bounds) {
    const double size_per_distance = 1e7;
    Vec3 eye = picture->frustum->eye;
    double distance = vec3_distance(aabb_nearest_point(bounds, eye), eye) +
                      vec3_distance(picture->starts.min, picture->starts.max);
    return !(vec3_largest(vec3_sub(bounds->max, bounds->min)) < size_per_distance * distance);
}

// Fills in the corners of a box, in picture space.
static PixelArea footprint_of(const Picture *picture, const PlacedShape *box, Vec3 corners[8]) {
    Mat4 to_picture = into_picture(picture, &box->transform);
    bool is_finite = true;
    for (int i = 0; i < 8; i++) {
        const Vec3 *ends[2] = {&box->local.box.min, &box->local.box.max};
        corners[i] =
            mat4_point(&to_picture, xyz(ends[i & 1]->x, ends[i >> 1 & 1]->y, ends[i >> 2]->z));
        is_finite &= vec3_is_finite(corners[i]);
    }
    return is_finite ? cull_picture_footprint(picture, corners, 8) : whole_area(picture);
}

static bool trace_shape(Trace *trace, const Traced *traced) {
    const PlacedShape *shape = &traced->shape;
    PlacedShape world_box = {.local.box = cull_shape_bounds(shape), .transform = MAT4_IDENTITY};
    bool has_corners = !is_vast(trace->picture, &world_box.local.box);
    bool is_box = has_corners && !shape->local.is_sphere && shape->margin == 0 &&
                  aabb_is_finite(&shape->local.box);
    Vec3 corners[8];
    PixelArea area = has_corners
                         ? footprint_of(trace->picture, is_box ? shape : &world_box, corners)
                         : whole_area(trace->picture);
    if (is_hidden(trace->picture, area)) {
        return true;
    }
    if (traced->mesh) {
        return trace_mesh(trace, traced->mesh, &shape->transform);
    }
    if (is_box && !cull_shape_meets_aabb(shape, &trace->picture->starts)) {
        trace_triangles(trace, corners, BOX_FACES, sizeof BOX_FACES / sizeof *BOX_FACES,
                        sides_in_picture(trace->picture, &shape->transform, SIDE_FRONT));
    } else {
        trace_solid(trace, shape, area);
    }
    return true;
}

bool cull_picture_stop_rays(Picture *picture, const Traced *occluder) {
    return trace_shape(&(Trace){.picture = picture, .stops_rays = true}, occluder);
}

bool cull_picture_count_pixels(Picture *picture, const Traced *item, Marking marking,
                               uint32_t *count) {
    Trace trace = {.picture = picture, .marking = marking};
    trace.marking.mark = marking.mark == MARK_TRIANGLES && !item->mesh ? MARK_SHAPE : marking.mark;
    picture->shapes++;
    bool is_traced = trace_shape(&trace, item);
    *count = trace.count;
    return is_traced && !trace.is_out_of_memory;
}
