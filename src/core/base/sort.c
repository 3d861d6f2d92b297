#include "core/base/sort.h"

enum { SHORT_LIST = 48, DIGITS = 256 };

bool cull_ranking_resize(Ranking *ranking, Memory *memory, size_t count) {
    if (!ARRAY_RESERVE(memory, ranking, 2 * count)) {
        return false;
    }
    ranking->count = count;
    return true;
}

static void insertion_sort(Ranked *entries, size_t count) {
    for (size_t i = 1; i < count; i++) {
        Ranked entry = entries[i];
        size_t place = i;
        for (; place > 0 && entries[place - 1].rank > entry.rank; place--) {
            entries[place] = entries[place - 1];
        }
        entries[place] = entry;
    }
}

static void sort_by_byte(const Ranked *from, Ranked *to, size_t count, unsigned shift) {
    uint32_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        starts[(from[i].rank >> shift) % DIGITS + 1]++;
    }
    for (int digit = 1; digit < DIGITS; digit++) {
        starts[digit] += starts[digit - 1];
    }
    for (size_t i = 0; i < count; i++) {
        to[starts[(from[i].rank >> shift) % DIGITS]++] = from[i];
    }
}

// Least significant byte first, passing over the bytes in which all ranks agree.
static void radix_sort(Ranked *entries, size_t count) {
    uint64_t varying = 0;
    for (size_t i = 1; i < count; i++) {
        varying |= entries[i].rank ^ entries[0].rank;
    }
    Ranked *sorted = entries;
    for (unsigned shift = 0; shift < 64; shift += 8) {
        if ((varying >> shift) % DIGITS) {
            Ranked *other = sorted == entries ? entries + count : entries;
            sort_by_byte(sorted, other, count, shift);
            sorted = other;
        }
    }
    if (sorted != entries) {
        memcpy(entries, sorted, count * sizeof *entries);
    }
}

void cull_ranking_sort(Ranking *ranking) {
    ASSERT(2 * ranking->count <= ranking->capacity);
    if (ranking->count <= SHORT_LIST) {
        insertion_sort(ranking->at, ranking->count);
    } else {
        radix_sort(ranking->at, ranking->count);
    }
}

void cull_list_by_rank(IdList *list, Ranking *ranking) {
    cull_ranking_sort(ranking);
    list->count = ranking->count;
    for (size_t i = 0; i < list->count; i++) {
        list->at[i] = ranking->at[i].id;
    }
}
