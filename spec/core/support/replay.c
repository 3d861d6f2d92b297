#include "support/replay.h"

#include "support/check.h"
#include "support/world.h"

enum {
    LARGE_WORK = 25, // a query or a large edit takes about as long as so many small edits
    OCCLUDER_WORK = 2,
    SHORT_REPEATS = 8, // only the last lack memory: a leaf that cannot split tries at every edit
};

static bool is_small(Operation *operation) {
    return operation == add_item || operation == remove_item || operation == move_item ||
           operation == set_options || operation == set_bounds || operation == add_instance ||
           operation == edit_instance;
}

static bool adds_occluder(Operation *operation) {
    return operation == add_occluder || operation == add_tile;
}

// It takes hundreds of small edits to split or merge anything. Few wishes ask for that.
static unsigned repeats_of(Operation *operation, unsigned wish) {
    if (is_small(operation)) {
        return 1 + wish * wish * wish / 16384;
    }
    return 1 + wish / (adds_occluder(operation) ? 4 : 64);
}

// `grants` allocations succeed before the rest fail. What fails is then done again.
static void apply_to_both(World *octree, World *flat, Operation *operation, uint64_t seed,
                          size_t grants) {
    heap_fail(&octree->heap, grants, SIZE_MAX);
    bool done = world_apply(octree, operation, seed);
    bool was_refused = heap_recover(&octree->heap);
    CHECK(done || (was_refused && world_apply(octree, operation, seed)));
    CHECK(world_apply(flat, operation, seed));
    CHECK(octree->answer == flat->answer);
}

uint32_t replay(const uint8_t *bytes, size_t size, unsigned most_work) {
    World octree, flat;
    world_open(&octree, cull_simd_best((Simd)(size / COMMAND_BYTES % SIMD_COUNT)), false);
    world_open(&flat, cull_simd_best(SIMD_AVX512), true);
    uint32_t most_branches = 0;
    unsigned work = 0;
    for (size_t at = 0; at + COMMAND_BYTES <= size && work < most_work; at += COMMAND_BYTES) {
        const uint8_t *command = bytes + at;
        Operation *operation = operation_numbered(command[COMMAND_OPERATION]);
        unsigned repeats = repeats_of(operation, command[COMMAND_REPEATS]);
        uint32_t seed = command[COMMAND_SEED] << 16 | command[COMMAND_SHORTAGE] << 8 |
                        command[COMMAND_OPERATION];
        for (unsigned i = 0; i < repeats && work < most_work; i++) {
            bool is_short = command[COMMAND_SHORTAGE] >= 240 && repeats - i <= SHORT_REPEATS;
            size_t grants = is_short ? command[COMMAND_SHORTAGE] % 8 : SIZE_MAX;
            apply_to_both(&octree, &flat, operation, set_term(seed, i), grants);
            if (operation == cull_view) {
                apply_to_both(&octree, &flat, explain_in_view, set_term(seed, i), grants);
                apply_to_both(&octree, &flat, audit_view, set_term(seed, i), grants);
                apply_to_both(&octree, &flat, cull_parts, set_term(seed, i), grants);
                work += 4 * LARGE_WORK;
            }
            work += is_small(operation) ? 1 : adds_occluder(operation) ? OCCLUDER_WORK : LARGE_WORK;
        }
        world_validate(&octree);
        uint32_t branches = octree.scene.collection.index.branch_count;
        most_branches = branches > most_branches ? branches : most_branches;
    }
    world_validate(&flat);
    CHECK(world_state(&octree) == world_state(&flat));
    world_close(&octree);
    world_close(&flat);
    return most_branches;
}
