#include "core/query/shortlist.h"

static bool is_present(const Lookup *lookup, const Entrant *entrant) {
    return collection_still_has(lookup->source, entrant->slot, entrant->generation);
}

static void mark_entrants(const Shortlist *shortlist, const Lookup *lookup, IdList *marks,
                          bool on) {
    for (size_t i = 0; i < shortlist->asked; i++) {
        if (is_present(lookup, &shortlist->entrants.at[i])) {
            marks->at[shortlist->entrants.at[i].slot] = on;
        }
    }
}

static bool lengthen(Shortlist *shortlist, Lookup *lookup, Collector *collector) {
    const Collection *source = lookup->source;
    const size_t asked = shortlist->asked;
    const uint64_t wanted = 4 * (uint64_t)asked + lookup->max_count;
    lookup->filter.group =
        lookup->filter.has_group ? group_if_present(source, lookup->filter.group) : NO_ID;
    Lookup longer = *lookup;
    longer.sort = SORT_NONE;
    longer.max_count = probe_is_region(&lookup->probe) || wanted >= shortlist->population
                           ? NO_LIMIT
                           : (uint32_t)wanted;
    const IdList *found = &collector->hits.lists[0];
    if (!cull_look_up(&longer, false, collector) ||
        !ARRAY_RESERVE(shortlist->memory, &shortlist->entrants, asked + found->count) ||
        !ARRAY_RESERVE(collector->memory, &collector->marks,
                       asked ? source->generations.count : 0)) {
        return false;
    }
    shortlist->is_whole = found->count < longer.max_count;
    mark_entrants(shortlist, lookup, &collector->marks, true);
    for (size_t i = 0; i < found->count; i++) {
        uint32_t slot = found->at[i];
        if (!asked || !collector->marks.at[slot]) {
            shortlist->entrants.at[shortlist->entrants.count++] =
                (Entrant){slot, source->generations.at[slot], false};
        }
    }
    mark_entrants(shortlist, lookup, &collector->marks, false);
    return true;
}

// The callback may have moved what it kept, so that is measured again.
static bool list_kept(const Shortlist *shortlist, const Lookup *lookup, Collector *collector) {
    IdList *list = &collector->hits.lists[0];
    if (!ARRAY_RESERVE(collector->memory, list, shortlist->asked)) {
        return false;
    }
    collector->has_keys = false;
    list->count = 0;
    for (size_t i = 0; i < shortlist->asked; i++) {
        const Entrant *entrant = &shortlist->entrants.at[i];
        list->at[list->count] = entrant->slot;
        list->count += entrant->is_kept && is_present(lookup, entrant);
    }
    return cull_look_again(lookup, collector);
}

// What is in a region is sorted only at the end, so all of it is asked about.
bool cull_shortlist_next(Shortlist *shortlist, Lookup *lookup, Collector *collector,
                         uint32_t *slot) {
    while (probe_is_region(&lookup->probe) || shortlist->kept < lookup->max_count) {
        if (shortlist->asked < shortlist->entrants.count) {
            const Entrant *entrant = &shortlist->entrants.at[shortlist->asked++];
            if (is_present(lookup, entrant)) {
                *slot = entrant->slot;
                return true;
            }
        } else if (shortlist->is_whole) {
            break;
        } else if (!lengthen(shortlist, lookup, collector)) {
            return false;
        }
    }
    *slot = NO_ID;
    return list_kept(shortlist, lookup, collector);
}
