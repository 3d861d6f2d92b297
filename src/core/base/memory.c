#include "core/base/memory.h"

#include "core/base/compiler.h"

#include <string.h>

// The byte before an aligned block holds its distance from the allocator's own.
void *cull_allocate_blank(Memory *memory, size_t size) {
    if (size > SIZE_MAX - CACHE_LINE) {
        return NULL;
    }
    unsigned char *raw = memory->allocator(memory->context, NULL, 0, size + CACHE_LINE);
    if (!raw) {
        return NULL;
    }
    size_t offset = CACHE_LINE - (uintptr_t)raw % CACHE_LINE;
    raw[offset - 1] = (unsigned char)offset;
    memory->bytes += size + CACHE_LINE;
    return raw + offset;
}

void *cull_allocate(Memory *memory, size_t size) {
    void *block = cull_allocate_blank(memory, size);
    return block ? memset(block, 0, size) : NULL;
}

void cull_free(Memory *memory, void *block, size_t size) {
    if (block) {
        unsigned char *aligned = block;
        memory->allocator(memory->context, aligned - aligned[-1], size + CACHE_LINE, 0);
        memory->bytes -= size + CACHE_LINE;
    }
}
