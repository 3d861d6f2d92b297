// Operations on meshes, portals and shapes, with input as odd as the API allows.
#include "core/geometry/portal.h"
#include "core/geometry/shape_queries.h"
#include "core/mesh/placed.h"
#include "support/check.h"
#include "support/world.h"

enum { MOST_POINTS = 90 };

static void note(World *world, double number) {
    CHECK(!isnan(number));
    digest_numbers(&world->answer, &number, 1);
}

// A hierarchy must find whatever one of its triangles does as a mesh of its own.
bool cast_at_mesh(World *world, Random *random) {
    Vec3 points[MOST_POINTS];
    uint32_t count = 1 + random_below(random, MOST_POINTS / 3);
    for (uint32_t i = 0; i < 3 * count; i++) {
        bool repeats = i > 0 && random_one_in(random, 4);
        points[i] =
            repeats ? points[random_below(random, i)] : random_point(random, &world->region);
    }
    const Vec3 *one = &points[(size_t)3 * random_below(random, count)];
    Mesh *whole = cull_mesh_new(&world->memory,
                                &(MeshSource){points, NULL, 3 * count, count, SIDE_BOTH, false});
    Mesh *part = cull_mesh_new(&world->memory, &(MeshSource){one, NULL, 3, 1, SIDE_BOTH, false});
    bool is_made = whole && part;
    Mat4 transform = random_transform(random, &world->region);
    for (int i = 0; is_made && i < 8; i++) {
        MeshRay ray = {random_point(random, &world->region), .to = INFINITY, .sides = SIDE_BOTH};
        Vec3 aim =
            vec3_along(one[0], vec3_sub(vec3_add(one[1], one[2]), vec3_scale(one[0], 2)), 0.3);
        ray.direction = vec3_sub(mat4_point(&transform, aim), ray.origin);
        MeshHit nearest = {INFINITY, 0};
        MeshHit own = nearest;
        cull_placed_mesh_raycast(whole, &transform, &ray, &nearest);
        cull_placed_mesh_raycast(part, &transform, &ray, &own);
        CHECK(nearest.t <= own.t * (1 + 1e-6) && nearest.triangle < count);
        note(world, nearest.t);
    }
    cull_mesh_release(whole);
    cull_mesh_release(part);
    return is_made;
}

bool narrow_camera(World *world, Random *random) {
    Frustum frustum;
    random_camera(random, &world->region, &frustum);
    Vec3 center = vec3_along(frustum.eye, frustum.forward, world->region.reach / 4);
    for (int depth = 0; depth < 6; depth++) {
        Portal portal = {.count = 3 + (int)random_below(random, MAX_PORTAL_POINTS - 2)};
        Vec3 across = random_vector(random, world->region.reach);
        Vec3 up = random_vector(random, random_one_in(random, 8) ? 0 : world->region.reach);
        for (int i = 0; i < portal.count; i++) {
            Vec3 place = random_vector(random, 1);
            portal.points[i] = vec3_along(vec3_along(center, across, place.x), up, place.y);
        }
        Aabb before = frustum.bounds;
        note(world, cull_portal_is_flat(&portal) && cull_frustum_narrow(&frustum, &portal));
        CHECK(frustum.plane_count <= MAX_FRUSTUM_PLANES);
        for (int i = 0; i < frustum.plane_count; i++) {
            note(world, plane_distance(&frustum.planes[i], center));
        }
        CHECK(vec3_equal(vec3_max(frustum.bounds.min, before.min), frustum.bounds.min));
        CHECK(vec3_equal(vec3_min(frustum.bounds.max, before.max), frustum.bounds.max));
    }
    return true;
}

// A shape is never nearer than its world box, but for rounding.
bool query_shape(World *world, Random *random) {
    PlacedShape shape = {.local = random_shape(random, &world->region)};
    shape.transform = random_transform(random, &world->region);
    shape.margin = random_one_in(random, 2) ? world->region.reach / 16 : 0;
    Ray ray = random_ray(random, &world->region);
    Aabb box = random_box(random, &world->region);
    Aabb bounds = cull_shape_bounds(&shape);
    double slack = 1e-6 * (world->region.reach + vec3_largest(ray.origin));
    double distance = cull_shape_distance(&shape, ray.origin);
    double entry = cull_shape_raycast(&shape, &ray);
    CHECK(distance * (1 + 1e-6) + slack >= cull_aabb_gap(&bounds, &(Aabb){ray.origin, ray.origin}));
    CHECK(entry < 0 || entry * (1 + 1e-6) + slack >= distance);
    CHECK(!cull_shape_meets_aabb(&shape, &box) || cull_aabb_gap(&bounds, &box) <= slack);
    note(world, distance);
    note(world, entry);
    return true;
}
