// The operations that change a world's scene.
#include "core/store/scene.h"
#include "support/check.h"
#include "support/world.h"

enum { MOST_MOVES = 60 };

uint32_t random_object(Random *random, const Scene *scene, bool group) {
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

// The binding refuses one that is taken, or is never drawn.
static void vary_proxy(const World *world, Random *random, ItemOptions *options) {
    uint32_t proxy = random_object(random, &world->scene, false);
    bool is_free =
        proxy != NO_ID && !scene_flag(&world->scene, proxy, OBJECT_PROXY | OBJECT_UNLISTED);
    options->proxy = is_free && !random_one_in(random, 4) ? proxy : NO_ID;
    options->proxy_distance = random_between(random, 0, 2) * world->region.reach;
}

// Half of them are large enough to hide much.
static Occluder random_occluder(const World *world, Random *random) {
    if (random_one_in(random, 2)) {
        Mesh *mesh = RANDOM_PICK(random, world->meshes);
        return (Occluder){mesh, {.box = mesh->bounds}};
    }
    double reach = world->region.reach * (random_one_in(random, 2) ? 10 : 1);
    Shape shape = random_shape(random, &(Region){.reach = reach});
    return (Occluder){NULL, shape};
}

static void vary_option(const World *world, Random *random, ItemOptions *options) {
    const Region *region = &world->region;
    switch (random_below(random, 15)) {
    case 0: options->transform = random_transform(random, region); break;
    case 1: options->margin = random_below(random, 3) * region->reach / 50; break;
    case 2: options->sort_key = (int64_t)random_below(random, 9) - 4; break;
    case 3: options->layers = random_layers(random); break;
    case 4: options->cascade_mask = random_layers(random); break;
    case 5: options->cull = !options->cull; break;
    case 6: options->cast_shadows = !options->cast_shadows; break;
    case 7: options->has_callback = !options->has_callback; break;
    case 8: options->lod = random_lod(random, region); break;
    case 9: options->occluder_kind = options->occluder_kind ? OCCLUDER_NONE : OCCLUDER_OWN; break;
    case 10:
        options->occluder_kind = OCCLUDER_GIVEN;
        options->occluder = random_occluder(world, random);
        break;
    case 11: options->occludable = !options->occludable; break;
    default: vary_group_options(&world->scene, random, options);
    }
}

// Those of an item that is its own occluder must be solid.
static ItemBounds random_bounds(World *world, Random *random, bool is_solid) {
    if (is_solid || random_one_in(random, 20)) {
        Occluder solid = random_occluder(world, random);
        return (ItemBounds){.shape = solid.local, .mesh = solid.mesh};
    }
    Shape shape = random_shape(random, &world->region);
    return (ItemBounds){.shape = shape, random_one_in(random, 60) ? &world->instances : NULL};
}

// The binding refuses to put a batch under a further item if either is in a group with a transform.
static bool would_split_batch(const Scene *scene, const ItemBounds *bounds, uint32_t group) {
    const Follower *other = bounds && bounds->instances ? bounds->instances->followers : NULL;
    return other && (space_carries_now(other->space) || space_carries_now(space_of(scene, group)));
}

static bool add(Scene *scene, Random *random, const ItemBounds *bounds,
                const ItemOptions *options) {
    uint32_t key = random_bits(random);
    bool keyless = id_map_find(&scene->slots_by_key, key) != NO_ID || random_one_in(random, 200);
    uint32_t slot = 0;
    return would_split_batch(scene, bounds, options->group) ||
           (cull_collection_reserve(&scene->collection, &slot) &&
            cull_scene_add(scene, slot, keyless ? NULL : &key, bounds, options));
}

bool add_item(World *world, Random *random) {
    ItemOptions options = ITEM_DEFAULTS;
    options.transform = random_transform(random, &world->region);
    while (random_one_in(random, 4)) {
        vary_option(world, random, &options);
    }
    ItemBounds bounds = random_bounds(world, random, options.occluder_kind == OCCLUDER_OWN);
    return add(&world->scene, random, &bounds, &options);
}

bool add_occluder(World *world, Random *random) {
    ItemOptions options = ITEM_DEFAULTS;
    options.transform = random_transform(random, &world->region);
    options.occluder_kind = OCCLUDER_OWN;
    options.is_unlisted = random_one_in(random, 2);
    ItemBounds bounds = random_bounds(world, random, true);
    if (!options.is_unlisted && random_one_in(random, 30)) {
        bounds = (ItemBounds){.shape.box = AABB_EMPTY, &world->instances};
    }
    return add(&world->scene, random, &bounds, &options);
}

// A box or a quad of one wall across the region. Tiles abut, with T-junctions, or leave a slit.
bool add_tile(World *world, Random *random) {
    enum { ACROSS = 3 };
    const Region *region = &world->region;
    uint32_t row = random_below(random, ACROSS);
    double left = random_below(random, ACROSS) + row * 0.5 - 2;
    double right = left + (random_one_in(random, 8) ? 63.0 / 64 : 1);
    Aabb box = {xyz(left, row - 1.5, -0.125), xyz(right, row - 0.5, 0)};
    ItemBounds bounds = {.shape.box = box};
    if (random_one_in(random, 2)) {
        const Vec3 corners[4] = {xyz(left, box.min.y, 0), xyz(right, box.min.y, 0), box.max,
                                 xyz(left, box.max.y, 0)};
        Side side = random_one_in(random, 2) ? SIDE_FRONT : SIDE_BOTH;
        const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
        const MeshSource quad = {corners, indices, 4, 2, side, false};
        if (!(bounds.mesh = cull_mesh_new(&world->memory, &quad))) {
            return false;
        }
        bounds.shape.box = bounds.mesh->bounds;
    }
    ItemOptions options = ITEM_DEFAULTS;
    options.occluder_kind = OCCLUDER_OWN;
    options.is_unlisted = random_one_in(random, 2);
    options.transform = random_transform(&(Random){rank_of_number(region->center.x)}, region);
    for (int axis = 0; axis < 3; axis++) {
        Vec3 column = mat4_column(&options.transform, axis);
        mat4_set_column(&options.transform, axis, vec3_scale(column, region->reach / 2));
    }
    bool is_added = add(&world->scene, random, &bounds, &options);
    cull_mesh_release(bounds.mesh);
    return is_added;
}

bool add_group(World *world, Random *random) {
    ItemOptions options = ITEM_DEFAULTS;
    vary_group_options(&world->scene, random, &options);
    vary_proxy(world, random, &options);
    options.has_transform = random_one_in(random, 4);
    options.transform = random_transform(random, &(Region){.reach = world->region.reach});
    return add(&world->scene, random, NULL, &options);
}

bool remove_item(World *world, Random *random) {
    uint32_t slot = random_slot(random, &world->scene.collection);
    if (slot != NO_ID) {
        cull_scene_remove(&world->scene, slot);
    }
    return true;
}

// The walk of its members must find all that it holds, and nothing else.
bool remove_group(World *world, Random *random) {
    Scene *scene = &world->scene;
    uint32_t top = random_object(random, scene, true);
    IdList *doomed = &world->moves.slots;
    if (!ARRAY_RESERVE(&world->memory, doomed, scene->collection.count)) {
        return false;
    }
    doomed->count = 0;
    for (uint32_t slot = top; slot != NO_ID; slot = cull_scene_next_within(scene, top, slot)) {
        doomed->at[doomed->count++] = slot;
    }
    for (uint32_t slot = 0; slot < scene->collection.generations.count; slot++) {
        CHECK(lists(doomed, slot) ==
              (collection_has(&scene->collection, slot) && cull_scene_holds(scene, top, slot)));
    }
    while (doomed->count > 0) {
        uint32_t slot = doomed->at[--doomed->count];
        if (!collection_has(&scene->collection, slot)) {
            continue; // a proxy, which went with its group
        }
        if (scene_flag(scene, slot, OBJECT_GROUP) && extras_of(scene, slot)->partner != NO_ID) {
            cull_scene_remove(scene, extras_of(scene, slot)->partner);
        }
        cull_scene_remove(scene, slot);
    }
    return true;
}

// Whether the binding would refuse the options. False when out of memory.
static bool check_options(World *world, uint32_t slot, const ItemOptions *options,
                          bool *is_refused) {
    const Scene *scene = &world->scene;
    uint32_t moved = scene_flag(scene, slot, OBJECT_PROXY) ? extras_of(scene, slot)->partner : slot;
    const uint32_t above[] = {
        options->group, options->proxy == NO_ID ? NO_ID : extras_of(scene, options->proxy)->group};
    *is_refused = options->occluder_kind == OCCLUDER_OWN && scene_flag(scene, slot, OBJECT_SPHERE);
    *is_refused |= cull_scene_holds_shared_batch(scene, slot) &&
                   space_carries_now(space_of(scene, options->group));
    for (size_t i = 0; i < COUNT_OF(above) && !*is_refused; i++) {
        if (!cull_scene_leads_to(scene, above[i], moved, &world->context.marks, is_refused)) {
            return false;
        }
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
    if (of_group && random_one_in(random, 2)) {
        vary_proxy(world, random, &options);
    } else if (of_group || options.is_unlisted) {
        vary_group_options(scene, random, &options);
    }
    for (bool more = !of_group && !options.is_unlisted; more; more = random_one_in(random, 2)) {
        vary_option(world, random, &options);
    }
    bool is_refused = false;
    if (!check_options(world, slot, &options, &is_refused) || is_refused) {
        return is_refused;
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
    if (slot == NO_ID) {
        return true;
    }
    ItemBounds bounds =
        random_bounds(world, random, scene_flag(&world->scene, slot, OBJECT_OWN_OCCLUDER));
    return would_split_batch(&world->scene, &bounds, extras_of(&world->scene, slot)->group) ||
           cull_scene_set_bounds(&world->scene, slot, &bounds);
}

static uint32_t random_mover(Random *random, const Scene *scene, bool group) {
    uint32_t slot = random_object(random, scene, group);
    return slot == NO_ID || cull_scene_holds_shared_batch(scene, slot) ? NO_ID : slot;
}

static bool move_object(World *world, Random *random, bool group) {
    Scene *scene = &world->scene;
    uint32_t slot = random_mover(random, scene, group);
    if (slot != NO_ID && random_one_in(random, 2)) {
        Mat4 own = cull_object_own_transform(scene, slot);
        Vec3 step = random_vector(random, world->region.reach / 50);
        return cull_scene_set_position(scene, slot, vec3_add(mat4_column(&own, 3), step));
    }
    Mat4 transform = random_transform(random, &world->region);
    return slot == NO_ID || cull_scene_set_transform(scene, slot, &transform);
}

bool move_item(World *world, Random *random) {
    return move_object(world, random, false);
}

bool move_group(World *world, Random *random) {
    return move_object(world, random, true);
}

bool shift_scene(World *world, Random *random) {
    cull_scene_translate(&world->scene, random_vector(random, world->region.reach));
    return true;
}

bool shrink_scene(World *world, Random *random) {
    (void)random;
    cull_scene_shrink(&world->scene);
    return true;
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
    CHECK(cull_scene_apply_positions(&world->scene, &moves));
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
        movers->at[movers->count] = random_mover(random, &world->scene, random_one_in(random, 30));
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
    if (!cull_scene_apply_positions(&world->scene, moves)) {
        return false;
    }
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

bool replace_mesh(World *world, Random *random) {
    Mesh **place = &RANDOM_PICK(random, world->meshes);
    double reach = world->region.reach * random_between(random, 0.01, 1);
    Mesh *mesh = NULL;
    switch (random_below(random, 4)) {
    case 0: mesh = random_ground(random, &world->memory, reach); break;
    case 1: mesh = random_voxels(random, &world->memory); break;
    default: mesh = random_mesh(random, &world->memory, reach);
    }
    if (mesh) {
        cull_mesh_release(*place);
        *place = mesh;
    }
    return mesh;
}
