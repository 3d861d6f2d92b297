// The operations on a world's batch of instances.
#include "core/pipeline/draws.h"
#include "support/check.h"
#include "support/world.h"

static Traits random_traits(Random *random, const Instances *instances) {
    uint16_t geometry = (uint16_t)random_below(random, instances->geometries.count);
    return (Traits){geometry, !random_one_in(random, 10)};
}

bool add_instance(World *world, Random *random) {
    Mat4 transform = random_transform(random, &world->region);
    Traits traits = random_traits(random, &world->instances);
    uint32_t slot = 0;
    return cull_instances_add(&world->instances, &transform, traits, &(float){7}, &slot);
}

bool edit_instance(World *world, Random *random) {
    Instances *instances = &world->instances;
    uint32_t slot = random_slot(random, &instances->collection);
    if (slot == NO_ID) {
        return true;
    }
    Mat4 transform = random_transform(random, &world->region);
    switch (random_below(random, 3)) {
    case 0: cull_instances_remove(instances, slot); break;
    case 1: cull_instances_set(instances, slot, random_traits(random, instances), NULL); break;
    default: cull_instances_set_transform(instances, slot, &transform);
    }
    return true;
}

bool move_batch(World *world, Random *random) {
    Mat4 transform = random_transform(random, &(Region){.reach = world->region.reach});
    cull_instances_set_batch(&world->instances, &transform);
    return true;
}

static uint32_t digest_draws(Digest *digest, const Draws *draws) {
    uint32_t records = 0;
    for (size_t i = 0; i < draws->count; i++) {
        const Draw *draw = &draws->at[i];
        digest_add(digest, set_term(draw->geometry, draw->level));
        digest_add(digest, set_term(draw->first, draw->count));
        records += draw->count;
    }
    return records;
}

bool cull_instances(World *world, Random *random) {
    Instances *instances = &world->instances;
    Eyes eyes;
    random_eyes(random, &world->region, &eyes);
    Query query = QUERY_DEFAULTS;
    query.exact = random_one_in(random, 3);
    query.sort = random_one_in(random, 2) ? SORT_NEAR : SORT_NONE;
    query.eye = random_point(random, &world->region);
    query.has_eye = true;
    Request request;
    cull_request_camera(&request, &instances->collection, &query, &eyes.all);
    if (!world_run(world, &request) || !cull_draw_instances(instances, &world->context)) {
        return false;
    }
    const IdList *survivors = &world->context.hits.lists[0];
    digest_set(&world->answer, survivors);
    CHECK(digest_draws(&world->answer, &world->context.draws) == survivors->count);
    return true;
}

bool cull_cells(World *world, Random *random) {
    const Instances *instances = &world->instances;
    Eyes eyes;
    random_eyes(random, &world->region, &eyes);
    Cells cells;
    cull_cells_init(&cells, &world->memory, instances->collection.index.simd);
    cells.max_draws = cull_cells_fewest_draws(instances) + 1 + random_below(random, 50);
    cells.cell_size = random_one_in(random, 2)
                          ? world->region.reach / 20
                          : cull_cells_size_for(instances, &eyes.all, cells.max_draws);
    uint32_t records = 0;
    Query query = QUERY_DEFAULTS;
    query.sort = SORT_SLOT;
    query.eye = world->region.center;
    query.has_eye = true;
    Request request;
    bool done = cull_cells_build(&cells, instances);
    cull_request_camera(&request, &cells.collection, &query, &eyes.all);
    done = done && world_run(world, &request) && cull_draw_cells(&cells, &world->context, &records);
    if (done) {
        CHECK(digest_draws(&world->answer, &world->context.draws) == records);
        CHECK(world->context.draws.count <= cells.max_draws && records <= cells.order.count);
    }
    cull_cells_free(&cells);
    return done;
}
