// A long flat index is scanned by its 16-bit sketch, except by the scalar kernel. The lists must be
// the same, even for boxes that all but touch a plane and boxes outside the sketch's frame.
#include "core/scene/query.h"
#include "support/check.h"
#include "support/generate.h"
#include "support/heap.h"

enum { ROWS = 5000, ROUNDS = 25, GRAZES = 40 };

typedef struct {
    Random random;
    Memory memory;
    Region region;
    Index index;
    Hits expected, hits;
    size_t listed;
} Trial;

static FloatBox small_box(Trial *trial, Vec3 center) {
    double size = random_one_in(&trial->random, 2) ? 0 : trial->region.reach / 500;
    Aabb box = aabb_around(center, vec3_abs(random_vector(&trial->random, size)));
    return float_box_padded(&box);
}

static void move_one(Trial *trial, FloatBox box) {
    cull_index_move(&trial->index, random_below(&trial->random, ROWS), &box);
}

// Within a few of the sketch's units, to either side.
static void graze(Trial *trial, const Frustum *frustum) {
    Vec3 point = random_point(&trial->random, &trial->region);
    const Plane *plane =
        &frustum->planes[random_below(&trial->random, (size_t)frustum->plane_count)];
    double units = random_between(&trial->random, -4, 4);
    double step = units / trial->index.sketch.scale - plane_distance(plane, point);
    move_one(trial, small_box(trial, vec3_along(point, plane->normal, step)));
}

static void compare_kernels(Trial *trial, const Search *search) {
    const IdList *expected = &trial->expected.lists[0];
    const IdList *list = &trial->hits.lists[0];
    trial->index.simd = SIMD_SCALAR;
    CHECK(cull_index_search(&trial->index, search, &trial->expected, &trial->memory));
    for (Simd simd = SIMD_SSE2; simd < SIMD_COUNT; simd++) {
        trial->index.simd = cull_simd_best(simd);
        CHECK(cull_index_search(&trial->index, search, &trial->hits, &trial->memory));
        CHECK(list->count == expected->count);
        CHECK(list->count == 0 ||
              memcmp(list->at, expected->at, list->count * sizeof *list->at) == 0);
    }
    trial->listed += expected->count;
}

static void play_round(Trial *trial, bool with_odd_boxes) {
    Frustum frustum;
    random_camera(&trial->random, &trial->region, &frustum);
    for (int i = 0; i < GRAZES; i++) {
        graze(trial, &frustum);
    }
    for (int i = 0; with_odd_boxes && i < 10; i++) {
        Aabb odd =
            random_box(&trial->random, &(Region){trial->region.center, 2 * trial->region.reach});
        move_one(trial, float_box_padded(&odd));
    }
    uint32_t slot = random_below(&trial->random, ROWS);
    Row row = {small_box(trial, trial->region.center), random_layers(&trial->random), slot, slot};
    cull_index_remove(&trial->index, slot);
    CHECK(cull_index_insert(&trial->index, &row));

    Search search;
    cull_search_camera(&search, &(Frustums){{&frustum}, 1}, 1);
    compare_kernels(trial, &search);
}

static void play_in(Trial *trial, Region region) {
    trial->region = region;
    for (uint32_t slot = 0; slot < ROWS; slot++) {
        Row row = {small_box(trial, random_point(&trial->random, &region)), 1, slot, slot};
        CHECK(cull_index_insert(&trial->index, &row));
    }
    CHECK(trial->index.sketch.columns != NULL);
    for (int round = 0; round < 2 * ROUNDS; round++) {
        play_round(trial, round >= ROUNDS);
    }
    for (uint32_t slot = 0; slot < ROWS; slot++) {
        cull_index_remove(&trial->index, slot);
    }
    CHECK(trial->index.sketch.columns == NULL);
}

int main(void) {
    static const double scales[] = {1e-3, 1, 1e3, 1e7};
    static const double offsets[] = {0, 3, 1000, 20000};
    static Heap heap;
    static Trial trial;
    trial.memory = heap_memory(&heap);
    trial.index = (Index){.memory = &trial.memory, .flat = true};
    for (size_t i = 0; i < COUNT_OF(scales) * COUNT_OF(offsets); i++) {
        double scale = scales[i / COUNT_OF(offsets)];
        Vec3 center = random_vector(&trial.random, offsets[i % COUNT_OF(offsets)] * scale);
        play_in(&trial, (Region){center, scale});
    }
    CHECK(trial.listed > 100000);
    cull_index_clear(&trial.index);
    cull_hits_free(&trial.expected, &trial.memory);
    cull_hits_free(&trial.hits, &trial.memory);
    CHECK(heap.bytes == 0);
    return 0;
}
