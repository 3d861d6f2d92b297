#include "core/base/id_map.h"

static uint32_t capacity_for(uint32_t keys) {
    uint32_t capacity = 16;
    while (capacity / 2 < keys) {
        capacity *= 2;
    }
    return capacity;
}

static bool resize(IdMap *map, Memory *memory, uint32_t capacity) {
    IdMap resized = {cull_allocate(memory, capacity * sizeof(IdMapEntry)), 0, capacity};
    if (!resized.entries) {
        return false;
    }
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].id_plus_one) {
            cull_id_map_insert(&resized, map->entries[i].key, map->entries[i].id_plus_one - 1);
        }
    }
    cull_id_map_free(map, memory);
    *map = resized;
    return true;
}

bool cull_id_map_reserve(IdMap *map, Memory *memory, uint32_t keys) {
    return keys <= map->capacity / 2 || resize(map, memory, capacity_for(keys));
}

void cull_id_map_trim(IdMap *map, Memory *memory) {
    if (map->count == 0) {
        cull_id_map_free(map, memory);
    } else if (capacity_for(map->count) < map->capacity) {
        (void)resize(map, memory, capacity_for(map->count));
    }
}

void cull_id_map_insert(IdMap *map, uint32_t key, uint32_t id) {
    ASSERT(map->count < map->capacity && id_map_find(map, key) == NO_ID);
    map->entries[id_map_probe(map, key)] = (IdMapEntry){key, id + 1};
    map->count++;
}

// Later entries of the run shift back over the gap, so there are no tombstones to pile up.
void cull_id_map_remove(IdMap *map, uint32_t key) {
    ASSERT(id_map_find(map, key) != NO_ID);
    uint32_t wrap = map->capacity - 1;
    uint32_t gap = id_map_probe(map, key);
    for (uint32_t at = (gap + 1) & wrap; map->entries[at].id_plus_one; at = (at + 1) & wrap) {
        uint32_t home = id_map_home(map, map->entries[at].key);
        if (((at - home) & wrap) >= ((at - gap) & wrap)) {
            map->entries[gap] = map->entries[at];
            gap = at;
        }
    }
    map->entries[gap] = (IdMapEntry){0};
    map->count--;
}

void cull_id_map_free(IdMap *map, Memory *memory) {
    cull_free(memory, map->entries, map->capacity * sizeof(IdMapEntry));
    *map = (IdMap){0};
}
