// Overlaps, rays, lines of sight and searches for the nearest. Each is a probe, a filter, and an
// order in which a collector keeps the first few of what they find.
#pragma once

#include "core/query/filter.h"
#include "core/query/order.h"
#include "core/query/probe.h"

// A plain value, which may be copied.
typedef struct {
    const Collection *source;
    Probe probe;
    Filter filter;
    uint32_t max_count;

    // For a region. All else comes nearest first.
    Sort sort;
    Viewpoint viewpoint;
} Lookup;

// Working memory, and then the result. Ties go to the lower slot, so that nothing depends on the
// kind of index.
typedef struct {
    Memory *memory;
    Hits hits;          // the first list is the result
    bool has_keys;      // which holds integer items in place of slots
    Ranking ranking;    // beside it, if it has an order; a distance is `number_of_rank`
    Ranking pending[2]; // of the walk, and of one within a batch
    IdList marks;       // by slot; all zero between lookups
} Collector;

void cull_collector_free(Collector *collector);

// Both need a scene to be up to date, and are false when out of memory.
bool cull_look_up(const Lookup *lookup, bool accepts_keys, Collector *collector);

// Measures and orders the collector's list afresh, after callbacks that may have moved its objects.
bool cull_look_again(const Lookup *lookup, Collector *collector);
