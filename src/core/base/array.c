#include "core/base/array.h"

#include <string.h>

bool cull_array_grow(Memory *memory, void *address_of_at, size_t *capacity, size_t wanted,
                     size_t element_size) {
    size_t grown = *capacity + *capacity / 2;
    grown = grown > wanted ? grown : wanted;
    void *larger =
        grown <= SIZE_MAX / element_size ? cull_allocate(memory, grown * element_size) : NULL;
    if (!larger) {
        return false;
    }
    void *old = NULL;
    memcpy(&old, address_of_at, sizeof old);
    if (old) {
        memcpy(larger, old, *capacity * element_size);
        cull_free(memory, old, *capacity * element_size);
    }
    memcpy(address_of_at, &larger, sizeof larger);
    *capacity = grown;
    return true;
}
