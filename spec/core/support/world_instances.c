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

// A view may stand for the camera, or only for the eye.
static bool run_on_batch(World *world, Random *random, Collection *source, const Query *query,
                         const Eyes *eyes) {
    const View *view = random_culled_view(random, world);
    bool is_camera = view && !random_one_in(random, 4);
    Request request;
    cull_request_camera(&request, source, query, is_camera ? &view->latest.camera : &eyes->all);
    if (is_camera) {
        cull_view_as_batch_camera(view, &request);
    }
    if (view) {
        cull_request_measure_as(&request, &view->latest);
    }
    return (!request.has_limits || cull_collection_keep_spheres(source)) &&
           world_run(world, &request);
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
    query.max_count = query.sort == SORT_NEAR && random_one_in(random, 2) ? 20 : NO_LIMIT;
    if (!run_on_batch(world, random, &instances->collection, &query, &eyes) ||
        !cull_draw_instances(instances, &world->context)) {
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
    bool done = cull_cells_build(&cells, instances) &&
                run_on_batch(world, random, &cells.collection, &query, &eyes) &&
                cull_draw_cells(&cells, &world->context, &records);
    if (done) {
        CHECK(digest_draws(&world->answer, &world->context.draws) == records);
        CHECK(world->context.draws.count <= cells.max_draws && records <= cells.order.count);
    }
    cull_cells_free(&cells);
    return done;
}
