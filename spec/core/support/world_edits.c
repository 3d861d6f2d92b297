// The operations that change a world's scene.
#include "support/world.h"

enum { MOST_MOVES = 60 };

// A group, or an item that is none; NO_ID when a few tries find none.
static uint32_t random_object(Random *random, const Scene *scene, bool group) {
    for (int tries = 0; tries < 30 && scene->collection.count; tries++) {
        uint32_t slot = random_slot(random, &scene->collection);
        if (scene_flag(scene, slot, OBJECT_GROUP) == group) {
            return slot;
        }
    }
    return NO_ID;
}

static void vary_group_options(const Scene *scene, Random *random, ItemOptions *options) {
    options->visible = !random_one_in(random, 3);
    options->group = random_one_in(random, 4) ? NO_ID : random_object(random, scene, true);
}

static void vary_option(const World *world, Random *random, ItemOptions *options) {
    const Region *region = &world->region;
    switch (random_below(random, 10)) {
    case 0: options->transform = random_transform(random, region); break;
    case 1: options->margin = random_below(random, 3) * region->reach / 50; break;
    case 2: options->sort_key = (int64_t)random_below(random, 9) - 4; break;
    case 3: options->layers = random_layers(random); break;
    case 4: options->cascade_mask = random_layers(random); break;
    case 5: options->cull = !options->cull; break;
    case 6: options->cast_shadows = !options->cast_shadows; break;
    case 7: options->has_callback = !options->has_callback; break;
    case 8: options->lod = random_lod(random, region); break;
    default: vary_group_options(&world->scene, random, options);
    }
}

static ItemBounds random_bounds(World *world, Random *random) {
    Shape shape = random_shape(random, &world->region);
    return (ItemBounds){.shape = shape, random_one_in(random, 60) ? &world->instances : NULL};
}

static bool add(Scene *scene, Random *random, const ItemBounds *bounds,
                const ItemOptions *options) {
    uint32_t key = random_bits(random);
    bool keyless = id_map_find(&scene->slots_by_key, key) != NO_ID || random_one_in(random, 200);
    uint32_t slot = 0;
    return cull_collection_reserve(&scene->collection, &slot) &&
           cull_scene_add(scene, slot, keyless ? NULL : &key, bounds, options);
}

bool add_item(World *world, Random *random) {
    ItemOptions options = ITEM_DEFAULTS;
    options.transform = random_transform(random, &world->region);
    while (random_one_in(random, 4)) {
        vary_option(world, random, &options);
    }
    ItemBounds bounds = random_bounds(world, random);
    return add(&world->scene, random, &bounds, &options);
}

bool add_group(World *world, Random *random) {
    ItemOptions options = ITEM_DEFAULTS;
    vary_group_options(&world->scene, random, &options);
    return add(&world->scene, random, NULL, &options);
}

bool remove_item(World *world, Random *random) {
    uint32_t slot = random_slot(random, &world->scene.collection);
    if (slot != NO_ID) {
        cull_scene_remove(&world->scene, slot);
    }
    return true;
}

static bool change_options(World *world, Random *random, bool of_group) {
    Scene *scene = &world->scene;
    uint32_t slot = random_object(random, scene, of_group);
    if (slot == NO_ID) {
        return true;
    }
    ItemOptions options;
    cull_scene_options(scene, slot, &options);
    if (of_group) {
        vary_group_options(scene, random, &options);
    }
    for (bool more = !of_group; more; more = random_one_in(random, 2)) {
        vary_option(world, random, &options);
    }
    if (options.group != NO_ID && cull_scene_holds(scene, slot, options.group)) {
        return true; // a cycle, which the binding refuses
    }
    if (!cull_scene_reserve_options(scene, slot, &options)) {
        return false;
    }
    cull_scene_set_options(scene, slot, &options);
    return true;
}

bool set_options(World *world, Random *random) {
    return change_options(world, random, false);
}

bool set_group_options(World *world, Random *random) {
    return change_options(world, random, true);
}

bool set_bounds(World *world, Random *random) {
    uint32_t slot = random_object(random, &world->scene, false);
    ItemBounds bounds = random_bounds(world, random);
    return slot == NO_ID || cull_scene_set_bounds(&world->scene, slot, &bounds);
}

bool move_item(World *world, Random *random) {
    Scene *scene = &world->scene;
    uint32_t slot = random_object(random, scene, false);
    if (slot != NO_ID && random_one_in(random, 2)) {
        Vec3 step = random_vector(random, world->region.reach / 50);
        cull_scene_set_position(scene, slot, vec3_add(scene->objects.at[slot].translation, step));
        return true;
    }
    Mat4 transform = random_transform(random, &world->region);
    return slot == NO_ID || cull_scene_set_transform(scene, slot, &transform);
}

// Small steps in float32, as a Buffer gives them.
static void step_in_bulk(World *world, Random *random) {
    float positions[MOST_MOVES][POSITION_NUMBERS];
    Moves moves = world->moves;
    for (size_t i = 0; i < moves.slots.count; i++) {
        Vec3 position = vec3_add(world->scene.objects.at[moves.slots.at[i]].translation,
                                 random_vector(random, world->region.reach / 50));
        for (int axis = 0; axis < 3; axis++) {
            positions[i][axis] = (float)position.at[axis];
        }
    }
    moves.floats = (const unsigned char *)positions;
    cull_scene_apply_positions(&world->scene, &moves);
}

bool move_in_bulk(World *world, Random *random) {
    Moves *moves = &world->moves;
    size_t count = random_below(random, MOST_MOVES);
    size_t width = random_one_in(random, 2) ? 3 : 16;
    if (!ARRAY_RESERVE(&world->memory, &moves->slots, count) ||
        !ARRAY_RESERVE(&world->memory, &moves->numbers, count * width)) {
        return false;
    }
    IdList *movers = &moves->slots;
    for (movers->count = 0; movers->count < count; movers->count++) {
        movers->at[movers->count] = random_object(random, &world->scene, false);
        if (movers->at[movers->count] == NO_ID) {
            break;
        }
        Mat4 transform = random_transform(random, &world->region);
        memcpy(moves->numbers.at + movers->count * width, transform.at + (width == 3 ? 12 : 0),
               width * sizeof(double));
    }
    if (width == 16) {
        return cull_scene_apply_transforms(&world->scene, moves);
    }
    cull_scene_apply_positions(&world->scene, moves);
    step_in_bulk(world, random);
    return true;
}

bool touch_item(World *world, Random *random) {
    uint32_t slot = random_object(random, &world->scene, false);
    if (slot != NO_ID) {
        scene_touch(&world->scene, slot);
    }
    return true;
}

bool clear_scene(World *world, Random *random) {
    (void)random;
    cull_scene_clear(&world->scene);
    return true;
}

bool change_region(World *world, Random *random) {
    static const double scales[] = {1e-3, 1, 100, 100, 100, 1e4, 1e7, 1e13, 1e26};
    world->region = random_region(random, RANDOM_PICK(random, scales));
    return true;
}
