// The caller's allocator. Throughout the core, a function that can run out of memory returns
// false (or NULL) and leaves its arguments as they were.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Allocates when `block` is NULL and frees when `new_size` is 0.
typedef void *(*Allocator)(void *context, void *block, size_t old_size, size_t new_size);

typedef struct {
    Allocator allocator;
    void *context;
    size_t bytes; // held right now
} Memory;

// Zeroed, and aligned to a cache line.
void *cull_allocate(Memory *memory, size_t size);

// The same, not zeroed. The system then provides a large block page by page, as it is written.
void *cull_allocate_blank(Memory *memory, size_t size);

// `size` is the one that was allocated. NULL is ignored.
void cull_free(Memory *memory, void *block, size_t size);
