// A lookup whose objects are put to a callback, nearest first, until it has kept enough. Anything
// may happen to the collection and the collector in between, so no walk is left open: when the
// shortlist runs out, a longer one is looked up.
#pragma once

#include "core/query/lookup.h"

typedef struct {
    uint32_t slot, generation;
    bool is_kept;
} Entrant;

typedef struct {
    Memory *memory;
    ARRAY(Entrant) entrants;
    size_t asked, kept;
    bool is_whole;       // there is nothing more to look up
    uint32_t population; // of the collection at first, which bounds the rounds even if it grows
} Shortlist;

static inline void shortlist_begin(Shortlist *shortlist, const Lookup *lookup) {
    shortlist->entrants.count = shortlist->asked = shortlist->kept = 0;
    shortlist->is_whole = false;
    shortlist->population = lookup->source->count;
}

// Gives the next slot to ask about, or else NO_ID and the result in the collector. False when out
// of memory.
bool cull_shortlist_next(Shortlist *shortlist, Lookup *lookup, Collector *collector,
                         uint32_t *slot);

// Keeps the one that was last asked about.
static inline void shortlist_keep(Shortlist *shortlist, const Lookup *lookup) {
    ASSERT(shortlist->asked > 0);
    Entrant *entrant = &shortlist->entrants.at[shortlist->asked - 1];
    entrant->is_kept = true;
    shortlist->kept += collection_still_has(lookup->source, entrant->slot, entrant->generation);
}
