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

// Where the run of equal ranks that starts at `first` ends.
static inline size_t ranking_run_end(const Ranking *ranking, size_t first) {
    size_t end = first + 1;
    while (end < ranking->count && ranking->at[end].rank == ranking->at[first].rank) {
        end++;
    }
    return end;
}

static inline uint64_t rank_of_integer(int64_t value) {
    return (uint64_t)value ^ (UINT64_C(1) << 63);
}

static inline uint64_t rank_of_number(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

static inline double number_of_rank(uint64_t rank) {
    uint64_t bits = rank >> 63 ? rank ^ UINT64_C(1) << 63 : ~rank;
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}
