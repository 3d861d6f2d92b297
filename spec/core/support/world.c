#include "support/world.h"

#include "core/store/object.h"
#include "support/validate.h"

void world_open(World *world, Simd simd, bool flat) {
    Memory *memory = &world->memory;
    *world = (World){.memory = heap_memory(&world->heap),
                     .region.reach = 100,
                     .context.memory = memory,
                     .questions.memory = memory,
                     .collector.memory = memory,
                     .shortlist.memory = memory};
    for (int kind = 0; kind < LIGHT_KINDS; kind++) {
        world->histories[kind].memory = memory;
    }
    cull_view_init(&world->view, memory);
    cull_scene_init(&world->scene, memory, simd, flat);

    for (uint64_t i = 0; i < MESHES; i++) {
        CHECK((world->meshes[i] = random_mesh(&(Random){i}, memory, i ? 60 : 5)));
    }

    Instances *instances = &world->instances;
    cull_instances_init(instances, memory, simd);
    instances->collection.index.flat = flat;
    instances->extra = 1;
    const Lod lod = {.max_distance = 1e6, .threshold_count = 2, .thresholds = {20, 60}};
    CHECK(cull_collection_set_common_lod(&instances->collection, &lod));
    const Shape geometries[] = {{.box = aabb_around(xyz(0, 2, 0), xyz(1, 2, 1))},
                                {.is_sphere = true, .sphere.radius = 0.01},
                                {.box = AABB_EMPTY},
                                {.box = world->meshes[0]->bounds}};
    for (size_t i = 0; i < COUNT_OF(geometries); i++) {
        CHECK(ARRAY_PUSH(memory, &instances->geometries, geometries[i]));
        Mesh *mesh = i + 1 == COUNT_OF(geometries) ? cull_mesh_retain(world->meshes[0]) : NULL;
        CHECK(ARRAY_PUSH(memory, &instances->meshes, mesh));
    }
}

void world_close(World *world) {
    cull_scene_clear(&world->scene);
    cull_instances_free(&world->instances);
    cull_view_free(&world->view);
    for (int kind = 0; kind < LIGHT_KINDS; kind++) {
        cull_shadow_history_free(&world->histories[kind]);
    }
    for (int i = 0; i < MESHES; i++) {
        cull_mesh_release(world->meshes[i]);
    }
    cull_context_free(&world->context);
    cull_questions_free(&world->questions);
    cull_collector_free(&world->collector);
    ARRAY_FREE(&world->memory, &world->shortlist.entrants);
    moves_free(&world->moves, &world->memory);
    ARRAY_FREE(&world->memory, &world->entered);
    CHECK(world->memory.bytes == 0 && world->heap.bytes == 0);
}

bool world_apply(World *world, Operation *operation, uint64_t seed) {
    world->answer = 0;
    world->view_is_current &= operation == explain_in_view || operation == audit_view;
    return operation(world, &(Random){scrambled(seed)});
}

Operation *operation_numbered(unsigned number) {
    static Operation *const operations[] = {
        add_item,        add_item,     add_item,      add_group,         remove_item,
        remove_item,     set_options,  set_options,   set_bounds,        set_group_options,
        move_item,       move_item,    move_in_bulk,  touch_item,        cull_camera,
        cull_camera,     query_region, cast_ray,      cull_view,         cull_view,
        cull_shadows,    cull_shadows, begin_frame,   add_instance,      add_instance,
        edit_instance,   move_batch,   change_region, cull_instances,    cull_cells,
        add_occluder,    add_occluder, add_group,     set_group_options, remove_group,
        replace_mesh,    cast_ray,     find_nearest,  check_sight,       cull_view,
        explain_in_view, audit_view,   ask_view,      cast_at_mesh,      narrow_camera,
        query_shape,     move_group,   move_group,    shift_scene,       shrink_scene,
        add_tile,        add_tile};
    return number == UINT8_MAX ? clear_scene : operations[number % COUNT_OF(operations)];
}

static double share_of(const Mesh *mesh) {
    return mesh ? (double)mesh->memory.bytes / (double)mesh->references : 0;
}

// Each holder counts its share, so that a wrong count of references shows too.
static size_t mesh_bytes(const World *world) {
    const Scene *scene = &world->scene;
    double bytes = 0;
    for (int i = 0; i < MESHES; i++) {
        bytes += share_of(world->meshes[i]);
    }
    for (size_t i = 0; i < world->instances.meshes.count; i++) {
        bytes += share_of(world->instances.meshes.at[i]);
    }
    for (uint32_t slot = 0; slot < scene->collection.generations.count; slot++) {
        if (collection_has(&scene->collection, slot)) {
            bool occludes = scene_flag(scene, slot, OBJECT_OCCLUDER);
            bytes += share_of(object_mesh(scene, slot)) +
                     share_of(occludes ? scene->occluders.at[slot].shape.mesh : NULL);
        }
    }
    return (size_t)(bytes + 0.5);
}

void world_validate(const World *world) {
    const Collection *batch = &world->instances.collection;
    CHECK_SOUND(scene_flaw(&world->scene));
    CHECK_SOUND(index_flaw(&batch->index, batch->count));
    CHECK(world->memory.bytes + mesh_bytes(world) == world->heap.bytes);
    for (size_t slot = 0; slot < world->context.marks.capacity; slot++) {
        CHECK(!world->context.marks.at[slot]);
    }
}

static void digest_object(Digest *state, const Scene *scene, uint32_t slot) {
    ItemOptions options;
    cull_scene_options(scene, slot, &options);
    digest_numbers(state, options.transform.at, 16);
    digest_numbers(state, options.lod.thresholds, (size_t)options.lod.threshold_count);
    digest_numbers(state, (double[]){options.margin, options.lod.max_distance}, 2);
    digest_numbers(state, (double[]){options.proxy_distance, options.lod.min_distance}, 2);
    const Aabb occluder = shape_box(&options.occluder.local);
    digest_numbers(state, occluder.min.at, 3);
    digest_numbers(state, occluder.max.at, 3);
    digest_add(state, set_term(options.proxy, options.occluder.mesh != NULL));
    digest_add(state, set_term(options.layers, options.cascade_mask));
    digest_add(state, set_term(options.group, (uint32_t)options.sort_key));
    digest_add(state, set_term(scene->keys.at[slot], scene_was_seen(scene, slot)));
    digest_add(state, scene->objects.at[slot].flags);
    for (int side = 0; side < SIDES; side++) {
        digest_add(state, rank_of_number(scene->objects.at[slot].local.side[side]));
    }
}

// Even a cull that fails forgets what has been removed.
static void digest_view(Digest *state, const View *view, const Collection *collection) {
    uint64_t sum = 0;
    for (size_t slot = 0; slot < view->latest.states.capacity; slot++) {
        sum += view->latest.states.at[slot].announced_level &&
               collection_has_since(collection, (uint32_t)slot, view->latest_generation);
    }
    for (size_t i = 0; i < view->latest.slots.count; i++) {
        if (collection_has_since(collection, view->latest.slots.at[i], view->latest_generation)) {
            sum += set_term(view->latest.slots.at[i], view->latest.details.at[i].level);
        }
    }
    digest_add(state, sum);
    digest_add(state, set_term((uint32_t)view->culls, (uint32_t)view->latest.occlusion.triangles));
}

// Even a query that fails does the work that edits have put off.
Digest world_state(World *world) {
    cull_scene_update(&world->scene);
    Digest state = world->instances.version;
    digest_list(&state, &world->instances.collection.generations);
    digest_list(&state, &world->scene.collection.generations);
    for (uint32_t slot = 0; slot < world->scene.collection.generations.count; slot++) {
        if (collection_has(&world->scene.collection, slot)) {
            digest_object(&state, &world->scene, slot);
        }
    }
    digest_view(&state, &world->view, &world->scene.collection);
    for (int kind = 0; kind < LIGHT_KINDS; kind++) {
        for (int pass = 0; pass < world->histories[kind].count; pass++) {
            digest_set(&state, &world->histories[kind].casters[pass]);
        }
    }
    return state;
}

static void answer(Questions *questions, Question question) {
    if (question.callback == ASK_FILTER) {
        cull_answer(questions, passes_filter(question.slot) ? ANSWER_TRUE : ANSWER_NIL);
    } else if (question.callback == ASK_POLICY && question.slot % 7 == 0) {
        cull_answer_level(questions, (uint8_t)(1 + question.slot % MAX_LEVELS));
    } else {
        cull_answer(questions, (Answer)(question.slot % 3));
    }
}

bool world_run(World *world, Request *request) {
    Questions *questions = &world->questions;
    scene_end_epoch(&world->scene);
    RunStatus status = cull_run(request, &world->context, questions);
    while (status == RUN_HAS_QUESTIONS) {
        Question next = cull_next_question(request, questions);
        if (next.callback == ASK_NOTHING) {
            scene_end_epoch(&world->scene);
            status = cull_resume(request, &world->context, questions);
        } else {
            answer(questions, next);
        }
    }
    return status == RUN_DONE;
}

bool world_look_up(World *world, Lookup *lookup, bool has_filter) {
    cull_scene_update(&world->scene);
    if (!has_filter) {
        return cull_look_up(lookup, true, &world->collector);
    }
    shortlist_begin(&world->shortlist, lookup);
    for (uint32_t slot = NO_ID;
         cull_shortlist_next(&world->shortlist, lookup, &world->collector, &slot);) {
        if (slot == NO_ID) {
            return true;
        }
        if (passes_filter(slot)) {
            shortlist_keep(&world->shortlist, lookup);
        }
    }
    return false;
}

bool world_explain(World *world, const Request *request, int list, uint32_t slot, Reason *reason) {
    Request copy = *request;
    Questions *questions = &world->questions;
    cull_scene_update(&world->scene);
    if (!cull_explain_begin(&copy, list, slot, questions)) {
        return false;
    }
    for (Question next; (next = cull_next_question(&copy, questions)).callback != ASK_NOTHING;) {
        answer(questions, next);
    }
    *reason = cull_explain_end(&copy, list, questions).reason;
    return true;
}

bool lists(const IdList *list, uint32_t id) {
    size_t times = 0;
    for (size_t i = 0; i < list->count; i++) {
        times += list->at[i] == id;
    }
    CHECK(times <= 1);
    return times;
}

uint32_t random_slot(Random *random, const Collection *collection) {
    size_t slots = collection->generations.count;
    size_t first = random_below(random, slots);
    for (size_t i = 0; i < slots; i++) {
        if (collection_has(collection, (first + i) % slots)) {
            return (uint32_t)((first + i) % slots);
        }
    }
    return NO_ID;
}
