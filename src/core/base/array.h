// Growable arrays. All of an array's capacity is kept when it grows and new capacity is zero, so
// an array also serves as a column indexed by slot, with no use for `count`.
#pragma once

#include "core/base/assertion.h"
#include "core/base/memory.h"

#include <stdint.h>
#include <string.h>

#define ARRAY(Element)                                                                             \
    struct {                                                                                       \
        Element *at; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        size_t count, capacity;                                                                    \
    }

// NOLINTNEXTLINE(bugprone-sizeof-expression): an element may be a pointer
#define ELEMENT_SIZE(array) (sizeof *(array)->at)

#define ARRAY_RESERVE(memory, array, wanted)                                                       \
    ((wanted) <= (array)->capacity ||                                                              \
     cull_array_grow(memory, &(array)->at, &(array)->capacity, wanted, ELEMENT_SIZE(array)))

// For a column whose entries are always written before they are read: new capacity is not zeroed.
#define ARRAY_RESERVE_BLANK(memory, array, wanted)                                                 \
    ((wanted) <= (array)->capacity ||                                                              \
     cull_array_grow_blank(memory, &(array)->at, &(array)->capacity, wanted, ELEMENT_SIZE(array)))

#define ARRAY_PUSH(memory, array, element)                                                         \
    (ARRAY_RESERVE(memory, array, (array)->count + 1) &&                                           \
     ((array)->at[(array)->count++] = (element), true))

// Gives back the capacity past `wanted`, unless there is no memory for the smaller copy.
#define ARRAY_TRIM(memory, array, wanted)                                                          \
    cull_array_trim(memory, &(array)->at, &(array)->capacity, wanted, ELEMENT_SIZE(array))

#define ARRAY_FREE(memory, array)                                                                  \
    (cull_free(memory, (array)->at, (array)->capacity * ELEMENT_SIZE(array)), (array)->at = NULL,  \
     (array)->count = (array)->capacity = 0)

typedef ARRAY(uint32_t) IdList;

// An id that names nothing.
#define NO_ID UINT32_MAX

// The length that a column needs for an id, where room is kept for at least `capacity`.
static inline size_t room_for(uint32_t id, uint32_t capacity) {
    return id < capacity ? capacity : (size_t)id + 1;
}

enum { LOOK_AHEAD = 48 };

// The id whose data a loop over a list should be fetching at its turn `i`.
static inline uint32_t id_ahead(IdList list, size_t i) {
    return list.at[i + LOOK_AHEAD < list.count ? i + LOOK_AHEAD : i];
}

static inline void copy_ids_into(IdList *to, const IdList *from) {
    ASSERT(from->count <= to->capacity);
    to->count = from->count;
    if (from->count) {
        memcpy(to->at, from->at, from->count * sizeof *from->at);
    }
}

bool cull_array_grow(Memory *memory, void *address_of_at, size_t *capacity, size_t wanted,
                     size_t element_size);
bool cull_array_grow_blank(Memory *memory, void *address_of_at, size_t *capacity, size_t wanted,
                           size_t element_size);
void cull_array_trim(Memory *memory, void *address_of_at, size_t *capacity, size_t wanted,
                     size_t element_size);
