// The orders in which a cull or a query can list objects.
#pragma once

#include "core/base/sort.h"
#include "core/query/viewpoint.h"
#include "core/store/object.h"

typedef enum { SORT_NEAR, SORT_FAR, SORT_KEY, SORT_SIZE, SORT_NONE, SORT_SLOT } Sort;

#define NO_LIMIT UINT32_MAX

// Lower comes first.
static inline uint64_t rank_in_order(Sort sort, const Viewpoint *from, const Collection *source,
                                     uint32_t slot) {
    if (sort == SORT_KEY || sort == SORT_SLOT) {
        return sort == SORT_KEY ? rank_of_integer(extras_of(as_scene(source), slot)->sort_key)
                                : slot;
    }
    if (sort == SORT_SIZE) {
        return ~rank_of_number(screen_size_of(from, source, slot));
    }
    uint64_t rank =
        rank_of_number(distance_of(from, source, slot, collection_sphere(source, slot).center));
    return sort == SORT_FAR ? ~rank : rank;
}
