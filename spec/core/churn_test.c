// Under churn the octree stays sound and finds the flat scan's sets, and every kernel gives the
// same lists. The checksum of those lists, alone on stdout, is the same on every platform.
#include "core/kernels/kernels.h"
#include "core/pipeline/request.h"
#include "support/digest.h"
#include "support/generate.h"
#include "support/heap.h"
#include "support/validate.h"

enum { SLOTS = 3000, REGIONS = 3, ROUNDS = 60, EDITS = 500, SEARCHES = 6 };

typedef struct {
    Random random;
    Memory memory;
    Region regions[REGIONS];
    Index octree, flat;
    Hits hits;
    Aabb boxes[SLOTS];
    uint32_t layers[SLOTS];
    bool present[SLOTS];
    uint32_t count;
    Digest checksum;
    size_t listed;
} Churn;

static uint32_t key_of(uint32_t slot) {
    return ~slot;
}

static void add(Churn *churn, uint32_t slot, const Region *region) {
    churn->boxes[slot] = random_box(&churn->random, region);
    churn->layers[slot] = random_layers(&churn->random);
    Row row = {float_box_padded(&churn->boxes[slot]), churn->layers[slot], slot, key_of(slot)};
    CHECK(cull_index_insert(&churn->octree, &row) && cull_index_insert(&churn->flat, &row));
    churn->present[slot] = true;
    churn->count++;
}

static void take_away(Churn *churn, uint32_t slot) {
    cull_index_remove(&churn->octree, slot);
    cull_index_remove(&churn->flat, slot);
    churn->present[slot] = false;
    churn->count--;
}

static void change(Churn *churn, uint32_t slot, const Region *region) {
    enum { TELEPORT, RESIZE, MOVE, RELAYER, CHANGES };
    Aabb *box = &churn->boxes[slot];
    Vec3 step = random_vector(&churn->random, region->reach / 20);
    switch (random_below(&churn->random, CHANGES)) {
    case TELEPORT: *box = random_box(&churn->random, region); break;
    case RESIZE: *box = aabb_expanded(box, fabs(step.x) * 10); break;
    case MOVE: *box = (Aabb){vec3_add(box->min, step), vec3_add(box->max, step)}; break;
    default:
        churn->layers[slot] = random_layers(&churn->random);
        cull_index_set_layers(&churn->octree, slot, churn->layers[slot]);
        cull_index_set_layers(&churn->flat, slot, churn->layers[slot]);
        return;
    }
    FloatBox padded = float_box_padded(box);
    cull_index_move(&churn->octree, slot, &padded);
    cull_index_move(&churn->flat, slot, &padded);
}

static void edit(Churn *churn, bool is_growing) {
    uint32_t slot = random_below(&churn->random, SLOTS);
    const Region *region = &RANDOM_PICK(&churn->random, churn->regions);
    bool against_the_tide = random_one_in(&churn->random, 10);
    if (!churn->present[slot]) {
        if (is_growing || against_the_tide) {
            add(churn, slot, region);
        }
    } else if (is_growing == against_the_tide) {
        take_away(churn, slot);
    } else {
        change(churn, slot, region);
    }
}

static void random_search(Random *random, const Region *region, Search *search) {
    enum { CAMERA, PASSES, CUBE, BOX, KINDS };
    uint32_t kind = random_below(random, KINDS);
    Eyes eyes;
    random_eyes(random, region, &eyes);
    Ray ray = random_ray(random, region);
    Aabb box = random_box(random, region);
    cull_search_begin(search, kind == CUBE ? SEARCH_CUBE_MAP : SEARCH_UNION, random_layers(random));
    if (kind == CUBE) {
        double slope = 1 + random_below(random, 2) / 4.0;
        cull_search_add_cube_map(search, ray.origin, region->reach / 100, region->reach, slope);
    } else if (kind == BOX) {
        cull_search_add_box(search, &box);
    } else {
        for (int i = 0; i < eyes.all.count; i++) {
            const Frustum *frustum = eyes.all.at[i];
            cull_volume_cut(cull_search_add_box(search, &frustum->bounds), frustum->planes,
                            frustum->plane_count);
        }
        if (kind == PASSES) {
            cull_search_along(search, ray.direction);
        }
    }
    search->wants_keys = random_one_in(random, 2);
}

// The sets that testing the boxes one by one gives, with no index at all.
static Digest expected_sets(const Churn *churn, const Search *search) {
    uint64_t sums[MAX_VOLUMES] = {0};
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        if (churn->present[slot] && (churn->layers[slot] & search->layers)) {
            FloatBox box = float_box_padded(&churn->boxes[slot]);
            uint32_t found = cull_search_probe(search, &box);
            found = search->mode == SEARCH_UNION ? found != 0 : found;
            for (; found; found &= found - 1) {
                sums[lowest_bit(found)] += set_term(search->wants_keys ? key_of(slot) : slot, 0);
            }
        }
    }
    Digest sets = 0;
    for (int i = 0; i < search_list_count(search); i++) {
        digest_add(&sets, sums[i]);
    }
    return sets;
}

static void check_kernels(Churn *churn, Index *index, const Search *search, Digest expected) {
    Digest scalar_lists = 0;
    for (Simd simd = SIMD_SCALAR; simd < SIMD_COUNT; simd++) {
        index->simd = cull_simd_best(simd);
        CHECK(cull_index_search(index, search, &churn->hits, &churn->memory));
        Digest sets = 0, lists = 0;
        for (int i = 0; i < search_list_count(search); i++) {
            digest_set(&sets, &churn->hits.lists[i]);
            digest_list(&lists, &churn->hits.lists[i]);
        }
        scalar_lists = simd == SIMD_SCALAR ? lists : scalar_lists;
        CHECK(sets == expected);
        CHECK(lists == scalar_lists);
    }
    digest_add(&churn->checksum, scalar_lists);
    churn->listed += churn->hits.lists[0].count;
}

static void check(Churn *churn) {
    CHECK_SOUND(index_flaw(&churn->octree, churn->count));
    CHECK_SOUND(index_flaw(&churn->flat, churn->count));
    CHECK(!churn->octree.untidy);
    for (int i = 0; i < SEARCHES; i++) {
        Search search;
        random_search(&churn->random, &churn->regions[i % REGIONS], &search);
        Digest expected = expected_sets(churn, &search);
        check_kernels(churn, &churn->octree, &search, expected);
        check_kernels(churn, &churn->flat, &search, expected);
    }
}

static void churn_at(Churn *churn, double scale) {
    for (int i = 0; i < REGIONS; i++) {
        churn->regions[i] = random_region(&churn->random, scale);
    }
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < EDITS; i++) {
            edit(churn, round % 40 < 25);
        }
        check(churn);
    }
    CHECK(churn->octree.branch_count > SLOTS / 100);
}

static void drain(Churn *churn) {
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        if (churn->present[slot]) {
            take_away(churn, slot);
            CHECK_SOUND(slot % 16 ? NULL : index_flaw(&churn->octree, churn->count));
        }
    }
    check(churn);
    CHECK(churn->octree.branch_count == 0);
}

int main(void) {
    static Heap heap;
    static Churn churn;
    churn.memory = heap_memory(&heap);
    churn.octree = (Index){.memory = &churn.memory};
    churn.flat = (Index){.memory = &churn.memory, .flat = true};
    // Every other scale starts among what the one before it left.
    static const double scales[] = {1e-3, 1e7, 1e5, 0.1, 10, 1e3};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        churn_at(&churn, scales[i]);
        if (i % 2) {
            drain(&churn);
        }
    }
    CHECK(churn.listed > 100000);
    cull_index_clear(&churn.octree);
    cull_index_clear(&churn.flat);
    cull_hits_free(&churn.hits, &churn.memory);
    CHECK(heap.bytes == 0);
    (void)fprintf(stderr, "kernels up to %s\n", cull_simd_name(cull_simd_best(SIMD_AVX512)));
    printf("checksum %08lx%08lx\n", (unsigned long)(churn.checksum >> 32),
           (unsigned long)(churn.checksum & UINT32_MAX));
    return 0;
}
