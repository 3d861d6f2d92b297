// The depth buffer against rays cast in double precision, for every kind of lens, and every
// instruction set against the scalar one.
#include "core/kernels/kernels.h"
#include "core/occlusion/draw_queue.h"
#include "core/occlusion/hides.h"
#include "support/check.h"
#include "support/digest.h"
#include "support/heap.h"

enum { SEEDS = 160, MOST_TRIANGLES = 1200, PROBES = 40 };
enum { PLAIN, OFF_AXIS, INFINITE, REVERSED, OBLIQUE, NARROWED, LENS_KINDS };

typedef struct {
    Vec3 corners[3];
    Side side;
} Face;

// A picture, and the triangles that were drawn into it, in world space.
typedef struct {
    Random random;
    Memory memory;
    Frustum frustum;
    DepthBuffer buffer;
    DrawQueue queue;
    Face faces[MOST_TRIANGLES];
    int face_count;
    Digest digest;
    int hidden_count;
} Trial;

static double between(Trial *trial, double low, double high) {
    return random_between(&trial->random, low, high);
}

static Vec3 any_vector(Trial *trial, double low, double high) {
    Vec3 vector;
    for (int axis = 0; axis < 3; axis++) {
        vector.at[axis] = between(trial, low, high);
    }
    return vector;
}

static Camera any_camera(Trial *trial, int kind) {
    Vec3 position = any_vector(trial, -1, 1), direction = any_vector(trial, -1, 1);
    position = vec3_scale(position, random_one_in(&trial->random, 3) ? 1e6 : 10);
    bool perspective = kind == INFINITE || !random_one_in(&trial->random, 3);
    double half = between(trial, 0.3, 1) * (perspective ? 1 : 10);
    Lens lens = lens_centered(perspective, half * between(trial, 0.6, 2), half, 1,
                              kind == INFINITE ? INFINITY : 40);
    if (kind == OFF_AXIS) {
        lens.left += half;
        lens.right += half;
        lens.top *= 0.25;
    }
    return (Camera){cull_pose_looking(position, direction, any_vector(trial, -1, 1)), lens};
}

static void choose_frustum(Trial *trial, int kind) {
    Camera camera = any_camera(trial, kind);
    Frustum *frustum = &trial->frustum;
    cull_frustum_from_camera(frustum, &camera);
    if (kind == REVERSED || kind == OBLIQUE) {
        ClipSpace clip = {
            .zero_to_one = true, .reversed = kind == REVERSED, .flip_y = kind == REVERSED};
        Mat4 projection = cull_projection_matrix(&camera.lens, clip),
             view = cull_view_matrix(&camera.pose);
        if (kind == OBLIQUE) {
            projection.column[0][2] = 0.5 * projection.column[2][2];
            projection.column[3][2] *= 4;
        }
        CHECK(cull_frustum_from_matrices(frustum, &projection, &view, clip));
    } else if (kind == NARROWED) {
        Vec3 point = vec3_along(frustum->eye, frustum->forward, 8);
        frustum->planes[frustum->plane_count++] =
            plane_through(point, vec3_unit(any_vector(trial, -1, 1)));
    }
}

// The line of sight through a place in the picture, by the frustum's edges alone.
static Edge sight_at(const Trial *trial, double x, double y) {
    const Edge *edges = trial->frustum.edges;
    double across = (x + 0.5) / trial->buffer.width, down = (y + 0.5) / trial->buffer.height;
    Edge sight = edges[3];
    sight.origin = vec3_along(sight.origin, vec3_sub(edges[2].origin, edges[3].origin), across);
    sight.origin = vec3_along(sight.origin, vec3_sub(edges[0].origin, edges[3].origin), down);
    sight.step = vec3_along(sight.step, vec3_sub(edges[2].step, edges[3].step), across);
    sight.step = vec3_along(sight.step, vec3_sub(edges[0].step, edges[3].step), down);
    return sight;
}

static Vec3 point_at(const Trial *trial, double x, double y, double depth) {
    Edge sight = sight_at(trial, x, y);
    return edge_point(&sight, depth);
}

static Vec3 any_point(Trial *trial, double least_depth, double greatest_depth) {
    double x = between(trial, 0, trial->buffer.width - 1),
           y = between(trial, 0, trial->buffer.height - 1);
    return point_at(trial, x, y, between(trial, least_depth, greatest_depth));
}

static bool is_clipped(const Frustum *frustum, Vec3 point) {
    bool is_outside = false;
    for (int i = PLANE_NEAR; i < frustum->plane_count; i++) {
        is_outside |= plane_distance(&frustum->planes[i], point) < 0;
    }
    return is_outside;
}

// The depth of the nearest occluder, by Möller and Trumbore.
static double cast(const Trial *trial, double x, double y) {
    Edge sight = sight_at(trial, x, y);
    double nearest = INFINITY;
    for (const Face *face = trial->faces; face < trial->faces + trial->face_count; face++) {
        Vec3 b = vec3_sub(face->corners[1], face->corners[0]),
             c = vec3_sub(face->corners[2], face->corners[0]);
        Vec3 from = vec3_sub(sight.origin, face->corners[0]);
        Vec3 p = vec3_cross(sight.step, c), q = vec3_cross(from, b);
        double facing = vec3_dot(b, p), u = vec3_dot(from, p) / facing;
        double v = vec3_dot(sight.step, q) / facing, depth = vec3_dot(c, q) / facing;
        if (face->side & (facing > 0 ? SIDE_FRONT : SIDE_BACK) && u >= 0 && v >= 0 && u + v <= 1 &&
            depth < nearest && !is_clipped(&trial->frustum, edge_point(&sight, depth))) {
            nearest = depth;
        }
    }
    return nearest;
}

// At 1e6 from the origin, edges meet within a ten-thousandth of their shapes' size.
static bool is_blocked(const Trial *trial, double x, double y, double depth) {
    bool blocked = cast(trial, x, y) <= depth;
    for (int i = 0; i < 4 && !blocked; i++) {
        blocked = cast(trial, x + (i & 1 ? 1e-3 : -1e-3), y + (i & 2 ? 1e-3 : -1e-3)) <= depth;
    }
    return blocked;
}

static Mat4 any_transform(Trial *trial, Vec3 position, double size) {
    Mat4 transform = MAT4_IDENTITY;
    for (int axis = 0; axis < 3; axis++) {
        mat4_set_column(&transform, axis, any_vector(trial, -size, size));
    }
    mat4_set_column(&transform, 3, position);
    return transform;
}

static void add_face(Trial *trial, const Mat4 *transform, const Vec3 corners[3], Side side) {
    Vec3 normal = vec3_cross(mat4_column(transform, 0), mat4_column(transform, 1));
    bool is_mirrored = vec3_dot(normal, mat4_column(transform, 2)) < 0;
    CHECK(trial->face_count < MOST_TRIANGLES);
    trial->faces[trial->face_count++] =
        (Face){{mat4_point(transform, corners[0]), mat4_point(transform, corners[1 + is_mirrored]),
                mat4_point(transform, corners[2 - is_mirrored])},
               side};
}

static bool same_shape(const void *owner, OccluderId id, PlacedOccluder *occluder) {
    (void)id;
    *occluder = *(const PlacedOccluder *)owner;
    return true;
}

static bool admits_all(const void *judge, OccluderId id) {
    (void)judge, (void)id;
    return true;
}

static void draw(Trial *trial, const PlacedOccluder *occluder) {
    Aabb bounds = cull_aabb_transformed(&occluder->local.box, &occluder->transform);
    Index index = {.memory = &trial->memory};
    CHECK(cull_index_insert(&index, &(Row){.box = float_box_padded(&bounds), .layers = 1}));
    DrawQueue *queue = &trial->queue;
    const Volume everywhere = {.tests = 0};
    const DrawOrder order = {.set = {&index, occluder, .find = same_shape},
                             .raster = trial->buffer.raster,
                             .volume = &everywhere,
                             .layers = 1,
                             .max_triangles = UINT32_MAX,
                             .admits = admits_all};
    CHECK(cull_queue_draw(queue, &trial->memory, &order, &trial->buffer));
    digest_add(&trial->digest, queue->triangles);
    cull_index_clear(&index);
}

// A square of `steps` by `steps` quads, from -1 to 1, with hills of some height.
static void draw_sheet(Trial *trial, const Mat4 *transform, int steps, double height, Side side) {
    static const int quad[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    static Vec3 points[3 * MOST_TRIANGLES];
    uint32_t count = 0;
    for (int i = 0; i < steps * steps * 6; i++) {
        int x = i / 6 % steps + quad[i % 6][0], y = i / 6 / steps + quad[i % 6][1];
        points[count++] = xyz((float)(2.0 * x / steps - 1), (float)(2.0 * y / steps - 1),
                              (float)((x * x + y) % 3 * height));
        if (count % 3 == 0) {
            add_face(trial, transform, points + count - 3, side);
        }
    }
    Mesh *mesh =
        cull_mesh_new(&trial->memory, &(MeshSource){points, NULL, count, count / 3, side, false});
    draw(trial, &(PlacedOccluder){mesh, {.box = mesh->bounds}, *transform});
    cull_mesh_release(mesh);
}

static const Aabb UNIT_BOX = {.min = {.at = {-1, -1, -1}}, .max = {.at = {1, 1, 1}}};

static void draw_block(Trial *trial, const Mat4 *transform) {
    for (int i = 0; i < 12; i++) {
        int axis = i / 4;
        double outward = i & 2 ? 1 : -1, half = i & 1 ? 1 : -1;
        Vec3 corners[3];
        for (int corner = 0; corner < 3; corner++) {
            corners[corner].at[axis] = outward;
            corners[corner].at[(axis + 1) % 3] = (corner ? half : -half) * outward;
            corners[corner].at[(axis + 2) % 3] = corner == 2 ? half : -half;
        }
        add_face(trial, transform, corners, SIDE_FRONT);
    }
    draw(trial, &(PlacedOccluder){NULL, {.box = UNIT_BOX}, *transform});
}

static void begin(Trial *trial, Simd simd) {
    int resolution = MIN_RESOLUTION + (int)random_below(&trial->random, 30);
    CHECK(cull_depth_begin(&trial->buffer, &trial->memory, &trial->frustum, resolution,
                           cull_raster(simd)));
    trial->face_count = 0;
}

static void check_depths(Trial *trial, bool with_rays) {
    static float depths[1 << 15];
    int width = trial->buffer.width, count = width * trial->buffer.height;
    CHECK(count <= (int)COUNT_OF(depths));
    cull_depth_read(&trial->buffer, width, trial->buffer.height, depths);
    for (int i = 0; i < count; i++) {
        int x = i % width, y = i / width;
        digest_numbers(&trial->digest, &(double){depths[i]}, 1);
        const double across = between(trial, -0.5, 0.5), down = between(trial, -0.5, 0.5);
        CHECK(!with_rays || isinf(depths[i]) || is_blocked(trial, x + across, y + down, depths[i]));
    }
}

// The box holds a point in the picture. If it is hidden, so is that point.
static void probe(Trial *trial, bool with_rays) {
    double x = between(trial, 0, trial->buffer.width - 1),
           y = between(trial, 0, trial->buffer.height - 1);
    double depth = between(trial, 1, 39), size = between(trial, 0, 1.5);
    PlacedShape shape = {.local.box = {xyz(0, 0, 0), xyz(1, 1, 1)},
                         .transform =
                             any_transform(trial, point_at(trial, x, y, depth), size * size)};
    Aabb bounds = cull_shape_bounds(&shape);
    FloatBox box = float_box_padded(&bounds);

    bool hides_box = cull_depth_hides_box(&trial->buffer, &box);
    bool hides_shape = cull_depth_hides_shape(&trial->buffer, &shape, NULL);
    digest_add(&trial->digest, hides_box + 2U * hides_shape);
    if (with_rays && (hides_box || hides_shape)) {
        trial->hidden_count++;
        CHECK(is_blocked(trial, x, y, depth));
    }
}

static void test_clutter(Trial *trial, Simd simd) {
    begin(trial, simd);
    for (int i = 0; i < 6; i++) {
        double size = random_one_in(&trial->random, 8) ? 3000 : 8;
        Mat4 transform = any_transform(trial, any_point(trial, -2, 25), size);
        if (i % 2) {
            draw_block(trial, &transform);
        } else {
            Side side = (Side)(1 + random_below(&trial->random, 3));
            draw_sheet(trial, &transform, 1 + i, 0.125, side);
        }
    }
    check_depths(trial, simd == SIMD_SCALAR);
    for (int i = 0; i < PROBES; i++) {
        probe(trial, simd == SIMD_SCALAR);
    }
}

static void test_self_and_decal(Trial *trial, Simd simd) {
    begin(trial, simd);
    PlacedShape shape = {.local.box = UNIT_BOX,
                         .transform = any_transform(trial, any_point(trial, 8, 30), 6)};
    draw_sheet(trial, &shape.transform, 2, 0, SIDE_BOTH);
    shape.local.box = (Aabb){xyz(-0.1, -0.1, 0), xyz(0.1, 0.1, 0)};
    CHECK(!cull_depth_hides_shape(&trial->buffer, &shape, NULL));
    shape.local.box = (Aabb){xyz(-1, -1, 0), xyz(1, 1, 0)};
    CHECK(!cull_depth_hides_shape(&trial->buffer, &shape, NULL));
}

// Four sheets of different fineness meet in T-junctions, and reach past the picture.
static void test_watertight(Trial *trial, Simd simd) {
    begin(trial, simd);
    Vec3 middle = point_at(trial, 7, 7, 30);
    Vec3 right = vec3_sub(point_at(trial, 7 + 200, 7, 30), middle),
         down = vec3_sub(point_at(trial, 7, 7 + 200, 30), middle);
    for (int i = 0; i < 4; i++) {
        Mat4 transform = MAT4_IDENTITY;
        mat4_set_column(&transform, 0, vec3_scale(vec3_add(right, down), 0.5));
        mat4_set_column(&transform, 1, vec3_scale(vec3_sub(right, down), 0.5));
        mat4_set_column(&transform, 2, trial->frustum.forward);
        mat4_set_column(&transform, 3, vec3_along(middle, i & 2 ? right : down, i & 1 ? 1 : -1));
        draw_sheet(trial, &transform, 1 + 5 * i, 0, SIDE_BOTH);
    }
    float farthest = 0;
    cull_depth_read(&trial->buffer, 1, 1, &farthest);
    CHECK(farthest < 30.01);
}

int main(void) {
    static Trial trial;
    Heap heap = {0};
    trial.memory = heap_memory(&heap);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        int kind = (int)(seed % LENS_KINDS);
        Digest scalar = 0;
        for (Simd simd = SIMD_SCALAR; simd < SIMD_COUNT; simd++) {
            if (cull_simd_best(simd) != simd) {
                continue;
            }
            trial.random = (Random){seed};
            trial.digest = 0;
            choose_frustum(&trial, kind);
            test_clutter(&trial, simd);
            test_self_and_decal(&trial, simd);
            if (kind < OBLIQUE) {
                test_watertight(&trial, simd);
            }
            scalar = simd == SIMD_SCALAR ? trial.digest : scalar;
            CHECK(trial.digest == scalar);
        }
    }
    CHECK(trial.hidden_count > SEEDS * PROBES / 10);
    cull_depth_free(&trial.buffer);
    cull_queue_free(&trial.queue);
    CHECK(heap.bytes == 0);
    return 0;
}
