// The validators can fail: each kind of damage to a sound structure is found, and named.
#include "core/spatial/tree.h"
#include "support/validate.h"
#include "support/world.h"

// Overwrites a field, checks that `flaw` is what is then found, and puts the field back.
#define DAMAGE(field, value, flaw)                                                                 \
    do {                                                                                           \
        unsigned char saved[sizeof(field)];                                                        \
        memcpy(saved, &(field), sizeof saved);                                                     \
        (field) = (value);                                                                         \
        const char *found = scene_flaw(scene);                                                     \
        CHECK(found != NULL && strcmp(found, flaw) == 0);                                          \
        memcpy(&(field), saved, sizeof saved);                                                     \
        CHECK_SOUND(scene_flaw(scene));                                                            \
    } while (0)

static uint32_t first_plain_item(const Scene *scene) {
    const uint32_t odd = OBJECT_GROUP | OBJECT_EMPTY | OBJECT_EXTRAS | OBJECT_UNSEEN |
                         OBJECT_KEYLESS | OBJECT_OCCLUDER;
    for (uint32_t slot = 0;; slot++) {
        CHECK(slot < scene->collection.generations.count);
        const Index *index = &scene->collection.index;
        if (collection_has(&scene->collection, slot) && !scene_flag(scene, slot, odd) &&
            scene->objects.at[slot].layers == 1 &&
            leaf_at(index, index->places.at[slot].leaf)->link.lane != RESIDENTS) {
            return slot;
        }
    }
}

static void damage_leaf(Scene *scene, Place *place) {
    Leaf *leaf = leaf_at(&scene->collection.index, place->leaf);
    Block *block = &leaf->block;
    cull_index_bounds(&scene->collection.index); // makes every extent tight
    DAMAGE(place->row, place->row + 1, "a row is not at its place");
    DAMAGE(block_side(block, 0)[place->row], -FLT_MAX, "a row is outside its extent");
    DAMAGE(block_side(block, SIDES)[3], 1, "padding is not zero");
    DAMAGE(block->count, 0, "a block is empty or overfull");
    DAMAGE(leaf->common_layers, UINT32_MAX, "a row lacks a common layer");
    DAMAGE(leaf->extent.layers, 0, "an extent lacks a row's layer");
    DAMAGE(leaf->extent.bounds.max[1], FLT_MAX, "an unedited extent is loose");
    DAMAGE(leaf->link.lane, leaf->link.lane ^ 1, "a link does not lead back");
    DAMAGE(leaf->cube.level, leaf->cube.level + 1, "a leaf's cube is not its lane's");
}

static void damage_node(Scene *scene, Link link) {
    Node *node = &scene->collection.index.nodes.at[link.parent];
    DAMAGE(node->sides[0][link.lane], -FLT_MAX, "a lane's bounds are not its child's");
    DAMAGE(node->layers[link.lane], 0, "a lane's layers are not its child's");
    DAMAGE(node->children[link.lane], UINT32_MAX, "a branch is out of range");
    DAMAGE(node->children[link.lane], link.parent, "a branch is reached twice");
    DAMAGE(node->count, node->count + 1, "a node miscounts its rows");
    DAMAGE(node->cube.level, TOP_LEVEL + 1, "levels do not fall");
    DAMAGE(node->cube.at[0], UINT64_MAX, "a node is outside its octant");
}

static void damage_index(Scene *scene) {
    Index *index = &scene->collection.index;
    CHECK(cull_tree_reserve(index, 1)); // puts a leaf in the pool, to be lost below
    cull_tree_release(index, cull_tree_new_leaf(index, (Block){0}));
    DAMAGE(index->flat, true, "a flat index has split");
    DAMAGE(index->branch_count, 1, "the branches are miscounted");
    DAMAGE(index->free_leaf, 0, "a branch is neither in use nor pooled");
    DAMAGE(index->free_node, 1, "a branch is reached twice");
    DAMAGE(scene->collection.count, 1, "rows are missing or left over");
}

static void damage_objects(Scene *scene, uint32_t slot) {
    Object *object = &scene->objects.at[slot];
    DAMAGE(object->translation.x, 1e9, "a row's box is stale");
    DAMAGE(object->layers, 2, "a row's layers are stale");
    DAMAGE(object->flags, object->flags | OBJECT_HIDDEN_ABOVE,
           "a member disagrees with its groups");
    DAMAGE(scene->keys.at[slot], 0, "a key does not lead to its slot");
    DAMAGE(scene->overrides.at[0], slot, "the overrides have lost an object");
    DAMAGE(scene->followers.at[0]->slot, slot, "the followers have lost an object");
    DAMAGE(scene->callback_count, 0, "the scene miscounts its objects");
    DAMAGE(scene->proxy_count, 1, "the scene miscounts its objects");
    DAMAGE(object->flags, object->flags | OBJECT_PROXY, "a group and its proxy disagree");
}

static void damage_occluder(World *world) {
    Scene *scene = &world->scene;
    ItemOptions options = ITEM_DEFAULTS;
    options.occluder_kind = OCCLUDER_OWN;
    options.is_unlisted = true;
    ItemBounds bounds = {.shape.box = world->meshes[0]->bounds, .mesh = world->meshes[0]};
    uint32_t slot = 0;
    CHECK(cull_collection_reserve(&scene->collection, &slot) &&
          cull_scene_add(scene, slot, NULL, &bounds, &options));
    OccluderEntry *entry = &scene->occluders.at[slot];
    Object *object = &scene->objects.at[slot];
    DAMAGE(entry->has_row, false, "an occluder has no row");
    DAMAGE(entry->shape.local.box.max.x, 1e9, "an occluder's box is stale");
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the pointer is what is damaged
    DAMAGE(entry->shape.mesh, NULL, "an item's own occluder is another mesh");
    DAMAGE(object->layers, 2, "an occluder's layers are stale");
    DAMAGE(object->flags, object->flags & ~OBJECT_OCCLUDER, "a row that waits is an occluder");
}

// A move without memory leaves a row outside its cube, which only `untidy` excuses.
static void strand_a_row(World *world, uint32_t slot) {
    Scene *scene = &world->scene;
    heap_fail(&world->heap, 0, SIZE_MAX);
    cull_scene_set_position(scene, slot, vec3_splat(1e6));
    CHECK(heap_recover(&world->heap));
    DAMAGE(scene->collection.index.untidy, false, "a centre is outside its cube");
}

int main(void) {
    World world;
    world_open(&world, SIMD_SCALAR, false);
    for (uint64_t seed = 0; seed < 1000; seed++) {
        CHECK(world_apply(&world, add_item, seed));
    }
    Scene *scene = &world.scene;
    Index *index = &scene->collection.index;
    uint32_t slot = first_plain_item(scene);
    damage_leaf(scene, &index->places.at[slot]);
    damage_node(scene, leaf_at(index, index->places.at[slot].leaf)->link);
    damage_index(scene);
    damage_objects(scene, slot);
    damage_occluder(&world);
    strand_a_row(&world, slot);
    world_close(&world);
    return 0;
}
