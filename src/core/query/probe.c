#include "core/query/probe.h"

#include "core/geometry/shape_queries.h"
#include "core/mesh/placed.h"

bool cull_probe_overlaps(const Probe *probe, const Collection *source, uint32_t slot) {
    ASSERT(probe_is_region(probe));
    const Sphere *sphere = &probe->sphere;
    if (probe->shapes) {
        PlacedShape shape = source->kind->shape(source, slot);
        return probe->kind == PROBE_BOX ? cull_shape_meets_aabb(&shape, &probe->box)
                                        : cull_shape_meets_sphere(&shape, sphere);
    }
    if (probe->kind == PROBE_BOX) {
        return true;
    }
    Aabb bounds = collection_bounds(source, slot);
    return cull_sphere_meets_aabb(&(Sphere){sphere->center, radius_rounded_up(sphere->radius)},
                                  &bounds);
}

double cull_probe_distance(const Probe *probe, const Collection *source, uint32_t slot,
                           double limit) {
    ASSERT(probe->kind == PROBE_POINT || probe->kind == PROBE_RAY);
    const Ray *ray = &probe->ray;
    if (!probe->shapes) {
        Aabb bounds = collection_bounds(source, slot);
        return probe->kind == PROBE_RAY
                   ? cull_aabb_raycast(&bounds, ray)
                   : vec3_distance(ray->origin, aabb_nearest_point(&bounds, ray->origin));
    }
    PlacedShape shape = source->kind->shape(source, slot);
    if (probe->kind == PROBE_POINT) {
        return cull_shape_distance(&shape, ray->origin);
    }
    const Mesh *mesh = source->kind->mesh(source, slot);
    if (!mesh) {
        return cull_shape_raycast(&shape, ray);
    }
    MeshHit hit = {.t = MISS};
    cull_placed_mesh_raycast(mesh, &shape.transform,
                             &(MeshRay){ray->origin, ray->direction, 0, limit, SIDE_BOTH}, &hit);
    return hit.t;
}
