// A view's visible set, from one cull to the next.
#include "core/scene/view.h"

void cull_view_free(View *view) {
    ARRAY_FREE(view->memory, &view->sightings);
    ARRAY_FREE(view->memory, &view->open);
    ARRAY_FREE(view->memory, &view->visible);
    ARRAY_FREE(view->memory, &view->levels);
    ARRAY_FREE(view->memory, &view->keys);
    ARRAY_FREE(view->memory, &view->leaving);
    ARRAY_FREE(view->memory, &view->entering);
}

void cull_aim_at(Aim *aim, const Frustums *camera) {
    aim->count = camera->count;
    for (int i = 0; i < camera->count; i++) {
        aim->frustums[i] = *camera->at[i];
    }
}

Frustums cull_aim_camera(const Aim *aim) {
    Frustums camera = {.count = aim->count};
    for (int i = 0; i < camera.count; i++) {
        camera.at[i] = &aim->frustums[i];
    }
    return camera;
}

static void take_out_of_sight(View *view, uint32_t slot) {
    Sighting *sighting = &view->sightings.at[slot];
    sighting->level = 0;
    sighting->due = 0;
    if (sighting->notice == ANNOUNCED) {
        sighting->notice = LEAVE_QUEUED;
        view->leaving.at[view->leaving.count++] = (Member){slot, sighting->key, false};
    }
}

static void drop_removed(View *view, const Collection *collection) {
    size_t kept = 0;
    for (size_t i = 0; i < view->visible.count; i++) {
        if (collection_has_since(collection, view->visible.at[i], view->latest_birth)) {
            view->visible.at[kept] = view->visible.at[i];
            view->keys.at[kept] = view->keys.at[i];
            view->levels.at[kept++] = view->levels.at[i];
        } else {
            take_out_of_sight(view, view->visible.at[i]);
        }
    }
    view->visible.count = view->keys.count = kept;
    for (size_t i = 0; i < view->leaving.count; i++) {
        Member *member = &view->leaving.at[i];
        if (!member->is_gone &&
            !collection_has_since(collection, member->slot, view->latest_birth)) {
            member->is_gone = true;
            view->sightings.at[member->slot].notice = UNANNOUNCED;
        }
    }
}

void cull_view_forget_removed(View *view, const Scene *scene) {
    if (view->removals != scene->collection.removals) {
        drop_removed(view, &scene->collection);
    }
    view->removals = scene->collection.removals;
    view->latest_birth = scene->collection.latest_birth;
}

// One frame's list is mostly the last one's, in the same order, so the two are walked together and
// an object that stays as it was is only read. Those of the old list that were passed over are
// gathered at its end, and this returns where they begin.
static size_t follow_list(View *view, const IdList list) {
    // Local copies, which a store of a byte cannot alias.
    Sighting *sightings = view->sightings.at;
    uint8_t *levels = view->levels.at;
    uint32_t *keys = view->keys.at;
    uint32_t *before = view->visible.at;
    size_t unmatched = view->visible.count;
    size_t passed = unmatched;
    for (size_t i = list.count; i-- > 0;) { // backward: what was judged last is still in the cache
        PREFETCH(&sightings[list.at[i < LOOK_AHEAD ? i : i - LOOK_AHEAD]]);
        uint32_t slot = list.at[i];
        Sighting *sighting = &sightings[slot];
        if (USUALLY(unmatched > 0 && before[unmatched - 1] == slot)) {
            unmatched--;
        } else if (sighting->level) {
            while (unmatched > 0 && before[unmatched - 1] != slot) {
                before[--passed] = before[--unmatched];
            }
            sighting->is_out_of_order = unmatched == 0;
            unmatched -= unmatched > 0;
        }
        if (!USUALLY(sighting->level == sighting->next_level && sighting->notice != UNANNOUNCED)) {
            sighting->level = sighting->next_level;
            if (sighting->notice == UNANNOUNCED) {
                view->entering.at[view->entering.count++] = slot;
            }
        }
        keys[i] = sighting->key;
        levels[i] = sighting->level;
    }
    while (unmatched > 0) {
        before[--passed] = before[--unmatched];
    }
    return passed;
}

bool cull_view_commit(View *view, const Scene *scene, uint64_t look) {
    const IdList list = scene->collection.hits.lists[0];
    size_t most_leaving = view->leaving.count + view->visible.count + list.count;
    if (!ARRAY_RESERVE(view->memory, &view->visible, list.count) ||
        !ARRAY_RESERVE(view->memory, &view->keys, list.count) ||
        !ARRAY_RESERVE(view->memory, &view->levels, list.count) ||
        !ARRAY_RESERVE(view->memory, &view->entering, list.count) ||
        !ARRAY_RESERVE(view->memory, &view->leaving, most_leaving)) {
        return false;
    }
    cull_view_forget_removed(view, scene);
    view->entering.count = view->next_entering = 0;
    for (size_t i = follow_list(view, list); i < view->visible.count; i++) {
        Sighting *sighting = &view->sightings.at[view->visible.at[i]];
        if (!sighting->is_out_of_order) {
            take_out_of_sight(view, view->visible.at[i]);
        }
        sighting->is_out_of_order = false;
    }
    view->keys.count = list.count;
    copy_ids_into(&view->visible, &list);
    view->committed_look = look;
    Frustums camera = cull_aim_camera(&view->pending);
    cull_aim_at(&view->latest, &camera);
    return true;
}
