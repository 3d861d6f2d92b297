#include "core/scene/selection.h"

#include "core/scene/object.h"

void cull_selection_for_camera(Selection *selection, const Frustums *camera, const Query *query) {
    selection->purpose = FOR_CAMERA;
    selection->exact = query->exact;
    selection->frustums = *camera;
    selection->sphere = NULL;
    cull_search_camera(&selection->search, camera, query->layers);
}

Search *cull_selection_for_region(Selection *selection, const Query *query) {
    selection->purpose = FOR_REGION;
    selection->exact = false;
    selection->frustums.count = 0;
    selection->sphere = NULL;
    cull_search_begin(&selection->search, SEARCH_UNION, query->layers);
    return &selection->search;
}

bool cull_selection_can_list_keys(const Scene *scene, const Selection *selection) {
    return !scene->keyless_count && !selection->exact && !selection->sphere &&
           (selection->purpose == FOR_REGION || (!scene->frame && !scene->callback_count));
}

static unsigned all_frustums(const Selection *selection) {
    return selection->purpose == FOR_REGION
               ? 1
               : (unsigned)low_bits((uint64_t)selection->frustums.count);
}

// The frustums that the object's shadow options leave open to it.
static unsigned open_frustums(const Scene *scene, const Selection *selection, uint32_t slot) {
    if (selection->purpose >= FOR_SHADOW && scene_flag(scene, slot, OBJECT_NO_SHADOW)) {
        return 0;
    }
    bool masked = selection->purpose == FOR_CASCADES;
    return all_frustums(selection) & (masked ? rules_of(scene, slot)->cascade_mask : UINT32_MAX);
}

static unsigned refined(const Scene *scene, const Selection *selection, uint32_t slot,
                        unsigned kept) {
    kept &= open_frustums(scene, selection, slot);
    return kept && selection->exact
               ? cull_exactly_in(&scene->collection, slot, &selection->frustums, kept)
               : kept;
}

// What the index would say of the object's bounds.
static unsigned probed(const Scene *scene, const Selection *selection, uint32_t slot) {
    Aabb bounds = object_bounds(scene, slot);
    FloatBox box = float_box_padded(&bounds);
    return scene_flag(scene, slot, OBJECT_EMPTY) ? 0 : cull_search_probe(&selection->search, &box);
}

static Candidate judge(const Scene *scene, const Selection *selection, uint32_t slot) {
    const Object *object = &scene->objects.at[slot];
    Candidate candidate = {.slot = slot, .birth = scene->collection.births.at[slot]};
    if (!(shown_layers(object) & selection->search.layers)) {
        candidate.reason =
            object->flags & (OBJECT_UNSEEN | OBJECT_GROUP) ? REASON_HIDDEN : REASON_LAYERS;
        return candidate;
    }
    uint32_t overrides = selection->purpose == FOR_REGION ? 0 : object->flags;
    unsigned open = open_frustums(scene, selection, slot);
    if (overrides & OBJECT_UNCULLED) {
        candidate.kept = (uint8_t)open;
        return candidate;
    }
    candidate.ask = overrides & OBJECT_CALLBACK ? (uint8_t)open : 0;
    candidate.kept = (uint8_t)refined(scene, selection, slot, probed(scene, selection, slot));
    candidate.reason = REASON_FRUSTUM;
    return candidate;
}

static unsigned frustums_of_list(const Selection *selection, int number) {
    return selection->search.mode == SEARCH_UNION ? all_frustums(selection) : 1U << number;
}

// The exact test must be of a frustum that found the object, and a union's list does not say which.
static void refine_list(const Scene *scene, const Selection *selection, IdList *list,
                        unsigned frustums) {
    bool is_ambiguous = frustums & (frustums - 1);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        uint32_t slot = list->at[i];
        unsigned found = is_ambiguous ? probed(scene, selection, slot) : frustums;
        list->at[kept] = slot;
        kept += refined(scene, selection, slot, found) != 0;
    }
    list->count = kept;
}

static bool select_aside(Scene *scene, const Selection *selection, uint32_t slot) {
    Collection *collection = &scene->collection;
    Candidate candidate = judge(scene, selection, slot);
    if (candidate.ask) {
        return ARRAY_PUSH(collection->memory, &collection->questions, candidate);
    }
    uint32_t id = selection->search.wants_keys ? scene->keys.at[slot] : slot;
    for (int i = 0; i < search_list_count(&selection->search); i++) {
        if ((candidate.kept & frustums_of_list(selection, i)) &&
            !ARRAY_PUSH(collection->memory, &collection->hits.lists[i], id)) {
            return false;
        }
    }
    return true;
}

bool cull_scene_select(Scene *scene, const Selection *selection) {
    Collection *collection = &scene->collection;
    cull_scene_follow(scene);
    collection->questions.count = 0;
    if (!cull_index_search(&collection->index, &selection->search, &collection->hits,
                           collection->memory)) {
        return false;
    }
    if (selection->exact || (selection->purpose >= FOR_SHADOW && scene->choosy_count)) {
        for (int i = 0; i < search_list_count(&selection->search); i++) {
            refine_list(scene, selection, &collection->hits.lists[i],
                        frustums_of_list(selection, i));
        }
    }
    for (size_t i = 0; i < scene->side_list.count; i++) {
        if (!select_aside(scene, selection, scene->side_list.at[i])) {
            return false;
        }
    }
    if (selection->sphere) {
        cull_keep_in_sphere(collection, &collection->hits.lists[0], selection->sphere);
    }
    return true;
}

bool cull_scene_select_one(Scene *scene, const Selection *selection, uint32_t slot) {
    Collection *collection = &scene->collection;
    cull_scene_follow(scene);
    collection->hits.lists[0].count = collection->questions.count = 0;
    return ARRAY_PUSH(collection->memory, &collection->questions, judge(scene, selection, slot));
}

bool cull_scene_sort(Scene *scene, IdList *list, Sort sort, Vec3 from, const Vec3 *axis) {
    Collection *collection = &scene->collection;
    if (sort != SORT_KEY) {
        return sort == SORT_NONE || cull_sort_by_distance(collection, list, sort, from, axis);
    }
    if (!cull_ranking_resize(&collection->ranking, collection->memory, list->count)) {
        return false;
    }
    for (size_t i = 0; i < list->count; i++) {
        uint32_t slot = list->at[i];
        collection->ranking.at[i] =
            (Ranked){rank_of_integer(rules_of(scene, slot)->sort_key), slot};
    }
    cull_list_by_rank(list, &collection->ranking);
    return true;
}
