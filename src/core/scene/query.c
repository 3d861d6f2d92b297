#include "core/scene/query.h"

void cull_search_camera(Search *search, const Frustums *camera, uint32_t layers) {
    cull_search_begin(search, SEARCH_UNION, layers);
    for (int i = 0; i < camera->count; i++) {
        cull_search_add_frustum(search, camera->at[i]);
    }
}

unsigned cull_exactly_in(const Collection *collection, uint32_t slot, const Frustums *frustums,
                         unsigned among) {
    PlacedShape shape = collection->kind->shape(collection, slot);
    unsigned inside = 0;
    for (int i = 0; i < frustums->count; i++) {
        if (among >> i & 1) {
            inside |= (unsigned)cull_shape_in_frustum(&shape, frustums->at[i], NULL) << i;
        }
    }
    return inside;
}

void cull_keep_in_sphere(const Collection *collection, IdList *list, const Sphere *sphere) {
    Sphere outward = {sphere->center, radius_rounded_up(sphere->radius)};
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        Aabb bounds = collection_bounds(collection, list->at[i]);
        list->at[kept] = list->at[i];
        kept += cull_sphere_meets_aabb(&outward, &bounds);
    }
    list->count = kept;
}

bool cull_sort_by_distance(Collection *collection, IdList *list, Sort sort, Vec3 from,
                           const Vec3 *axis) {
    Ranking *ranking = &collection->ranking;
    if (!cull_ranking_resize(ranking, collection->memory, list->count)) {
        return false;
    }
    for (size_t i = 0; i < list->count; i++) {
        Aabb bounds = collection_bounds(collection, list->at[i]);
        Vec3 offset = vec3_sub(cull_aabb_center(&bounds, from), from);
        uint64_t rank = rank_of_number(vec3_dot(offset, axis ? *axis : offset));
        ranking->at[i] = (Ranked){sort == SORT_FAR ? ~rank : rank, list->at[i]};
    }
    cull_list_by_rank(list, ranking);
    return true;
}

double cull_ray_distance(const Collection *collection, uint32_t slot, const Ray *ray) {
    Aabb bounds = collection_bounds(collection, slot);
    return cull_aabb_raycast(&bounds, ray);
}

// Ties go to the lower slot, so that the nearest hit does not depend on the kind of index.
bool cull_sort_along_ray(Collection *collection, IdList *list, const Ray *ray, double length) {
    Ranking *ranking = &collection->ranking;
    if (!cull_ranking_resize(ranking, collection->memory, list->count)) {
        return false;
    }
    cull_sort_ids(list, ranking);
    ranking->count = 0;
    for (size_t i = 0; i < list->count; i++) {
        double distance = cull_ray_distance(collection, list->at[i], ray);
        if (distance >= 0 && distance <= length) {
            ranking->at[ranking->count++] = (Ranked){rank_of_number(fabs(distance)), list->at[i]};
        }
    }
    cull_list_by_rank(list, ranking);
    return true;
}
