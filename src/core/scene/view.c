// A view's visible set, from one cull to the next.
#include "core/scene/view.h"

void cull_view_free(View *view) {
    ARRAY_FREE(view->memory, &view->sightings);
    ARRAY_FREE(view->memory, &view->visible);
    ARRAY_FREE(view->memory, &view->levels);
    ARRAY_FREE(view->memory, &view->members);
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

static bool forget_if_removed(View *view, const Scene *scene, uint32_t slot) {
    bool is_removed = !collection_has_since(&scene->collection, slot, view->latest_birth);
    if (is_removed) {
        view->sightings.at[slot].level = 0;
        view->sightings.at[slot].announced = false;
    }
    return is_removed;
}

void cull_view_forget_removed(View *view, const Scene *scene) {
    if (view->removals != scene->collection.removals) {
        size_t kept = 0;
        for (size_t i = 0; i < view->visible.count; i++) {
            view->visible.at[kept] = view->visible.at[i];
            view->levels.at[kept] = view->levels.at[i];
            kept += !forget_if_removed(view, scene, view->visible.at[i]);
        }
        view->visible.count = kept;
        for (size_t i = 0; i < view->members.count; i++) {
            Member *member = &view->members.at[i];
            member->is_gone = member->is_gone || forget_if_removed(view, scene, member->slot);
        }
    }
    view->removals = scene->collection.removals;
    view->latest_birth = scene->collection.latest_birth;
}

bool cull_view_commit(View *view, const Scene *scene, bool wants_events) {
    const IdList list = scene->collection.hits.lists[0];
    if (!ARRAY_RESERVE(view->memory, &view->visible, list.count) ||
        !ARRAY_RESERVE(view->memory, &view->levels, list.count) ||
        !ARRAY_RESERVE(view->memory, &view->entering, list.count) ||
        !ARRAY_RESERVE(view->memory, &view->members, wants_events ? list.count : 0)) {
        return false;
    }
    cull_view_forget_removed(view, scene);

    // Local copies, since a store of a byte could otherwise alias any of them.
    Sighting *sightings = view->sightings.at;
    uint8_t *levels = view->levels.at;
    const IdList visible = view->visible;
    IdList entering = {view->entering.at, 0, view->entering.capacity};
    for (size_t i = 0; i < visible.count; i++) {
        sightings[visible.at[i]].level = 0;
    }
    for (size_t i = 0; i < list.count; i++) {
        uint32_t slot = visible.at[i] = list.at[i];
        Sighting *sighting = &sightings[slot];
        levels[i] = sighting->level = sighting->next_level;
        entering.at[entering.count] = slot;
        entering.count += !sighting->announced;
    }
    view->visible.count = list.count;
    view->entering.count = wants_events ? entering.count : 0;
    view->next_entering = 0;
    view->next_member = wants_events ? 0 : view->members.count;
    return true;
}
