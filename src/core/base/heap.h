// A ranking as a binary heap, with the lowest rank first.
#pragma once

#include "core/base/sort.h"

static inline void heap_sift_up(Ranked *heap, size_t hole, Ranked entry) {
    for (; hole > 0 && entry.rank < heap[(hole - 1) / 2].rank; hole = (hole - 1) / 2) {
        heap[hole] = heap[(hole - 1) / 2];
    }
    heap[hole] = entry;
}

// It must have room.
static inline void heap_push(Ranking *heap, Ranked entry) {
    ASSERT(heap->count < heap->capacity);
    heap_sift_up(heap->at, heap->count++, entry);
}

// The hole goes all the way down, which takes no branch on the ranks, and the last entry rises
// from there.
static inline Ranked heap_pop(Ranking *heap) {
    ASSERT(heap->count > 0);
    Ranked *at = heap->at, first = at[0];
    size_t count = --heap->count, hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += at[child + 1].rank < at[child].rank;
        at[hole] = at[child];
        hole = child;
    }
    heap_sift_up(at, hole, at[count]);
    return first;
}
