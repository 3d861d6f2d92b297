// A stable sort of ids by a 64-bit rank.
#pragma once

#include "core/base/array.h"

#include <string.h>

typedef struct {
    uint64_t rank;
    uint32_t id;
} Ranked;

typedef ARRAY(Ranked) Ranking;

// Sets the count, and reserves the room that sorting needs. The caller then fills the entries.
bool cull_ranking_resize(Ranking *ranking, Memory *memory, size_t count);

// Lowest rank first.
void cull_ranking_sort(Ranking *ranking);

// Sorts the ranking, and makes the list its ids. The list must have room.
void cull_list_by_rank(IdList *list, Ranking *ranking);

// Ascending. The ranking must have been resized to the list's count.
void cull_sort_ids(IdList *list, Ranking *ranking);

static inline uint64_t rank_of_integer(int64_t value) {
    return (uint64_t)value ^ (UINT64_C(1) << 63);
}

static inline uint64_t rank_of_number(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}
