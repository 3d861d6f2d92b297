#include "core/lod/lod.h"

#include "core/base/sort.h"

static bool lod_equal(const Lod *a, const Lod *b) {
    bool equal = a->min_distance == b->min_distance && a->max_distance == b->max_distance &&
                 a->by_size == b->by_size && a->threshold_count == b->threshold_count;
    for (int i = 0; equal && i < a->threshold_count; i++) {
        equal = a->thresholds[i] == b->thresholds[i];
    }
    return equal;
}

static uint32_t *recent_entry(LodTable *table, const Lod *lod) {
    const uint64_t golden = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t hash =
        (rank_of_number(lod->max_distance) ^ rank_of_number(lod->min_distance) >> 8) * golden;
    for (int i = 0; i < lod->threshold_count; i++) {
        hash = (hash >> 32 ^ rank_of_number(lod->thresholds[i])) * golden;
    }
    return &table->recent[hash / (UINT64_MAX / RECENT_LODS + 1)];
}

// A level starts at its distance, but only below its size.
static float stored_threshold(const Lod *lod, int i) {
    if (lod->by_size) {
        return (float)(1 / lod->thresholds[i]);
    }
    float start = (float)lod->thresholds[i];
    return start == 0 ? -INFINITY : start * (1 - 0x1p-24F); // the float below
}

static void store(LodTable *table, uint32_t id, const Lod *lod) {
    float *row = table->rows.at + (size_t)id * LOD_FLOATS;
    table->shared.at[id] = (SharedLod){.lod = *lod};
    row[LOD_MIN_DISTANCE] = lod->min_distance > 0 ? (float)lod->min_distance : -INFINITY;
    row[LOD_BY_SIZE] = lod->by_size;
    row[LOD_MAX_DISTANCE] = (float)lod->max_distance;
    for (int i = 0; i < MAX_LEVELS; i++) {
        row[LOD_THRESHOLDS + i] = i < lod->threshold_count ? stored_threshold(lod, i) : INFINITY;
    }
}

bool cull_lod_table_reserve(LodTable *table, Memory *memory) {
    size_t count = table->shared.count + 2;
    if (!ARRAY_RESERVE(memory, &table->shared, count) ||
        !ARRAY_RESERVE(memory, &table->rows, count * LOD_FLOATS)) {
        return false;
    }
    if (table->shared.count == 0) {
        store(table, (uint32_t)table->shared.count++, &LOD_NONE);
    }
    return true;
}

uint32_t cull_lod_table_acquire(LodTable *table, const Lod *lod) {
    if (lod_is_none(lod)) {
        return 0;
    }
    ASSERT(table->shared.count < table->shared.capacity);
    uint32_t *recent = recent_entry(table, lod);
    if (!table->shared.at[*recent].users || !lod_equal(&table->shared.at[*recent].lod, lod)) {
        *recent = table->first_free ? table->first_free : (uint32_t)table->shared.count++;
        table->first_free = table->shared.at[*recent].next_free;
        store(table, *recent, lod);
    }
    table->shared.at[*recent].users++;
    table->user_count++;
    table->size_user_count += lod->by_size;
    return *recent;
}

void cull_lod_table_release(LodTable *table, uint32_t id) {
    ASSERT(!id || table->shared.at[id].users > 0);
    table->user_count -= id != 0;
    table->size_user_count -= id && table->shared.at[id].lod.by_size;
    if (id && --table->shared.at[id].users == 0) {
        table->shared.at[id].next_free = table->first_free;
        table->first_free = id;
    }
}

void cull_lod_table_free(LodTable *table, Memory *memory) {
    ARRAY_FREE(memory, &table->shared);
    ARRAY_FREE(memory, &table->rows);
    *table = (LodTable){0};
}

void cull_lod_table_plan_packing(LodTable *table) {
    for (uint32_t id = 1, next = 1; id < table->shared.count; id++) {
        table->shared.at[id].packed_id = table->shared.at[id].users ? next++ : 0;
    }
}

void cull_lod_table_pack(LodTable *table, Memory *memory) {
    size_t count = table->shared.count > 0;
    for (int i = 0; i < RECENT_LODS; i++) {
        table->recent[i] = lod_table_packed_id(table, table->recent[i]);
    }
    for (uint32_t id = 1; id < table->shared.count; id++) {
        SharedLod shared = table->shared.at[id];
        table->shared.at[id] = (SharedLod){0};
        if (shared.users) {
            store(table, shared.packed_id, &shared.lod);
            table->shared.at[count++].users = shared.users;
        }
    }
    table->shared.count = count;
    table->first_free = 0;
    ARRAY_TRIM(memory, &table->shared, count);
    ARRAY_TRIM(memory, &table->rows, count * LOD_FLOATS);
}
