#include "core/query/lookup.h"

#include "core/kernels/kernels.h"

void cull_collector_free(Collector *collector) {
    cull_hits_free(&collector->hits, collector->memory);
    ARRAY_FREE(collector->memory, &collector->ranking);
    ARRAY_FREE(collector->memory, &collector->pending[0]);
    ARRAY_FREE(collector->memory, &collector->pending[1]);
    ARRAY_FREE(collector->memory, &collector->marks);
}

typedef struct {
    const Lookup *lookup;
    const Scene *scene; // the source, or NULL if that is no scene
    Collector *collector;
    double limit;   // nothing farther can be among the first `max_count`
    Vec3 *grazed;   // for cull_sight_distance
    Search *search; // for a region
} Gathering;

// Sorts by rank and then by slot, and cuts. Each run of ties is sorted in the room past the
// ranking's end, where it takes twice its own length.
static bool keep_first(Collector *collector, uint32_t count) {
    Ranking *ranking = &collector->ranking;
    if (!ARRAY_RESERVE(collector->memory, ranking, 3 * ranking->count)) {
        return false;
    }
    cull_ranking_sort(ranking);
    for (size_t first = 0, end = 0; first + 1 < ranking->count && first < count; first = end) {
        end = ranking_run_end(ranking, first);
        Ranking ties = {ranking->at + ranking->count, end - first, 2 * ranking->count};
        if (ties.count > 1) {
            for (size_t i = 0; i < ties.count; i++) {
                ties.at[i] = (Ranked){ranking->at[first + i].id, ranking->at[first + i].id};
            }
            cull_ranking_sort(&ties);
            for (size_t i = 0; i < ties.count; i++) {
                ranking->at[first + i].id = ties.at[i].id;
            }
        }
    }
    ranking->count = ranking->count < count ? ranking->count : count;
    return true;
}

static bool list_in_order(const Lookup *lookup, Collector *collector) {
    const Ranking *ranking = &collector->ranking;
    IdList *list = &collector->hits.lists[0];
    if ((ranking->count > 1 || lookup->max_count == 0) &&
        !keep_first(collector, lookup->max_count)) {
        return false;
    }
    if (!ARRAY_RESERVE(collector->memory, list, ranking->count)) {
        return false;
    }
    for (list->count = 0; list->count < ranking->count; list->count++) {
        list->at[list->count] = ranking->at[list->count].id;
    }
    return true;
}

// With no view to choose it, a proxy never stands in for its group.
static bool passes_filter(const Gathering *gathering, uint32_t slot) {
    return filter_judge(&gathering->lookup->filter, gathering->scene, slot) == FILTER_PASSED &&
           !scene_flag(gathering->scene, slot, OBJECT_PROXY);
}

static bool index_is_whole_filter(const Gathering *gathering) {
    return !gathering->scene ||
           (!gathering->lookup->filter.has_group && gathering->scene->proxy_count == 0);
}

static bool measure_occluders(Gathering *gathering, uint32_t slot, double *nearest) {
    const Probe *sight = &gathering->lookup->probe;
    const OccluderSet set = collection_occluders(gathering->lookup->source);
    ASSERT(set.find);
    const Index *members = set.members ? set.members(set.owner, slot) : NULL;
    NearWalk walk = {members, UINT32_MAX, gathering->collector->memory,
                     &gathering->collector->pending[1], .work = &(Work){0}};
    OccluderId id = {slot, NO_ID};
    double limit = gathering->limit;
    if (members && !cull_near_walk_begin(&walk, sight->ray.origin, &sight->ray.direction)) {
        return false;
    }
    do {
        if (members && !cull_near_walk_next(&walk, limit, &id.member)) {
            return false;
        }
        PlacedOccluder occluder;
        if ((!members || id.member != NO_ID) && set.find(set.owner, id, &occluder)) {
            double distance = cull_sight_distance(sight, &occluder, limit, gathering->grazed);
            *nearest = distance >= 0 && distance <= limit ? (limit = distance) : *nearest;
        }
    } while (id.member != NO_ID);
    return true;
}

// The limit draws in when there are enough, and again whenever there are twice as many.
static bool collect_near(Gathering *gathering, uint32_t slot) {
    const Lookup *lookup = gathering->lookup;
    Ranking *ranking = &gathering->collector->ranking;
    double distance = MISS;
    if (lookup->probe.kind != PROBE_SIGHT) {
        distance = cull_probe_distance(&lookup->probe, lookup->source, slot, gathering->limit);
    } else if (!measure_occluders(gathering, slot, &distance)) {
        return false;
    }
    if (!(distance >= 0 && distance <= gathering->limit)) {
        return true;
    }
    const Ranked found = {rank_of_number(fabs(distance)), slot};
    if (!ARRAY_PUSH(gathering->collector->memory, ranking, found)) {
        return false;
    }
    if (ranking->count == lookup->max_count || ranking->count == 2 * (uint64_t)lookup->max_count) {
        if (ranking->count > 1 && !keep_first(gathering->collector, lookup->max_count)) {
            return false;
        }
        gathering->limit = number_of_rank(ranking->at[ranking->count - 1].rank);
    }
    return true;
}

// For an item of a scene that no walk of the index has judged.
static bool offer(Gathering *gathering, uint32_t slot) {
    ASSERT(gathering->scene);
    if (scene_flag(gathering->scene, slot, OBJECT_UNLISTED | OBJECT_EMPTY) ||
        !passes_filter(gathering, slot)) {
        return true;
    }
    Collector *collector = gathering->collector;
    collector->hits.work.boxes_tested++;
    if (!gathering->search) {
        return collect_near(gathering, slot);
    }
    const FloatBox box = object_row_box(gathering->scene, slot);
    return !cull_search_probe(gathering->search, &box) ||
           ARRAY_PUSH(collector->memory, &collector->hits.lists[0],
                      collector->has_keys ? gathering->scene->keys.at[slot] : slot);
}

static bool offer_members(Gathering *gathering) {
    const uint32_t group = gathering->lookup->filter.group;
    bool has_room = true;
    for (uint32_t slot = group; has_room && slot != NO_ID;
         slot = cull_scene_next_within(gathering->scene, group, slot)) {
        has_room = offer(gathering, slot);
    }
    return has_room;
}

// No search of the index finds these, though what sets them apart matters only to culls.
static bool offer_overrides(Gathering *gathering) {
    bool has_room = true;
    for (size_t i = 0; has_room && gathering->scene && i < gathering->scene->overrides.count; i++) {
        has_room = offer(gathering, gathering->scene->overrides.at[i]);
    }
    return has_room;
}

// The walk gives objects nearest first, so nothing beyond the last that is wanted is looked at.
static bool walk_outward(Gathering *gathering, const Index *index) {
    const Lookup *lookup = gathering->lookup;
    Collector *collector = gathering->collector;
    const Ray *ray = &lookup->probe.ray;
    const bool is_filtered = index_is_whole_filter(gathering);
    NearWalk walk = {index, lookup->filter.layers, collector->memory, collector->pending,
                     .work = &collector->hits.work};
    bool has_room = cull_near_walk_begin(
        &walk, ray->origin, lookup->probe.kind == PROBE_POINT ? NULL : &ray->direction);
    for (uint32_t slot = NO_ID; has_room;) {
        has_room = cull_near_walk_next(&walk, gathering->limit, &slot);
        if (slot == NO_ID) {
            break;
        }
        has_room =
            !(is_filtered || passes_filter(gathering, slot)) || collect_near(gathering, slot);
    }
    return has_room;
}

static bool gather_near(Gathering *gathering) {
    const Lookup *lookup = gathering->lookup;
    if (lookup->probe.kind == PROBE_SIGHT) {
        return lookup->probe.max_distance == 0 ||
               walk_outward(gathering, collection_occluders(lookup->source).index);
    }
    if (filter_has_small_group(&lookup->filter, gathering->scene)) {
        return offer_members(gathering);
    }
    return offer_overrides(gathering) && walk_outward(gathering, &lookup->source->index);
}

static bool order_region(const Lookup *lookup, Collector *collector) {
    const IdList *list = &collector->hits.lists[0];
    if (lookup->sort == SORT_NONE) {
        return true;
    }
    if (!cull_ranking_resize(&collector->ranking, collector->memory, list->count)) {
        return false;
    }
    for (size_t i = 0; i < list->count; i++) {
        collector->ranking.at[i] =
            (Ranked){rank_in_order(lookup->sort, &lookup->viewpoint, lookup->source, list->at[i]),
                     list->at[i]};
    }
    return list_in_order(lookup, collector);
}

// Leaves hold integer items beside slots, so a plain box never looks an object up.
static bool gather_region(Gathering gathering, bool accepts_keys) {
    const Lookup *lookup = gathering.lookup;
    const Probe *probe = &lookup->probe;
    Collector *collector = gathering.collector;
    const bool is_filtered = index_is_whole_filter(&gathering);
    const bool keeps_all_found = is_filtered && probe->kind == PROBE_BOX && !probe->shapes;
    const Aabb box = probe->kind == PROBE_BOX ? probe->box : sphere_bounds(&probe->sphere);
    Search search;
    gathering.search = &search;
    cull_search_begin(&search, SEARCH_UNION, lookup->filter.layers);
    cull_search_add_box(&search, &box);
    collector->has_keys = search.wants_keys = accepts_keys && keeps_all_found && gathering.scene &&
                                              !gathering.scene->keyless_count &&
                                              lookup->sort == SORT_NONE;
    if (!(filter_has_small_group(&lookup->filter, gathering.scene)
              ? offer_members(&gathering)
              : cull_index_search(&lookup->source->index, &search, &collector->hits,
                                  collector->memory) &&
                    offer_overrides(&gathering))) {
        return false;
    }
    IdList *list = &collector->hits.lists[0];
    size_t kept = keeps_all_found ? list->count : 0;
    for (size_t i = kept; i < list->count; i++) {
        const uint32_t slot = list->at[kept] = list->at[i];
        kept += (is_filtered || passes_filter(&gathering, slot)) &&
                cull_probe_overlaps(probe, lookup->source, slot);
    }
    list->count = kept;
    return order_region(lookup, collector);
}

bool cull_look_up(const Lookup *lookup, bool accepts_keys, Collector *collector) {
    ASSERT(lookup->max_count == NO_LIMIT || !probe_is_region(&lookup->probe) ||
           lookup->sort != SORT_NONE);
    Gathering gathering = {lookup, as_scene(lookup->source), collector, lookup->probe.max_distance,
                           .grazed = &(Vec3){.x = 0}};
    collector->hits.lists[0].count = collector->ranking.count = 0;
    collector->hits.work = (Work){0};
    collector->has_keys = false;
    if (probe_is_region(&lookup->probe)) {
        return gather_region(gathering, accepts_keys);
    }
    return lookup->max_count == 0 || (gather_near(&gathering) && list_in_order(lookup, collector));
}

bool cull_look_again(const Lookup *lookup, Collector *collector) {
    if (probe_is_region(&lookup->probe)) {
        return order_region(lookup, collector);
    }
    Gathering gathering = {lookup, as_scene(lookup->source), collector,
                           .limit = lookup->probe.max_distance};
    const IdList list = collector->hits.lists[0];
    bool has_room = true;
    collector->ranking.count = 0;
    for (size_t i = 0; has_room && i < list.count; i++) {
        Aabb bounds = collection_bounds(lookup->source, list.at[i]);
        has_room = (aabb_is_empty(&bounds) && lookup->probe.kind != PROBE_SIGHT) ||
                   collect_near(&gathering, list.at[i]);
    }
    return has_room && list_in_order(lookup, collector);
}
