// A view's visible set, from one cull to the next.
#include "core/scene/view.h"

void cull_view_free(View *view) {
    ARRAY_FREE(view->memory, &view->sightings);
    ARRAY_FREE(view->memory, &view->visible);
    ARRAY_FREE(view->memory, &view->levels);
    ARRAY_FREE(view->memory, &view->keys);
    ARRAY_FREE(view->memory, &view->leaving);
    ARRAY_FREE(view->memory, &view->entering);
}

void cull_view_aim(View *view, const Frustums *camera) {
    view->frustum_count = camera->count;
    for (int i = 0; i < camera->count; i++) {
        view->frustums[i] = *camera->at[i];
    }
}

Frustums cull_view_camera(const View *view) {
    Frustums camera = {.count = view->frustum_count};
    for (int i = 0; i < camera.count; i++) {
        camera.at[i] = &view->frustums[i];
    }
    return camera;
}

static void take_out_of_sight(View *view, size_t place) {
    Sighting *sighting = &view->sightings.at[view->visible.at[place]];
    sighting->level = 0;
    if (sighting->notice == ANNOUNCED) {
        sighting->notice = LEAVE_QUEUED;
        view->leaving.at[view->leaving.count++] =
            (Member){view->visible.at[place], sighting->key, false};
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
            take_out_of_sight(view, i);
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

// This and the next work on local copies, which a store of a byte could otherwise alias.
static void mark_visible(View *view, const Scene *scene, const IdList list) {
    Sighting *sightings = view->sightings.at;
    uint8_t *levels = view->levels.at;
    uint32_t *keys = view->keys.at;
    uint32_t *entering = view->entering.at;
    const uint8_t frame = ++view->frame;
    // Backward, since what was judged last is still in the cache.
    for (size_t i = list.count; i-- > 0;) {
        PREFETCH(&sightings[list.at[i < LOOK_AHEAD ? i : i - LOOK_AHEAD]]);
        uint32_t slot = list.at[i];
        Sighting *sighting = &sightings[slot];
        if (!sighting->level) {
            sighting->key = scene->keys.at[slot];
        }
        if (sighting->notice == UNANNOUNCED) {
            *entering++ = slot;
        }
        keys[i] = sighting->key;
        levels[i] = sighting->level = sighting->next_level;
        sighting->frame = frame;
    }
    view->keys.count = list.count;
    view->entering.count = list.count ? (size_t)(entering - view->entering.at) : 0;
    view->next_entering = 0;
}

// One frame's list is mostly the last one's, in the same order, so only where they part is an
// object looked up.
static void drop_unmarked(View *view, const IdList list) {
    const IdList before = view->visible;
    for (size_t old = 0, now = 0; old < before.count;) {
        if (now < list.count && before.at[old] == list.at[now]) {
            old++, now++;
        } else if (view->sightings.at[before.at[old]].frame != view->frame) {
            take_out_of_sight(view, old++);
        } else if (now < list.count) {
            now++;
        } else {
            old++;
        }
    }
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
    mark_visible(view, scene, list);
    drop_unmarked(view, list);
    copy_ids_into(&view->visible, &list);
    view->committed_look = look;
    return true;
}
