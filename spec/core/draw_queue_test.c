// Drawing and searching by whole branches gives what going box by box does, whatever the budget.
#include "core/kernels/kernels.h"
#include "core/occlusion/draw_queue.h"
#include "core/occlusion/hides.h"
#include "core/occlusion/visible.h"
#include "support/check.h"
#include "support/digest.h"
#include "support/heap.h"

enum { SEEDS = 24, BLOCKS = 1500, RESOLUTION = 360 };

typedef struct {
    Memory memory;
    Aabb blocks[BLOCKS];
    Index indexes[2]; // an octree and a flat one
    Frustum frustum;
    Search search;
    DepthBuffer buffer;
    DrawQueue queue;
    Hits hits;
} Town;

// On a grid, so that many are equally near.
static void build(Town *town, Random *random) {
    for (uint32_t slot = 0; slot < BLOCKS; slot++) {
        Vec3 center = vec3_splat(0), half = center;
        for (int axis = 0; axis < 3; axis++) {
            center.at[axis] = axis == 1 ? 0 : 4.0 * random_below(random, 80) - 158;
            half.at[axis] = 0.25 * (1 + random_below(random, slot % 8 ? 4 : 30));
        }
        town->blocks[slot] = aabb_around(center, half);
        Row row = {float_box_padded(&town->blocks[slot]), slot % 5 ? 1 : 2, slot, slot};
        CHECK(cull_index_insert(&town->indexes[0], &row) &&
              cull_index_insert(&town->indexes[1], &row));
    }
}

static void aim(Town *town, Random *random) {
    bool perspective = !random_one_in(random, 4);
    double half = perspective ? 0.6 : 12, aside = random_below(random, 3);
    Pose pose = cull_pose_looking(xyz(random_between(random, -99, 99), 0.5, 0), xyz(aside, 0, -1),
                                  xyz(0, 1, 0));
    Frustum *frustum = &town->frustum;
    cull_frustum_from_camera(frustum,
                             &(Camera){pose, lens_centered(perspective, 2 * half, half, 0.1, 120)});
    cull_search_begin(&town->search, SEARCH_UNION, 1);
    cull_volume_cut(cull_search_add_box(&town->search, &frustum->bounds), frustum->planes,
                    frustum->plane_count);
}

static bool find_block(const void *owner, OccluderId id, PlacedOccluder *occluder) {
    *occluder =
        (PlacedOccluder){NULL, {.box = ((const Town *)owner)->blocks[id.slot]}, MAT4_IDENTITY};
    return true;
}

static bool admits_block(const void *judge, OccluderId id) {
    (void)judge;
    return id.slot % 7 != 0;
}

// Digests the order of drawing. False when out of memory.
static bool draw(Town *town, const Index *index, size_t budget, Digest *digest) {
    DrawQueue *queue = &town->queue;
    const DrawOrder order = {.set = {index, town, .find = find_block},
                             .raster = cull_raster(cull_simd_best(SIMD_AVX512)),
                             .volume = town->search.volumes,
                             .layers = 1,
                             .max_triangles = budget,
                             .admits = admits_block};
    if (!cull_depth_begin(&town->buffer, &town->memory, &town->frustum, RESOLUTION, order.raster) ||
        !cull_queue_draw(queue, &town->memory, &order, &town->buffer)) {
        return false;
    }
    CHECK(queue->triangles <= budget);
    for (size_t i = 0; i < queue->drawn.count; i++) {
        CHECK(queue->drawn.at[i] % 5 != 0 && queue->drawn.at[i] % 7 != 0);
        digest_add(digest, queue->drawn.at[i]);
    }
    return true;
}

// Returns how many are hidden.
static size_t check_search(Town *town, const Index *index) {
    Digest expected = 0, found = 0;
    for (uint32_t slot = 0; slot < BLOCKS; slot++) {
        FloatBox box = float_box_padded(&town->blocks[slot]);
        if (slot % 5 && cull_search_probe(&town->search, &box) &&
            !cull_depth_hides_box(&town->buffer, &box)) {
            expected += set_term(slot, 0);
        }
    }
    CHECK(cull_index_search(index, &town->search, &town->hits, &town->memory));
    size_t in_frustum = town->hits.lists[0].count;
    CHECK(cull_search_visible(&town->buffer, index, &town->search, &town->hits, &town->memory));
    for (size_t i = 0; i < town->hits.lists[0].count; i++) {
        found += set_term(town->hits.lists[0].at[i], 0);
    }
    CHECK(found == expected);
    return in_frustum - town->hits.lists[0].count;
}

int main(void) {
    static Town town;
    static const size_t budgets[] = {5, 60, 500, DEFAULT_MAX_TRIANGLES};
    Heap heap = {0};
    Random random = {11};
    town.memory = heap_memory(&heap);
    for (int i = 0; i < 2; i++) {
        town.indexes[i] = (Index){.memory = &town.memory, .flat = i};
    }
    build(&town, &random);
    size_t hidden = 0;
    for (size_t seed = 0; seed < SEEDS; seed++) {
        aim(&town, &random);
        Digest orders[2] = {0, 0};
        for (int i = 0; i < 2; i++) {
            size_t grants = 0;
            do {
                heap_fail(&heap, grants++, 1);
                orders[i] = 0;
            } while (!draw(&town, &town.indexes[i], budgets[seed % COUNT_OF(budgets)], &orders[i]));
            CHECK(!heap_recover(&heap));
            hidden += check_search(&town, &town.indexes[i]);
        }
        CHECK(orders[0] == orders[1]);
    }
    CHECK(hidden > SEEDS * BLOCKS / 20);
    cull_index_clear(&town.indexes[0]);
    cull_index_clear(&town.indexes[1]);
    cull_depth_free(&town.buffer);
    cull_queue_free(&town.queue);
    cull_hits_free(&town.hits, &town.memory);
    CHECK(heap.bytes == 0);
    return 0;
}
