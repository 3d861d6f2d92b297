// The map from keys to slots agrees with a plain array while keys come and go.
#include "core/base/id_map.h"
#include "support/check.h"
#include "support/heap.h"
#include "support/random.h"

enum { KEYS = 500, STEPS = 5000 };

int main(void) {
    Heap heap = {0};
    Memory memory = heap_memory(&heap);
    Random random = {1};
    IdMap map = {0};
    uint32_t keys[KEYS], ids[KEYS];
    for (uint32_t i = 0; i < KEYS; i++) {
        keys[i] = random_bits(&random) << 9 | i; // scattered, so that they collide, and distinct
        ids[i] = NO_ID;
    }
    for (uint32_t step = 0; step < STEPS; step++) {
        uint32_t chosen = random_below(&random, KEYS);
        if (ids[chosen] == NO_ID) {
            CHECK(cull_id_map_reserve(&map, &memory, map.count + 1));
            cull_id_map_insert(&map, keys[chosen], step);
            ids[chosen] = step;
        } else {
            cull_id_map_remove(&map, keys[chosen]);
            ids[chosen] = NO_ID;
        }
        for (uint32_t i = 0; i < KEYS; i++) {
            CHECK(id_map_find(&map, keys[i]) == ids[i]);
        }
    }
    cull_id_map_free(&map, &memory);
    CHECK(heap.bytes == 0);
    return 0;
}
