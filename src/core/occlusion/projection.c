#include "core/occlusion/projection.h"

#include "core/spatial/float_box.h"

// A picture's size and place stay within this and its inverse, so that its area fits float32.
#define MAX_PICTURE 1e18

static void set_axes(Projection *projection, const Frustum *frustum, Vec3 corners[4]) {
    const Edge *edges = frustum->edges;
    projection->origin = frustum->perspective
                             ? frustum->eye
                             : vec3_scale(vec3_add(edges[0].origin, edges[2].origin), 0.5);
    for (int i = 0; i < 4; i++) {
        corners[i] =
            frustum->perspective ? edges[i].step : vec3_sub(edges[i].origin, projection->origin);
    }
    Vec3 *axes = projection->axes;
    axes[2] = frustum->forward;
    axes[1] = vec3_unit(vec3_cross(axes[2], vec3_sub(corners[2], corners[3])));
    axes[0] = vec3_cross(axes[1], axes[2]);
}

static void set_picture(Projection *projection, const Vec3 corners[4]) {
    Aabb picture = AABB_EMPTY;
    Vec3 points[4];
    for (int i = 0; i < 4; i++) {
        points[i] = view_vector(projection, corners[i]);
        aabb_include(&picture, points[i]);
    }
    projection->corner = xy(points[3].x, points[3].y);
    projection->across = xy(points[2].x - points[3].x, points[2].y - points[3].y);
    projection->down = xy(points[0].x - points[3].x, points[0].y - points[3].y);
    projection->extent =
        larger(larger(-picture.min.x, picture.max.x), larger(-picture.min.y, picture.max.y));
    projection->is_sound =
        projection->extent < MAX_PICTURE && fabs(projection->across.x) > 1 / MAX_PICTURE &&
        fabs(projection->down.y) > 1 / MAX_PICTURE && vec3_largest(projection->origin) < FAR_AWAY;
    if (projection->is_sound) {
        projection->picture =
            (ScreenRect){padded_down(picture.min.x), padded_up(picture.max.x),
                         padded_down(picture.min.y), padded_up(picture.max.y), INFINITY};
    }
}

// Each is moved inward by more than a float32 matrix errs, so that it cuts away what lies in it.
static void set_planes(Projection *projection, const Frustum *frustum) {
    const double rounding = 0x1p-16;
    for (int i = PLANE_NEAR; i < frustum_clip_planes(frustum); i++) {
        const Plane *world = &frustum->planes[i];
        Plane plane = {view_vector(projection, world->normal),
                       plane_distance(world, projection->origin)};
        const double tilt = rounding * (fabs(plane.normal.x) + fabs(plane.normal.y));
        plane.offset -=
            rounding * fabs(plane.offset) + (frustum->perspective ? 0 : tilt * projection->extent);
        plane.normal.z -= frustum->perspective ? tilt * (1 + projection->extent) : 0;
        projection->planes[projection->plane_count++] = plane;
    }
    if (frustum->perspective && !(frustum->near_depth > 2 * LEAST_DEPTH)) {
        projection->planes[projection->plane_count++] = (Plane){xyz(0, 0, 1), -2 * LEAST_DEPTH};
    }
}

static BoxProjection for_boxes(const Projection *projection, const Plane rows[3], Vec3 origin,
                               double slack) {
    BoxProjection boxes = {projection->perspective, .slack = (float)smaller(slack, FAR_AWAY)};
    for (int i = 0; i < 3; i++) {
        boxes.origin[i] = (float)origin.at[i];
        boxes.origin_rest[i] = (float)(origin.at[i] - boxes.origin[i]);
        for (int axis = 0; axis < 3; axis++) {
            boxes.rows[i][axis] = (float)rows[i].normal.at[axis];
        }
        boxes.rows[i][3] = (float)rows[i].offset;
    }
    return boxes;
}

void cull_projection_fit(Projection *projection, const Frustum *frustum) {
    *projection = (Projection){.perspective = frustum->perspective};
    Vec3 corners[4];
    set_axes(projection, frustum, corners);
    set_picture(projection, corners);
    if (projection->is_sound) {
        const Vec3 *axes = projection->axes;
        set_planes(projection, frustum);
        projection->boxes = for_boxes(
            projection, (Plane[]){{axes[0], 0}, {axes[1], 0}, {axes[2], 0}}, projection->origin, 0);
    }
}

Placement cull_projection_place(const Projection *projection, const Mat4 *transform) {
    const Vec3 position = vec3_sub(mat4_column(transform, 3), projection->origin);
    Placement placement;
    for (int i = 0; i < 3; i++) {
        const Vec3 axis = projection->axes[i];
        placement.rows[i] = (Plane){xyz(vec3_dot(axis, mat4_column(transform, 0)),
                                        vec3_dot(axis, mat4_column(transform, 1)),
                                        vec3_dot(axis, mat4_column(transform, 2))),
                                    vec3_dot(axis, position)};
    }
    return placement;
}

// Out of float32's range, the slack alone makes every box fill the picture.
BoxProjection cull_projection_for_boxes(const Projection *projection, const Placement *placement,
                                        const Aabb *bounds, double margin) {
    const Vec3 size = vec3_sub(bounds->max, bounds->min);
    Plane rows[3];
    double largest = 0;
    for (int i = 0; i < 3; i++) {
        rows[i] =
            (Plane){placement->rows[i].normal, plane_distance(&placement->rows[i], bounds->min)};
        largest = larger(largest, fabs(rows[i].offset) + vec3_dot(vec3_abs(rows[i].normal), size));
    }
    if (!(largest < FAR_AWAY)) {
        return for_boxes(projection, (Plane[3]){0}, vec3_splat(0), FAR_AWAY);
    }
    return for_boxes(projection, rows, bounds->min,
                     4 * FLT_EPSILON * largest + margin * sqrt(3.01));
}
