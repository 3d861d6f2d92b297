// Keeps what is near enough to a point, or along a ray, nearest first. The context's ranking is
// left with the distances. Ties go to the lower slot, so that nothing depends on the kind of index.
#include "core/geometry/shape_queries.h"
#include "core/mesh/placed.h"
#include "core/pipeline/stage.h"
#include "core/spatial/density.h"

#define MISS (-1.0)

static double limit_of(const Request *request) {
    return request->kind == REQUEST_NEAREST ? request->sphere.radius : request->query.max_distance;
}

bool cull_widen(Request *request) {
    if (request->kind != REQUEST_NEAREST || request->sphere.radius >= request->query.max_distance) {
        return false;
    }
    Sphere *sphere = &request->sphere;
    double radius = cull_index_next_radius(&request->source->index, sphere, request->query.layers,
                                           request->enough);
    sphere->radius = smaller(radius, request->query.max_distance);
    return true;
}

static double mesh_distance(const Mesh *mesh, const Mat4 *transform, const Ray *ray, double limit) {
    MeshHit hit = {.t = MISS};
    cull_placed_mesh_raycast(mesh, transform,
                             &(MeshRay){ray->origin, ray->direction, 0, limit, SIDE_BOTH}, &hit);
    return hit.t;
}

// A box that holds the whole of a line of sight is not between its ends.
static double occluder_distance(const Run *run, uint32_t slot, double limit) {
    const Ray *ray = &run->request->ray;
    if (!scene_flag(run->scene, slot, OBJECT_OCCLUDER)) { // any more, after a filter
        return MISS;
    }
    PlacedShape shape = occluder_shape(run->scene, slot);
    const Mesh *mesh = run->scene->occluders.at[slot].shape.mesh;
    if (mesh) {
        return mesh_distance(mesh, &shape.transform, ray, limit);
    }
    double distance = cull_shape_raycast(&shape, ray);
    Vec3 end = vec3_along(ray->origin, ray->direction, run->request->query.max_distance);
    return distance == 0 && cull_shape_distance(&shape, end) == 0 ? MISS : distance;
}

static double shape_distance(const Run *run, uint32_t slot, double limit) {
    const Request *request = run->request;
    const Collection *source = request->source;
    if (request->kind == REQUEST_SIGHT) {
        return occluder_distance(run, slot, limit);
    }
    PlacedShape shape = source->kind->shape(source, slot);
    if (request->kind == REQUEST_NEAREST) {
        return cull_shape_distance(&shape, request->sphere.center);
    }
    const Mesh *mesh = source->kind->mesh(source, slot);
    return mesh ? mesh_distance(mesh, &shape.transform, &request->ray, limit)
                : cull_shape_raycast(&shape, &request->ray);
}

static double bounds_distance(const Run *run, uint32_t slot) {
    const Request *request = run->request;
    Aabb bounds = collection_bounds(request->source, slot);
    if (request->kind != REQUEST_NEAREST) {
        return cull_aabb_raycast(&bounds, &request->ray);
    }
    Vec3 point = request->sphere.center;
    return aabb_is_empty(&bounds) ? MISS : vec3_distance(point, aabb_nearest_point(&bounds, point));
}

double cull_proximity_of(const Run *run, uint32_t slot, double limit) {
    return run->request->query.shapes ? shape_distance(run, slot, limit)
                                      : bounds_distance(run, slot);
}

static void rank_by_distance(const Run *run, IdList *slots, Ranking *ranking) {
    double limit = limit_of(run->request);
    ranking->count = 0;
    for (size_t i = 0; i < slots->count; i++) {
        double distance = cull_proximity_of(run, slots->at[i], limit);
        if (distance >= 0 && distance <= limit) {
            ranking->at[ranking->count++] = (Ranked){rank_of_number(fabs(distance)), slots->at[i]};
        }
    }
    cull_list_by_rank(slots, ranking);
}

static bool needs_proximity(const Run *run) {
    return run->request->kind >= REQUEST_NEAREST;
}

static bool apply_proximity(const Run *run, int list) {
    const Request *request = run->request;
    IdList *slots = &run->context->hits.lists[list];
    Ranking *ranking = &run->context->ranking;
    if (!cull_ranking_resize(ranking, run->context->memory, slots->count)) {
        return false;
    }
    for (size_t i = 0; i < slots->count; i++) {
        ranking->at[i] = (Ranked){slots->at[i], slots->at[i]};
    }
    cull_list_by_rank(slots, ranking);
    rank_by_distance(run, slots, ranking);
    if (!request->has_filter && slots->count > request->enough) {
        slots->count = ranking->count = request->enough;
    }
    return true;
}

const Stage CULL_PROXIMITY_STAGE = {.is_needed = needs_proximity, .apply = apply_proximity};
