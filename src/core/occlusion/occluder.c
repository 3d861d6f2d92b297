#include "core/occlusion/occluder.h"

#include "core/occlusion/raster.h"

static const vec3 CUBE_VERTICES[8] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0},
                                      {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}};
static const uint32_t CUBE_CORNERS[] = {
    FACE_OF(4) | 0, 4, 6, 2, FACE_OF(4) | 1, 3, 7, 5, // facing -x and +x
    FACE_OF(4) | 0, 1, 5, 4, FACE_OF(4) | 2, 6, 7, 3, // y
    FACE_OF(4) | 0, 2, 3, 1, FACE_OF(4) | 4, 5, 7, 6, // z
};

// A ball is drawn as a polygon within its horizon.
enum { BALL_CORNERS = 16 };

// Faces are accurate only so far from the eye, so a box is cut off there, infinite or not.
static Aabb within_range(const Projection *projection, const Aabb *box, const Mat4 *transform) {
    const double range_per_distance = 1e7;
    const double unit = projection->perspective ? 1 : fabs(projection->down.y);
    Mat4 inverse;
    Aabb world = cull_aabb_transformed(box, transform);
    double size = vec3_largest(vec3_sub(world.max, world.min));
    if (size <= range_per_distance * unit) {
        return *box;
    }
    double distance =
        vec3_distance(projection->origin, aabb_nearest_point(&world, projection->origin));
    double range = range_per_distance * (distance + unit);
    if (size <= range || !cull_mat4_invert(transform, &inverse)) {
        return *box;
    }
    Aabb around = aabb_around(projection->origin, vec3_splat(range));
    around = cull_aabb_transformed(&around, &inverse);
    return (Aabb){vec3_max(box->min, around.min), vec3_min(box->max, around.max)};
}

// Vertices and a transform's axes are stored in float32, and boxes and positions are not. An
// infinite side has no say.
static void measure(const Aabb *box, const Mat4 *transform, ProjectedOccluder *placed) {
    const Vec3 position = vec3_abs(mat4_column(transform, 3));
    Vec3 coordinates = position, rounded = vec3_splat(0);
    double size = 0;
    placed->scale = 0;
    for (int axis = 0; axis < 3; axis++) {
        const Vec3 column = vec3_abs(mat4_column(transform, axis));
        const double low = fabs(box->min.at[axis]), high = fabs(box->max.at[axis]);
        const double extent = larger(low < INFINITY ? low : 0, high < INFINITY ? high : 0);
        coordinates = vec3_along(coordinates, column, extent);
        const bool is_exact =
            !placed->mesh && vec3_manhattan(column) == 1 && vec3_largest(column) == 1;
        rounded = vec3_along(rounded, column, is_exact ? 0 : extent);
        size = larger(vec3_largest(column) * (box->max.at[axis] - box->min.at[axis]), size);
        placed->scale += vec3_manhattan(column);
    }
    const double most = placed->is_ball ? 0
                                        : smaller(vec3_largest(coordinates),
                                                  size * (SIZE_SLACK / COORDINATE_SLACK));
    placed->surface.coordinates = (Span){
        larger(vec3_largest(mat4_point(transform, box->min)) - 3 * size, vec3_largest(position)),
        most};
    placed->surface.rounding = vec3_scale(coordinates, FLT_EPSILON);
    placed->surface.drift = vec3_scale(rounded, FLT_EPSILON);
}

// Whether some sight line may be in a sphere already when it passes a plane that clips what is
// nearer. The host then draws a hole in it. Both are in view space.
static bool is_opened_by(const Projection *projection, const Plane *plane, const Sphere *sphere) {
    if ((projection->perspective ? plane->offset > 0 : plane->normal.z < 0) ||
        plane_distance(plane, sphere->center) > sphere->radius) {
        return false;
    }
    Aabb window = AABB_EMPTY;
    for (int corner = 0; corner < 4; corner++) {
        const Point point = picture_point(projection, corner & 1, corner > 1);
        const Vec3 start = projection->perspective ? vec3_splat(0) : xyz(point.x, point.y, 0);
        const Vec3 step = projection->perspective ? xyz(point.x, point.y, 1) : xyz(0, 0, 1);
        const double rate = vec3_dot(plane->normal, step);
        if (!(rate > 0)) {
            return true;
        }
        aabb_include(&window, vec3_along(start, step, -plane_distance(plane, start) / rate));
    }
    return cull_sphere_meets_aabb(sphere, &window);
}

static bool is_whole_ball(const Projection *projection, const PlacedOccluder *ball) {
    Sphere sphere = cull_sphere_transformed(&ball->local.sphere, &ball->transform);
    sphere.center = view_vector(projection, vec3_sub(sphere.center, projection->origin));
    for (int i = 0; i < projection->plane_count; i++) {
        if (is_opened_by(projection, &projection->planes[i], &sphere)) {
            return false;
        }
    }
    return true;
}

// Makes the placement take a solid's unit shape.
static void fit_solid(Placement *placement, Vec3 origin, Vec3 size) {
    for (Plane *row = placement->rows; row < placement->rows + 3; row++) {
        row->offset = plane_distance(row, origin);
        for (int axis = 0; axis < 3; axis++) {
            row->normal.at[axis] *= size.at[axis];
        }
    }
}

// By the placement's adjugate, which a flattened one has too.
static void find_eye(const Projection *projection, ProjectedOccluder *placed) {
    const Plane *rows = placed->placement.rows;
    placed->eye = vec3_cross(rows[0].normal, rows[1].normal);
    placed->weight = 0;
    if (projection->perspective) {
        placed->weight = vec3_dot(placed->eye, rows[2].normal);
        placed->eye = vec3_scale(placed->eye, rows[2].offset);
        placed->eye =
            vec3_along(placed->eye, vec3_cross(rows[1].normal, rows[2].normal), rows[0].offset);
        placed->eye =
            vec3_along(placed->eye, vec3_cross(rows[2].normal, rows[0].normal), rows[1].offset);
    }
}

bool cull_occluder_place(const Projection *projection, const PlacedOccluder *occluder,
                         uint32_t slot, ProjectedOccluder *placed) {
    const Shape *local = &occluder->local;
    const Mesh *mesh = placed->mesh = occluder->mesh;
    placed->is_ball = local->is_sphere;
    const Aabb whole = shape_box(local);
    if (aabb_is_empty(&whole)) {
        return false;
    }
    const Aabb box =
        mesh || local->is_sphere ? whole : within_range(projection, &whole, &occluder->transform);
    if (aabb_is_empty(&box) || !aabb_is_finite(&box)) {
        return false;
    }
    measure(&whole, &occluder->transform, placed);
    placed->placement = cull_projection_place(projection, &occluder->transform);
    placed->surface.slot = slot;
    placed->surface.world_origin = view_vector(projection, vec3_scale(projection->origin, -1));
    const Plane *rows = placed->placement.rows;
    const bool is_mirrored =
        vec3_dot(rows[0].normal, vec3_cross(rows[1].normal, rows[2].normal)) < 0;
    const Side side = mesh ? mesh->side : SIDE_FRONT;
    placed->side = is_mirrored && side != SIDE_BOTH ? side ^ SIDE_BOTH : side;
    if (local->is_sphere) {
        fit_solid(&placed->placement, local->sphere.center, vec3_splat(local->sphere.radius));
    } else if (!mesh) {
        fit_solid(&placed->placement, box.min, vec3_sub(box.max, box.min));
    }
    find_eye(projection, placed);
    return !local->is_sphere || is_whole_ball(projection, occluder);
}

// Its horizon is the circle in which the plane eye . p + weight = 0 cuts it.
static bool draw_ball(DepthBuffer *buffer, const ProjectedOccluder *occluder, size_t *budget) {
    const Vec3 axis = vec3_unit(occluder->eye);
    const double height = -occluder->weight / vec3_dot(axis, occluder->eye);
    if (!(fabs(height) < 1) || *budget < BALL_CORNERS - 2) {
        return true;
    }
    *budget -= BALL_CORNERS - 2;
    ViewFace face = {.count = BALL_CORNERS};
    circle_around(axis, sqrt(1 - height * height), face.corners, BALL_CORNERS);
    for (int i = 0; i < BALL_CORNERS; i++) {
        face.corners[i] =
            placement_point(&occluder->placement, vec3_along(face.corners[i], axis, height));
    }
    return buffer->raster->draw_polygon(buffer, &occluder->surface, &face);
}

bool cull_occluder_draw(DepthBuffer *buffer, const ProjectedOccluder *occluder, uint32_t part,
                        uint32_t most, size_t *budget) {
    if (occluder->is_ball) {
        return draw_ball(buffer, occluder, budget);
    }
    const Mesh *mesh = occluder->mesh;
    const PartFaces faces = mesh ? mesh->faces.parts.at[part] : (PartFaces){.count = 6};
    FaceRun run = {mesh ? (const vec3 *)mesh->vertices.at : CUBE_VERTICES,
                   mesh ? mesh->faces.corners.at + faces.first_corner : CUBE_CORNERS, 0,
                   faces.thickness * occluder->scale};
    const int count = (int)(faces.count < most ? faces.count : most);
    size_t left = *budget;
    for (const uint32_t *face = run.corners; run.count < count && face_size(face) - 2 <= left;
         face += face_size(face)) {
        left -= face_size(face) - 2;
        run.count++;
    }
    *budget = left;
    return buffer->raster->draw_faces(buffer, occluder, &run);
}
