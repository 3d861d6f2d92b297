// Rays, lines of sight and searches for the nearest. Each is checked against a loop over all slots.
#include "core/geometry/shape_queries.h"
#include "core/mesh/placed.h"
#include "core/pipeline/stage.h"
#include "support/check.h"
#include "support/world.h"

// Negative for a miss.
static double ray_distance(const Request *request, const PlacedShape *shape, const Mesh *mesh) {
    const Ray *ray = &request->ray;
    MeshHit hit = {.t = -1};
    if (!mesh) {
        return cull_shape_raycast(shape, ray);
    }
    cull_placed_mesh_raycast(
        mesh, &shape->transform,
        &(MeshRay){ray->origin, ray->direction, 0, request->query.max_distance, SIDE_BOTH}, &hit);
    return hit.t;
}

static double sight_distance(const Request *request, const Scene *scene, uint32_t slot) {
    if (!scene_flag(scene, slot, OBJECT_OCCLUDER)) {
        return -1;
    }
    PlacedShape shape = occluder_shape(scene, slot);
    const Mesh *mesh = scene->occluders.at[slot].shape.mesh;
    const Ray *ray = &request->ray;
    Vec3 end = vec3_along(ray->origin, ray->direction, request->query.max_distance);
    double distance = ray_distance(request, &shape, mesh);
    return !mesh && distance == 0 && cull_shape_distance(&shape, end) == 0 ? -1 : distance;
}

static double distance_to(const Request *request, uint32_t slot) {
    const Collection *source = request->source;
    if (request->kind == REQUEST_SIGHT) {
        return sight_distance(request, as_scene(source), slot);
    }
    Aabb bounds = collection_bounds(source, slot);
    PlacedShape shape = source->kind->shape(source, slot);
    if (aabb_is_empty(&bounds)) {
        return -1;
    }
    if (request->kind == REQUEST_RAY) {
        return request->query.shapes
                   ? ray_distance(request, &shape, source->kind->mesh(source, slot))
                   : cull_aabb_raycast(&bounds, &request->ray);
    }
    Vec3 point = request->sphere.center;
    return request->query.shapes ? cull_shape_distance(&shape, point)
                                 : vec3_distance(point, aabb_nearest_point(&bounds, point));
}

static bool is_eligible(const World *world, const Request *request, uint32_t slot) {
    const Scene *scene = as_scene(request->source);
    if (!collection_has(request->source, slot) || (request->has_filter && !passes_filter(slot))) {
        return false;
    }
    if (!scene) {
        return instance_is_shown(&world->instances, slot);
    }
    return cull_masks_rule(&(Run){.request = request, .scene = scene}, 0, slot) == REASON_VISIBLE &&
           (request->kind == REQUEST_SIGHT || !scene_flag(scene, slot, OBJECT_UNLISTED));
}

// All that is listed is in order at its true distance, and nothing clearly nearer is left out.
static void check_against_loop(const World *world, const Request *request) {
    const IdList *found = &world->context.hits.lists[0];
    double farthest = 0;
    CHECK(found->count <= request->enough);
    for (size_t i = 0; i < found->count; i++) {
        double distance = distance_to(request, found->at[i]);
        double reported = number_of_rank(world->context.ranking.at[i].rank);
        CHECK(is_eligible(world, request, found->at[i]) && reported >= farthest);
        CHECK(distance >= 0 &&
              (reported == distance || fabs(reported - distance) <= 1e-9 * distance));
        farthest = reported;
    }
    farthest = found->count < request->enough ? request->query.max_distance : farthest;
    for (uint32_t slot = 0; slot < request->source->generations.count; slot++) {
        double distance = is_eligible(world, request, slot) ? distance_to(request, slot) : -1;
        CHECK(distance < 0 || distance >= farthest * (1 - 1e-5) || lists(found, slot));
    }
}

static bool run_and_check(World *world, Random *random, Request *request) {
    request->has_filter = random_one_in(random, 4);
    if (!world_run(world, request)) {
        return false;
    }
    check_against_loop(world, request);
    digest_list(&world->answer, &world->context.hits.lists[0]);
    return true;
}

static Query proximity_query(Random *random, const World *world) {
    Query query = random_query(random, world);
    query.shapes = random_one_in(random, 2);
    query.max_distance = random_one_in(random, 2) ? world->region.reach : INFINITY;
    return query;
}

bool cast_ray(World *world, Random *random) {
    Query query = proximity_query(random, world);
    Ray ray = random_ray(random, &world->region);
    const Collection *source = &world->scene.collection;
    if (random_one_in(random, 4)) {
        source = &world->instances.collection;
        query.layers = UINT32_MAX;
        query.has_group = false;
    }
    Request request;
    cull_request_ray(&request, source, &query, &ray);
    request.enough = random_one_in(random, 2) ? 1 : request.enough;
    return run_and_check(world, random, &request);
}

bool find_nearest(World *world, Random *random) {
    Query query = proximity_query(random, world);
    uint32_t count = random_below(random, random_one_in(random, 2) ? 3 : 60);
    Request request;
    cull_request_nearest(&request, &world->scene.collection, &query, query.eye, count);
    return run_and_check(world, random, &request);
}

bool check_sight(World *world, Random *random) {
    Query query = proximity_query(random, world);
    Vec3 to = random_point(random, &world->region);
    Request request;
    cull_request_sight(&request, &world->scene.collection, &query, query.eye, to);
    return run_and_check(world, random, &request);
}
