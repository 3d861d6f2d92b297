// Culls a batch of instances, and packs what is left into draws.
#include "core/scene/instances.h"

enum { LEVELS = MAX_STEPS + 1 };

// The centre of finite world bounds is the local centre, transformed.
static double distance_of(const Instances *instances, uint32_t slot, Vec3 eye) {
    const Shape *shape = &instances->geometries.at[instances->traits.at[slot].geometry];
    Vec3 local = shape->is_sphere ? shape->sphere.center
                                  : vec3_scale(vec3_add(shape->box.min, shape->box.max), 0.5);
    const float *record = record_of(instances, slot);
    Vec3 center = vec3_from_floats(record + 12);
    for (size_t axis = 0; axis < 3; axis++) {
        center = vec3_along(center, vec3_from_floats(record + 4 * axis), local.at[axis]);
    }
    double distance =
        vec3_distance(instances->has_batch ? mat4_point(&instances->batch, center) : center, eye);
    if (!isfinite(distance)) {
        Aabb bounds = collection_bounds(&instances->collection, slot);
        distance = vec3_distance(cull_aabb_center(&bounds, eye), eye);
    }
    return distance;
}

static bool survives(const Instances *instances, uint32_t slot, const Frustums *camera,
                     const Query *query) {
    double limit = instances->ladder.max_distance;
    return (isinf(limit) || distance_of(instances, slot, query->eye) <= limit) &&
           (!query->exact || cull_exactly_in(&instances->collection, slot, camera, UINT8_MAX));
}

bool cull_instances_select(Instances *instances, const Frustums *camera, const Query *query) {
    Collection *collection = &instances->collection;
    Search search;
    cull_search_camera(&search, camera, UINT32_MAX);
    if (!cull_index_search(&collection->index, &search, &collection->hits, collection->memory)) {
        return false;
    }
    if (query->exact || isfinite(instances->ladder.max_distance)) {
        IdList *list = &collection->hits.lists[0];
        size_t kept = 0;
        for (size_t i = 0; i < list->count; i++) {
            uint32_t slot = list->at[i];
            PREFETCH(record_of(instances, id_ahead(*list, i)));
            list->at[kept] = slot;
            kept += survives(instances, slot, camera, query);
        }
        list->count = kept;
    }
    return true;
}

static bool list_draws(Instances *instances, const Ranking *ranking) {
    for (uint32_t first = 0, end = 0; first < ranking->count; first = end) {
        uint32_t rank = (uint32_t)ranking->at[first].rank;
        while (end < ranking->count && ranking->at[end].rank == rank) {
            end++;
        }
        Draw draw = {rank / LEVELS, rank % LEVELS, first, end - first};
        if (!ARRAY_PUSH(instances->collection.memory, &instances->draws, draw)) {
            return false;
        }
    }
    return true;
}

bool cull_instances_arrange(Instances *instances, const Query *query) {
    Collection *collection = &instances->collection;
    IdList *list = &collection->hits.lists[0];
    const Ladder *ladder = &instances->ladder;
    instances->draws.count = 0;
    if (sorts_by_distance(query->sort) &&
        !cull_sort_by_distance(collection, list, query->sort, query->eye, NULL)) {
        return false;
    }
    if (instances->geometries.count == 1 && ladder->step_count == 0) {
        Draw all = {.count = (uint32_t)list->count};
        return all.count == 0 || ARRAY_PUSH(collection->memory, &instances->draws, all);
    }
    if (!cull_ranking_resize(&collection->ranking, collection->memory, list->count)) {
        return false;
    }
    for (size_t i = 0; i < list->count; i++) {
        uint32_t slot = list->at[i];
        PREFETCH(record_of(instances, id_ahead(*list, i)));
        unsigned level =
            ladder->step_count ? ladder_level(ladder, distance_of(instances, slot, query->eye)) : 0;
        collection->ranking.at[i] =
            (Ranked){(uint64_t)instances->traits.at[slot].geometry * LEVELS + level, slot};
    }
    cull_list_by_rank(list, &collection->ranking);
    return list_draws(instances, &collection->ranking);
}

void cull_instances_pack(const Instances *instances, const IdList *slots, void *to) {
    const size_t matrix_bytes = MATRIX_FLOATS * sizeof(float);
    const size_t bytes = record_bytes(instances);
    const IdList list = *slots;
    const char *records = (const char *)instances->records.at;
    char *end = to;
    for (size_t i = 0; i < list.count; i++, end += bytes) {
        const char *ahead = records + id_ahead(list, i) * bytes;
        PREFETCH(ahead);
        if (bytes > matrix_bytes) { // a bare matrix is one cache line
            PREFETCH(ahead + bytes - 1);
        }
        const char *record = records + list.at[i] * bytes;
        // Two copies of a fixed size, which may overlap, beat a call.
        if (bytes <= 2 * matrix_bytes) {
            memcpy(end, record, matrix_bytes);
            if (bytes > matrix_bytes) {
                memcpy(end + bytes - matrix_bytes, record + bytes - matrix_bytes, matrix_bytes);
            }
        } else {
            memcpy(end, record, bytes);
        }
    }
}
