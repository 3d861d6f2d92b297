#include "core/scene/ladder.h"

#include "core/base/sort.h"

static bool ladder_equal(const Ladder *a, const Ladder *b) {
    bool equal = a->max_distance == b->max_distance && a->step_count == b->step_count;
    for (int i = 0; equal && i < a->step_count; i++) {
        equal = a->steps[i] == b->steps[i];
    }
    return equal;
}

static uint32_t *recent_entry(LadderPool *pool, const Ladder *ladder) {
    const uint64_t golden = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t hash = rank_of_number(ladder->max_distance) * golden;
    for (int i = 0; i < ladder->step_count; i++) {
        hash = (hash >> 32 ^ rank_of_number(ladder->steps[i])) * golden;
    }
    return &pool->recent[hash / (UINT64_MAX / RECENT_LADDERS + 1)];
}

static SharedLadder unused_copy(const Ladder *ladder) {
    SharedLadder shared = {.ladder = *ladder,
                           .starts_squared = {INFINITY, 0},
                           .end_squared = ladder->max_distance * ladder->max_distance};
    for (int step = 0; step <= MAX_STEPS; step++) {
        double start = step < ladder->step_count ? ladder->steps[step] : INFINITY;
        shared.starts_squared[step + 2] = start * start;
    }
    return shared;
}

bool cull_ladders_reserve(LadderPool *pool, Memory *memory) {
    if (!ARRAY_RESERVE(memory, &pool->shared, pool->shared.count + 2)) {
        return false;
    }
    if (pool->shared.count == 0) {
        pool->shared.at[pool->shared.count++] = unused_copy(&LADDER_NONE);
    }
    return true;
}

uint32_t cull_ladders_acquire(LadderPool *pool, const Ladder *ladder) {
    if (ladder_is_none(ladder)) {
        return 0;
    }
    uint32_t *recent = recent_entry(pool, ladder);
    if (!pool->shared.at[*recent].users ||
        !ladder_equal(&pool->shared.at[*recent].ladder, ladder)) {
        *recent = pool->first_free ? pool->first_free : (uint32_t)pool->shared.count++;
        pool->first_free = pool->shared.at[*recent].next_free;
        pool->shared.at[*recent] = unused_copy(ladder);
    }
    pool->shared.at[*recent].users++;
    pool->user_count++;
    return *recent;
}

void cull_ladders_release(LadderPool *pool, uint32_t id) {
    pool->user_count -= id != 0;
    if (id && --pool->shared.at[id].users == 0) {
        pool->shared.at[id].next_free = pool->first_free;
        pool->first_free = id;
    }
}

void cull_ladders_free(LadderPool *pool, Memory *memory) {
    ARRAY_FREE(memory, &pool->shared);
    *pool = (LadderPool){0};
}
