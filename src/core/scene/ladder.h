// The distances at which an object changes its level of detail, and at which it goes.
#pragma once

#include "core/base/array.h"

#include <math.h>

enum { MAX_STEPS = 15, RECENT_LADDERS = 64 };

typedef struct {
    double max_distance;
    int step_count;
    double steps[MAX_STEPS]; // ascending
} Ladder;

#define LADDER_NONE ((Ladder){.max_distance = INFINITY})

static inline bool ladder_is_none(const Ladder *ladder) {
    return ladder->step_count == 0 && isinf(ladder->max_distance);
}

// Levels count from 0.
static inline unsigned ladder_level(const Ladder *ladder, double distance) {
    unsigned level = 0;
    for (int i = 0; i < ladder->step_count; i++) {
        level += distance >= ladder->steps[i];
    }
    return level;
}

typedef struct {
    Ladder ladder;
    double starts_squared[MAX_STEPS + 3]; // by level from 1; infinite for one that it lacks
    double end_squared;
    uint32_t users;
    uint32_t next_free;
} SharedLadder;

// Thousands of objects have the same few ladders, and sharing them keeps those in the cache.
// Ladder 0 is LADDER_NONE.
typedef struct {
    ARRAY(SharedLadder) shared;
    uint32_t first_free, user_count;
    uint32_t recent[RECENT_LADDERS]; // by hash; a miss only costs a second copy
} LadderPool;

// Makes sure that the next acquisition succeeds.
bool cull_ladders_reserve(LadderPool *pool, Memory *memory);

uint32_t cull_ladders_acquire(LadderPool *pool, const Ladder *ladder);
void cull_ladders_release(LadderPool *pool, uint32_t id);
void cull_ladders_free(LadderPool *pool, Memory *memory);
