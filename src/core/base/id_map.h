// A map from any 32-bit key to an id: open addressing with linear probing.
#pragma once

#include "core/base/array.h"

typedef struct {
    uint32_t key;
    uint32_t id_plus_one; // 0 marks a vacant entry
} IdMapEntry;

typedef struct {
    IdMapEntry *entries;
    uint32_t count, capacity; // the capacity is 0 or a power of two
} IdMap;

// Makes room for so many keys in all.
bool cull_id_map_reserve(IdMap *map, Memory *memory, uint32_t keys);

// Gives back the room that its keys do not need.
void cull_id_map_trim(IdMap *map, Memory *memory);

// The key must be absent, and room reserved.
void cull_id_map_insert(IdMap *map, uint32_t key, uint32_t id);

// The key must be present.
void cull_id_map_remove(IdMap *map, uint32_t key);

void cull_id_map_free(IdMap *map, Memory *memory);

// Fibonacci hashing (Knuth, TAOCP 6.4): consecutive keys all but never collide.
static inline uint32_t id_map_home(const IdMap *map, uint32_t key) {
    return (uint32_t)((uint64_t)(uint32_t)(key * 2654435769U) * map->capacity >> 32);
}

// The entry that holds the key, or the vacant one that would.
static inline uint32_t id_map_probe(const IdMap *map, uint32_t key) {
    uint32_t at = id_map_home(map, key);
    while (map->entries[at].id_plus_one && map->entries[at].key != key) {
        at = (at + 1) & (map->capacity - 1);
    }
    return at;
}

// NO_ID when the key is absent.
static inline uint32_t id_map_find(const IdMap *map, uint32_t key) {
    return map->count ? map->entries[id_map_probe(map, key)].id_plus_one - 1 : NO_ID;
}
