// Rays, lines of sight and searches for the nearest. Each is checked against a loop over all slots.
#include "support/check.h"
#include "support/world.h"

// Whether a line of sight is blocked by a face that it runs along depends on the others, so that
// counts only if it `may_graze`.
static double sight_distance(const Lookup *lookup, uint32_t slot, bool may_graze) {
    const Probe *probe = &lookup->probe;
    const OccluderSet set = collection_occluders(lookup->source);
    const Instances *batch = object_batch(as_scene(lookup->source), slot);
    double nearest = MISS;
    CHECK(set.find);
    for (uint32_t i = 0; i < (batch ? batch->collection.generations.count : 1); i++) {
        PlacedOccluder occluder;
        if (set.find(set.owner, (OccluderId){slot, batch ? i : NO_ID}, &occluder)) {
            double distance = cull_sight_distance(probe, &occluder, probe->max_distance,
                                                  may_graze ? NULL : &(Vec3){.x = 0});
            nearest = nearest < 0 || (distance >= 0 && distance < nearest) ? distance : nearest;
        }
    }
    return nearest;
}

// Negative for a miss.
static double distance_to(const Lookup *lookup, uint32_t slot, bool may_graze) {
    const Probe *probe = &lookup->probe;
    if (probe->kind == PROBE_SIGHT) {
        return sight_distance(lookup, slot, may_graze);
    }
    Aabb bounds = collection_bounds(lookup->source, slot);
    return aabb_is_empty(&bounds)
               ? MISS
               : cull_probe_distance(probe, lookup->source, slot, probe->max_distance);
}

static bool is_eligible(const World *world, const Lookup *lookup, bool has_filter, uint32_t slot) {
    const Scene *scene = as_scene(lookup->source);
    if (!collection_has(lookup->source, slot) || (has_filter && !passes_filter(slot))) {
        return false;
    }
    if (!scene) {
        return instance_is_shown(&world->instances, slot);
    }
    return filter_judge(&lookup->filter, scene, slot) == FILTER_PASSED &&
           !scene_flag(scene, slot, OBJECT_PROXY) &&
           (lookup->probe.kind == PROBE_SIGHT || !scene_flag(scene, slot, OBJECT_UNLISTED));
}

// All that is listed is in order at its true distance, and nothing clearly nearer is left out.
static bool run_and_check(World *world, Random *random, Lookup *lookup) {
    const bool has_filter = random_one_in(random, 4);
    if (!world_look_up(world, lookup, has_filter)) {
        return false;
    }
    const IdList *found = &world->collector.hits.lists[0];
    double farthest = 0;
    CHECK(found->count <= lookup->max_count);
    for (size_t i = 0; i < found->count; i++) {
        double distance = distance_to(lookup, found->at[i], true);
        double reported = number_of_rank(world->collector.ranking.at[i].rank);
        CHECK(is_eligible(world, lookup, has_filter, found->at[i]) && reported >= farthest);
        CHECK(distance >= 0 &&
              (reported == distance || fabs(reported - distance) <= 1e-9 * distance));
        farthest = reported;
    }
    farthest = found->count < lookup->max_count ? lookup->probe.max_distance : farthest;
    for (uint32_t slot = 0; slot < lookup->source->generations.count; slot++) {
        double distance =
            is_eligible(world, lookup, has_filter, slot) ? distance_to(lookup, slot, false) : MISS;
        CHECK(distance < 0 || distance >= farthest * (1 - 1e-5) || lists(found, slot));
    }
    digest_list(&world->answer, found);
    return true;
}

static Lookup random_lookup(Random *random, const World *world, ProbeKind kind) {
    Query query = random_query(random, world);
    Lookup lookup = {
        &world->scene.collection, {.kind = kind}, filter_of(&query), .max_count = query.max_count};
    lookup.probe.shapes = random_one_in(random, 2);
    lookup.probe.max_distance = random_one_in(random, 2) ? world->region.reach : INFINITY;
    lookup.probe.ray = random_ray(random, &world->region);
    return lookup;
}

bool cast_ray(World *world, Random *random) {
    Lookup lookup = random_lookup(random, world, PROBE_RAY);
    if (random_one_in(random, 4)) {
        lookup.source = &world->instances.collection;
        lookup.filter = (Filter){.layers = UINT32_MAX};
    }
    lookup.max_count = random_one_in(random, 2) ? 1 : lookup.max_count;
    return run_and_check(world, random, &lookup);
}

bool find_nearest(World *world, Random *random) {
    Lookup lookup = random_lookup(random, world, PROBE_POINT);
    lookup.max_count = random_below(random, random_one_in(random, 2) ? 3 : 60);
    return run_and_check(world, random, &lookup);
}

bool check_sight(World *world, Random *random) {
    Lookup lookup = random_lookup(random, world, PROBE_SIGHT);
    lookup.probe =
        cull_probe_of_sight(lookup.probe.ray.origin, random_point(random, &world->region));
    lookup.max_count = 1;
    return run_and_check(world, random, &lookup);
}
