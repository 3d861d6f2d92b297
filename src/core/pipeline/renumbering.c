// A scene may shrink while a run waits on a callback. The run then finds its objects again by their
// generations.
#include "core/pipeline/pipeline.h"

static bool map_generations(const Collection *collection, Memory *memory, IdMap *slots) {
    if (!cull_id_map_reserve(slots, memory, collection->count)) {
        return false;
    }
    for (uint32_t slot = 0; slot < collection->generations.count; slot++) {
        uint32_t generation = collection->generations.at[slot];
        if (collection_has(collection, slot) && id_map_find(slots, generation) == NO_ID) {
            cull_id_map_insert(slots, generation, slot);
        }
    }
    return true;
}

bool cull_follow_renumbering(Request *request, Questions *questions) {
    IdMap slots = {0};
    if (questions->renumberings == request->source->renumberings) {
        return true;
    }
    if (!map_generations(request->source, questions->memory, &slots)) {
        return false;
    }
    for (size_t i = 0; i < questions->candidates.count; i++) {
        Candidate *candidate = &questions->candidates.at[i];
        candidate->slot = id_map_find(&slots, candidate->generation);
    }
    request->query.group = id_map_find(&slots, questions->group_generation);
    if (request->only != NO_ID) {
        uint32_t slot = id_map_find(&slots, questions->only_generation);
        request->only = slot != NO_ID ? slot : MAX_OBJECTS; // NO_ID would make it no explanation
    }
    questions->renumberings = request->source->renumberings;
    cull_id_map_free(&slots, questions->memory);
    return true;
}
