#include "core/base/array.h"

#include <string.h>

static bool resize(Memory *memory, void *address_of_at, size_t *capacity, size_t wanted,
                   size_t element_size) {
    void *resized = wanted && wanted <= SIZE_MAX / element_size
                        ? cull_allocate_blank(memory, wanted * element_size)
                        : NULL;
    if (wanted && !resized) {
        return false;
    }
    void *old = NULL;
    memcpy(&old, address_of_at, sizeof old);
    if (old && resized) {
        memcpy(resized, old, (wanted < *capacity ? wanted : *capacity) * element_size);
    }
    cull_free(memory, old, *capacity * element_size);
    memcpy(address_of_at, &resized, sizeof resized);
    *capacity = wanted;
    return true;
}

bool cull_array_grow_blank(Memory *memory, void *address_of_at, size_t *capacity, size_t wanted,
                           size_t element_size) {
    size_t grown = *capacity + *capacity / 2;
    return resize(memory, address_of_at, capacity, grown > wanted ? grown : wanted, element_size);
}

bool cull_array_grow(Memory *memory, void *address_of_at, size_t *capacity, size_t wanted,
                     size_t element_size) {
    size_t kept = *capacity;
    if (!cull_array_grow_blank(memory, address_of_at, capacity, wanted, element_size)) {
        return false;
    }
    char *at = NULL;
    memcpy(&at, address_of_at, sizeof at);
    memset(at + kept * element_size, 0, (*capacity - kept) * element_size);
    return true;
}

void cull_array_trim(Memory *memory, void *address_of_at, size_t *capacity, size_t wanted,
                     size_t element_size) {
    if (wanted < *capacity) {
        (void)resize(memory, address_of_at, capacity, wanted, element_size);
    }
}
