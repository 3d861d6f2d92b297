#include "core/audit/picture.h"

static void fit_space(Picture *picture) {
    const Frustum *frustum = picture->frustum;
    Vec3 corners[4];
    for (int i = 0; i < 4; i++) {
        const Edge *edge = &frustum->edges[i];
        corners[i] = frustum->perspective ? edge->step : vec3_sub(edge->origin, frustum->eye);
    }
    Vec3 across = vec3_sub(corners[2], corners[3]);
    Vec3 down = vec3_sub(corners[0], corners[3]);
    double width = round(picture->height * vec3_length(across) / vec3_length(down));
    picture->width = (int)clamped(width, 1, MAX_PICTURE_WIDTH);
    across = vec3_scale(across, 1.0 / picture->width);
    down = vec3_scale(down, 1.0 / picture->height);
    Vec3 first = vec3_along(corners[3], vec3_add(across, down), 0.5);

    Mat4 *to_world = &picture->to_world;
    *to_world = MAT4_IDENTITY;
    mat4_set_column(to_world, 0, across);
    mat4_set_column(to_world, 1, down);
    mat4_set_column(to_world, 2, frustum->perspective ? first : frustum->forward);
    mat4_set_column(to_world, 3,
                    frustum->perspective ? frustum->eye : vec3_add(frustum->eye, first));
}

Edge cull_picture_ray(const Picture *picture, int column, int row) {
    const Mat4 *to_world = &picture->to_world;
    Vec3 aside =
        vec3_along(vec3_scale(mat4_column(to_world, 0), column), mat4_column(to_world, 1), row);
    Edge first = {mat4_column(to_world, 3), mat4_column(to_world, 2)};
    return picture->frustum->perspective ? (Edge){first.origin, vec3_add(first.step, aside)}
                                         : (Edge){vec3_add(first.origin, aside), first.step};
}

// The depths between which a ray is inside all the planes. It is inside the lens's sides anyway.
static Span inside_depths(const Frustum *frustum, const Edge *ray) {
    Span depths = {frustum->perspective ? 0 : -MAX_COORDINATE, MAX_COORDINATE};
    for (int i = PLANE_NEAR; i < frustum->plane_count; i++) {
        double clearance = plane_distance(&frustum->planes[i], ray->origin);
        double speed = vec3_dot(frustum->planes[i].normal, ray->step);
        if (speed > 0) {
            depths.low = larger(depths.low, -clearance / speed);
        } else if (speed < 0 || clearance < 0) {
            depths.high = smaller(depths.high, clearance / fabs(speed));
        }
    }
    return depths;
}

bool cull_picture_begin(Picture *picture, const Frustum *frustum, int height, bool has_fronts) {
    picture->frustum = frustum;
    picture->height = height;
    fit_space(picture);
    size_t count = (size_t)picture->width * (size_t)height;
    size_t front_count = has_fronts ? count : 0;
    if (!ARRAY_RESERVE(picture->memory, &picture->pixels, count) ||
        !ARRAY_RESERVE(picture->memory, &picture->fronts, front_count) ||
        (picture->layers.count == 0 &&
         !ARRAY_PUSH(picture->memory, &picture->layers, (Layer){0}))) {
        return false;
    }
    for (picture->fronts.count = 0; picture->fronts.count < front_count; picture->fronts.count++) {
        picture->fronts.at[picture->fronts.count] = (Front){-INFINITY, 0};
    }
    bool has_volume = cull_local_space(&picture->from_world, &picture->to_world);
    picture->starts = AABB_EMPTY;
    for (int row = 0; row < height; row++) {
        for (int column = 0; column < picture->width; column++) {
            Edge ray = cull_picture_ray(picture, column, row);
            Span depths = inside_depths(frustum, &ray);
            Pixel pixel = {-INFINITY, INFINITY, 0, 0};
            if (has_volume && depths.low <= depths.high) {
                pixel.start = (float)nearness_of(picture, depths.low);
                pixel.stop = (float)nearness_of(picture, depths.high);
                aabb_include(&picture->starts, edge_point(&ray, depths.low));
            }
            picture_row(picture, row)[column] = pixel;
        }
    }
    return true;
}

void cull_picture_free(Picture *picture) {
    ARRAY_FREE(picture->memory, &picture->pixels);
    ARRAY_FREE(picture->memory, &picture->vertices);
    ARRAY_FREE(picture->memory, &picture->layers);
    ARRAY_FREE(picture->memory, &picture->fronts);
}

// Where a line between two of the points leaves the eye's side, it runs off the picture's edges.
static void include_crossings(Aabb *extent, const Vec3 *points, int count) {
    for (int i = 0; i < count * count; i++) {
        Vec3 ahead = points[i / count];
        Vec3 behind = points[i % count];
        for (int axis = 0; axis < 2 && ahead.z > 0 && !(behind.z > 0); axis++) {
            double side = behind.at[axis] * ahead.z - ahead.at[axis] * behind.z;
            extent->min.at[axis] = side > 0 ? extent->min.at[axis] : -INFINITY;
            extent->max.at[axis] = side < 0 ? extent->max.at[axis] : INFINITY;
        }
    }
}

// A centre that the points miss only by rounding is left for the exact test to judge.
static int centers_below(double place, int count) {
    return (int)clamped(place + 1, 0, count);
}

PixelArea cull_picture_footprint(const Picture *picture, const Vec3 *points, int count) {
    const double slack = 1e-6;
    bool perspective = picture->frustum->perspective;
    Aabb extent = AABB_EMPTY;
    double least_depth = INFINITY;
    for (int i = 0; i < count; i++) {
        least_depth = smaller(least_depth, points[i].z);
        if (!perspective || points[i].z > 0) {
            aabb_include(&extent, vec3_scale(points[i], perspective ? 1 / points[i].z : 1));
        }
    }
    if (perspective && least_depth <= 0) {
        include_crossings(&extent, points, count);
    }
    return (PixelArea){centers_below(extent.min.x - slack, picture->width),
                       centers_below(extent.max.x + slack, picture->width),
                       centers_below(extent.min.y - slack, picture->height),
                       centers_below(extent.max.y + slack, picture->height),
                       nearness_of(picture, least_depth)};
}
