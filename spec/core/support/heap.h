// An allocator that counts what it holds, checks the sizes it is told, and fails on demand.
#pragma once

#include "core/base/memory.h"

typedef struct {
    size_t bytes;    // held right now
    size_t refusals; // so far
    size_t grants;   // still to be made before the refusals begin
    size_t denials;  // still to be made after that
} Heap;

// Both an Allocator and a lua_Alloc, with a Heap for its context. Shrinking never fails.
void *heap_allocator(void *context, void *block, size_t old_size, size_t new_size);

static inline Memory heap_memory(Heap *heap) {
    return (Memory){.allocator = heap_allocator, .context = heap};
}

// Grants so many requests, refuses so many, then grants the rest.
static inline void heap_fail(Heap *heap, size_t grants, size_t denials) {
    *heap = (Heap){.bytes = heap->bytes, .grants = grants, .denials = denials};
}

// Says whether anything was refused.
static inline bool heap_recover(Heap *heap) {
    heap->denials = 0;
    return heap->refusals > 0;
}
