// Queries on placed shapes and meshes. The reference knows a shape only by how far it reaches along
// a direction, which is enough to prove a distance from both sides.
#include "core/geometry/shape_queries.h"
#include "core/mesh/placed.h"
#include "support/check.h"
#include "support/heap.h"
#include "support/random.h"

enum { ROUNDS = 4000, TRIANGLES = 12 };

#define CLOSE 1e-5

static Vec3 random_point(Random *random, double reach) {
    Vec3 point;
    for (int axis = 0; axis < 3; axis++) {
        point.at[axis] = random_between(random, -reach, reach);
    }
    return point;
}

// Turned, stretched, mirrored, sheared or flattened.
static Mat4 random_transform(Random *random) {
    Vec3 axis = random_point(random, random_one_in(random, 4) ? 0 : 1);
    Vec3 scale = random_one_in(random, 3) ? vec3_splat(1.5) : random_point(random, 2);
    for (int i = 0; i < 3; i++) {
        scale.at[i] *= !random_one_in(random, 8);
    }
    Mat4 m = cull_mat4_trs(random_point(random, 2), (double[]){axis.x, axis.y, axis.z, 0.5}, scale);
    if (random_one_in(random, 3)) {
        Mat4 shear = MAT4_IDENTITY;
        mat4_set_column(&shear, 1, random_point(random, 1));
        m = cull_mat4_multiply(&m, &shear);
    }
    return m;
}

static Aabb random_box(Random *random, double reach) {
    Vec3 half = vec3_abs(random_point(random, 2));
    half.y *= !random_one_in(random, 6);
    return aabb_around(random_point(random, reach), half);
}

static PlacedShape random_shape(Random *random) {
    PlacedShape shape = {.local.box = random_box(random, 1)};
    if (random_one_in(random, 2)) {
        Sphere sphere = cull_sphere_around(&shape.local.box);
        shape.local = (Shape){.is_sphere = true, .sphere = sphere};
    }
    shape.transform = random_transform(random);
    shape.margin = random_one_in(random, 2) ? random_between(random, 0, 1) : 0;
    return shape;
}

// Its farthest point along `direction`, without the margin.
static Vec3 support(const PlacedShape *shape, Vec3 direction) {
    Vec3 pull, point;
    for (int axis = 0; axis < 3; axis++) {
        pull.at[axis] = vec3_dot(mat4_column(&shape->transform, axis), direction);
    }
    if (shape->local.is_sphere) {
        point = vec3_along(shape->local.sphere.center, vec3_unit(pull), shape->local.sphere.radius);
        return mat4_point(&shape->transform, point);
    }
    for (int axis = 0; axis < 3; axis++) {
        point.at[axis] = (pull.at[axis] > 0 ? shape->local.box.max : shape->local.box.min).at[axis];
    }
    return mat4_point(&shape->transform, point);
}

// Bounds on the distance between the shape and a box, by Gilbert's iteration.
static Span distance_between(const PlacedShape *shape, const Aabb *box) {
    PlacedShape other = {.local.box = *box, .transform = MAT4_IDENTITY};
    Vec3 gap = vec3_sub(box->min, support(shape, xyz(1, 0, 0)));
    double least = 0;
    for (int step = 0; step < 300 && vec3_length(gap) > least + CLOSE; step++) {
        Vec3 extreme = vec3_sub(support(&other, vec3_scale(gap, -1)), support(shape, gap));
        least = larger(least, vec3_dot(extreme, vec3_unit(gap)));
        Vec3 way = vec3_sub(extreme, gap);
        gap = vec3_along(gap, way, clamped(-vec3_dot(gap, way) / vec3_dot(way, way), 0, 1));
    }
    return (Span){least - shape->margin, vec3_length(gap) - shape->margin};
}

static void test_distances(Random *random) {
    int tight = 0;
    for (int round = 0; round < ROUNDS; round++) {
        PlacedShape shape = random_shape(random);
        Vec3 point = random_point(random, 5);
        Span bounds = distance_between(&shape, &(Aabb){point, point});
        double distance = cull_shape_distance(&shape, point);
        CHECK(distance >= bounds.low - CLOSE && distance <= larger(bounds.high, 0) + CLOSE);
        CHECK(cull_shape_meets_sphere(&shape, &(Sphere){point, distance}));
        CHECK(distance == 0 || !cull_shape_meets_sphere(&shape, &(Sphere){point, distance * 0.99}));
        tight += bounds.high - bounds.low < 1e-3;
    }
    CHECK(tight > ROUNDS / 2);
}

// With a margin just above and just below their distance, so that every case is a close one.
static void test_overlaps(Random *random) {
    int apart = 0;
    for (int round = 0; round < ROUNDS; round++) {
        PlacedShape shape = random_shape(random);
        Aabb box = random_box(random, 5);
        shape.margin = 0;
        Span bounds = distance_between(&shape, &box);
        CHECK(bounds.high > 0 || cull_shape_meets_aabb(&shape, &box));
        if (bounds.low > CLOSE) {
            apart++;
            CHECK(!cull_shape_meets_aabb(&shape, &box));
            shape.margin = bounds.low - CLOSE;
            CHECK(!cull_shape_meets_aabb(&shape, &box));
        }
        shape.margin = bounds.high + CLOSE;
        CHECK(cull_shape_meets_aabb(&shape, &box));

        shape.margin = 0;
        aabb_include(&box, support(&shape, random_point(random, 1)));
        box = aabb_expanded(&box, CLOSE);
        CHECK(cull_shape_meets_aabb(&shape, &box));
    }
    CHECK(apart > ROUNDS / 2);
}

static double distance_at(const PlacedShape *shape, const Ray *ray, double t) {
    return cull_shape_distance(shape, vec3_along(ray->origin, ray->direction, t));
}

// The distance along a ray is convex, so a search finds its least.
static double nearest_approach(const PlacedShape *shape, const Ray *ray, double length) {
    Span range = {0, length};
    for (int step = 0; step < 70; step++) {
        double third = (range.high - range.low) / 3;
        bool falls = distance_at(shape, ray, range.low + third) >
                     distance_at(shape, ray, range.high - third);
        range =
            falls ? (Span){range.low + third, range.high} : (Span){range.low, range.high - third};
    }
    return distance_at(shape, ray, range.low);
}

static void test_rays(Random *random) {
    int hits = 0;
    for (int round = 0; round < ROUNDS; round++) {
        PlacedShape shape = random_shape(random);
        Ray ray = {.origin = random_point(random, 8)};
        ray.direction = vec3_unit(vec3_sub(random_point(random, 2), ray.origin));
        double distance = cull_shape_raycast(&shape, &ray);
        if (distance < 0) {
            CHECK(nearest_approach(&shape, &ray, 50) > 1e-9);
        } else {
            hits++;
            CHECK(distance_at(&shape, &ray, distance) < 1e-6);
            CHECK(distance < CLOSE || distance_at(&shape, &ray, distance - CLOSE) > 0);
        }
    }
    CHECK(hits > ROUNDS / 5 && hits < ROUNDS * 4 / 5);
}

// Near the origin, an infinite side does what a distant one does.
static void test_infinite_boxes(Random *random) {
    for (int round = 0; round < ROUNDS; round++) {
        PlacedShape endless = {.local.box = random_box(random, 1)};
        Vec3 axis = random_one_in(random, 2) ? xyz(0, 0, 1) : random_point(random, 1);
        endless.transform = cull_mat4_trs(random_point(random, 2),
                                          (double[]){axis.x, axis.y, axis.z, 0.5}, xyz(1, -2, 1));
        endless.margin = random_below(random, 2) * 0.25;
        PlacedShape vast = endless;
        endless.local.box.max.z = INFINITY;
        vast.local.box.max.z = 1e7;
        if (random_one_in(random, 2)) {
            endless.local.box.min.z = -INFINITY;
            vast.local.box.min.z = -1e7;
        }
        Ray ray = {.origin = random_point(random, 6)};
        ray.direction = vec3_unit(random_point(random, 1));
        CHECK(fabs(distance_at(&endless, &ray, 0) - distance_at(&vast, &ray, 0)) < CLOSE);
        CHECK(fabs(cull_shape_raycast(&endless, &ray) - cull_shape_raycast(&vast, &ray)) < CLOSE);
        Aabb column = random_box(random, 5);
        Aabb tall = column;
        column.min.z = -(column.max.z = INFINITY);
        tall.min.z = -(tall.max.z = 1e4);
        Span bounds = distance_between(&vast, &tall);
        bool meets = cull_shape_meets_aabb(&endless, &column);
        CHECK(meets == cull_shape_meets_aabb(&vast, &tall));
        CHECK(!meets || bounds.low < CLOSE);
    }
}

static void test_nothing_and_everything(void) {
    Ray ray = {xyz(5, 5, 5), xyz(1, 0, 0)};
    Mat4 flat = MAT4_IDENTITY;
    flat.column[0][0] = 0;
    PlacedShape empty = {.local.box = AABB_EMPTY, .transform = MAT4_IDENTITY, .margin = 1};
    CHECK(cull_shape_raycast(&empty, &ray) < 0 && !cull_shape_meets_aabb(&empty, &AABB_INFINITE));
    CHECK(!cull_shape_meets_sphere(&empty, &(Sphere){ray.origin, INFINITY}));
    const Shape all[] = {{.box = AABB_INFINITE}, {true, .sphere = {.radius = INFINITY}}};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        PlacedShape shape = {all[i], flat, 0};
        CHECK(cull_shape_raycast(&shape, &ray) == 0 && distance_at(&shape, &ray, 0) == 0);
        CHECK(cull_shape_meets_aabb(&shape, &(Aabb){ray.origin, ray.origin}));
        CHECK(!cull_shape_meets_aabb(&shape, &AABB_EMPTY));
    }
}

// Moeller and Trumbore's test, on the triangle in world space. Infinite for a miss.
static double meet_triangle(const Vec3 *local, const Mat4 *m, const MeshRay *ray) {
    Vec3 a = mat4_point(m, local[0]);
    Vec3 ab = vec3_sub(mat4_point(m, local[1]), a);
    Vec3 ac = vec3_sub(mat4_point(m, local[2]), a);
    Vec3 from_a = vec3_sub(ray->origin, a);
    double facing = vec3_dot(ab, vec3_cross(ray->direction, ac));
    double u = vec3_dot(from_a, vec3_cross(ray->direction, ac)) / facing;
    double v = vec3_dot(ray->direction, vec3_cross(from_a, ab)) / facing;
    double t = vec3_dot(ac, vec3_cross(from_a, ab)) / facing;
    bool mirrors = vec3_dot(mat4_column(m, 0), mat4_face_normal(m, 0)) < -1e-12;
    Side side = (facing > 0) != mirrors ? SIDE_FRONT : SIDE_BACK;
    bool is_hit = fabs(facing) > 1e-12 && u >= 0 && v >= 0 && u + v <= 1 && (ray->sides & side);
    return is_hit && t >= ray->from && t <= ray->to ? t : INFINITY;
}

static void test_meshes(Random *random) {
    Heap heap = {0};
    Memory memory = heap_memory(&heap);
    Vec3 points[3 * TRIANGLES];
    for (size_t i = 0; i < 3 * COUNT_OF(points); i++) {
        points[i / 3].at[i % 3] = (float)random_between(random, -3, 3);
    }
    MeshSource source = {points, NULL, COUNT_OF(points), TRIANGLES, SIDE_FRONT, false};
    Mesh *mesh = NULL;
    for (size_t grants = 0; !mesh; grants++) {
        heap_fail(&heap, grants, 1);
        mesh = cull_mesh_new(&memory, &source);
        bool was_refused = heap_recover(&heap);
        CHECK(mesh || (was_refused && heap.bytes == 0));
    }
    int hits = 0;
    for (int round = 0; round < 4 * ROUNDS; round++) {
        Mat4 transform = random_transform(random);
        MeshRay ray = {.origin = random_point(random, 6), .from = 0.2, .to = 1.5};
        ray.direction = vec3_sub(random_point(random, 1), ray.origin);
        ray.sides = (Side)(1 + random_below(random, 3));
        double nearest = INFINITY;
        for (size_t i = 0; i < TRIANGLES; i++) {
            nearest = smaller(nearest, meet_triangle(&points[3 * i], &transform, &ray));
        }
        MeshHit hit;
        CHECK(cull_placed_mesh_raycast(mesh, &transform, &ray, &hit) == isfinite(nearest));
        CHECK(isinf(nearest) || fabs(hit.t - nearest) < 1e-9);
        hits += isfinite(nearest);
    }
    CHECK(hits > ROUNDS / 2);
    cull_mesh_release(mesh);
    CHECK(heap.bytes == 0);
}

int main(void) {
    Random random = {1};
    test_distances(&random);
    test_overlaps(&random);
    test_rays(&random);
    test_infinite_boxes(&random);
    test_nothing_and_everything();
    test_meshes(&random);
}
