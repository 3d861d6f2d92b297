#include "core/scene/collection.h"

void cull_collection_init(Collection *collection, const CollectionKind *kind, Memory *memory,
                          Simd simd, bool flat) {
    *collection = (Collection){
        .kind = kind, .memory = memory, .index = {.memory = memory, .simd = simd, .flat = flat}};
}

// Births go on counting, so that nothing remembered from before is taken for a new object.
void cull_collection_clear(Collection *collection) {
    Memory *memory = collection->memory;
    cull_index_clear(&collection->index);
    cull_hits_free(&collection->hits, memory);
    ARRAY_FREE(memory, &collection->births);
    ARRAY_FREE(memory, &collection->questions);
    ARRAY_FREE(memory, &collection->ranking);
    ARRAY_FREE(memory, &collection->marks);
    ARRAY_FREE(memory, &collection->movers);
    ARRAY_FREE(memory, &collection->numbers);
    collection->removals += collection->count;
    collection->count = collection->free_slot = 0;
}

bool cull_collection_reserve(Collection *collection, uint32_t *slot) {
    *slot = collection->free_slot ? collection->free_slot - 1 : (uint32_t)collection->births.count;
    return ARRAY_RESERVE(collection->memory, &collection->births, (size_t)*slot + 1);
}

void cull_collection_claim(Collection *collection, uint32_t slot) {
    if (collection->free_slot) {
        collection->free_slot = collection->births.at[slot] & ~VACANT;
    } else {
        collection->births.count++;
    }
    collection->latest_birth = (collection->latest_birth + 1) % VACANT;
    collection->births.at[slot] = collection->latest_birth;
    collection->count++;
}

void cull_collection_release(Collection *collection, uint32_t slot) {
    collection->births.at[slot] = VACANT | collection->free_slot;
    collection->free_slot = slot + 1;
    collection->count--;
    collection->removals++;
}

// Meanwhile an object's mark is its place among the candidates, plus one.
static void merge_lists(Collection *collection, int list_count, Candidates *into) {
    uint32_t *marks = collection->marks.at;
    for (int number = 0; number < list_count; number++) {
        const IdList *list = &collection->hits.lists[number];
        for (size_t i = 0; i < list->count; i++) {
            uint32_t slot = list->at[i];
            if (!marks[slot]) {
                into->at[into->count++] =
                    (Candidate){.slot = slot, .birth = collection->births.at[slot]};
                marks[slot] = (uint32_t)into->count;
            }
            into->at[marks[slot] - 1].kept |= (uint8_t)(1U << number);
        }
    }
    for (size_t i = 0; i < into->count; i++) {
        marks[into->at[i].slot] = 0;
    }
}

bool cull_collection_suspend(Collection *collection, int list_count, Candidates *into,
                             Memory *memory) {
    size_t most = collection->questions.count;
    for (int number = 0; number < list_count; number++) {
        most += collection->hits.lists[number].count;
    }
    if (!ARRAY_RESERVE(memory, into, most) ||
        !ARRAY_RESERVE(collection->memory, &collection->marks, collection->births.count)) {
        return false;
    }
    into->count = 0;
    merge_lists(collection, list_count, into);
    for (size_t i = 0; i < collection->questions.count; i++) {
        into->at[into->count++] = collection->questions.at[i];
    }
    return true;
}

bool cull_collection_resume(Collection *collection, int list_count, const Candidates *candidates) {
    for (int number = 0; number < list_count; number++) {
        IdList *list = &collection->hits.lists[number];
        if (!ARRAY_RESERVE(collection->memory, list, candidates->count)) {
            return false;
        }
        unsigned frustums = list_count == 1 ? UINT8_MAX : 1U << number;
        list->count = 0;
        for (size_t i = 0; i < candidates->count; i++) {
            const Candidate *candidate = &candidates->at[i];
            list->at[list->count] = candidate->slot;
            list->count += (candidate->kept & frustums) &&
                           collection_still_has(collection, candidate->slot, candidate->birth);
        }
    }
    return true;
}
