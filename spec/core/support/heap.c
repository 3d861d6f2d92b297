#include "support/heap.h"

#include "support/check.h"

// Stands before each block.
typedef union {
    size_t size;
    max_align_t alignment;
} Label;

static bool refuses(Heap *heap) {
    if (heap->grants > 0) {
        heap->grants--;
        return false;
    }
    if (heap->denials == 0) {
        return false;
    }
    heap->denials--;
    heap->refusals++;
    return true;
}

void *heap_allocator(void *context, void *block, size_t old_size, size_t new_size) {
    Heap *heap = context;
    Label *label = block ? (Label *)block - 1 : NULL;
    size_t held = label ? label->size : 0; // for a new block, Lua passes a type as the old size
    CHECK(!label || held == old_size);
    if (new_size == 0) {
        heap->bytes -= held;
        free(label);
        return NULL;
    }
    if (new_size > held && refuses(heap)) {
        return NULL;
    }
    label = realloc(label, sizeof *label + new_size);
    CHECK(label);
    label->size = new_size;
    heap->bytes += new_size - held;
    return label + 1;
}
