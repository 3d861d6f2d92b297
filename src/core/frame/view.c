// A view's result, from one cull to the next.
#include "core/frame/view.h"

void cull_view_free(View *view) {
    ARRAY_FREE(view->memory, &view->slots);
    ARRAY_FREE(view->memory, &view->keys);
    ARRAY_FREE(view->memory, &view->details);
    ARRAY_FREE(view->memory, &view->states);
    ARRAY_FREE(view->memory, &view->leaving);
    ARRAY_FREE(view->memory, &view->entering);
}

// Takes the entry at a place of the result out of view.
static void leave(View *view, size_t place) {
    uint32_t slot = view->slots.at[place];
    ItemState *state = &view->states.at[slot];
    state->level = 0;
    if (state->is_announced && !state->is_leaving) {
        ASSERT(view->leaving.count < view->leaving.capacity);
        state->is_leaving = true;
        view->leaving.at[view->leaving.count++] =
            (Event){.kind = EVENT_LEAVE, .slot = slot, .key = view->keys.at[place]};
    }
}

// A removed object's slot may be another's by now, and that one must not inherit its state.
static void forget_removed(View *view, const Collection *collection) {
    bool any_removed = view->removals != collection->removals;
    for (size_t i = 0; any_removed && i < view->slots.count; i++) {
        uint32_t slot = view->slots.at[i];
        if (slot != NO_ID && !collection_has_since(collection, slot, view->latest_generation)) {
            leave(view, i);
            view->slots.at[i] = NO_ID;
        }
    }
    for (size_t i = 0; any_removed && i < view->leaving.count; i++) {
        Event *event = &view->leaving.at[i];
        if (!event->is_gone &&
            !collection_has_since(collection, event->slot, view->latest_generation)) {
            event->is_gone = true;
            view->states.at[event->slot] = (ItemState){0};
        }
    }
    view->removals = collection->removals;
    view->latest_generation = collection->latest_generation;
}

void cull_view_drop_removed(View *view, const Scene *scene) {
    forget_removed(view, &scene->collection);
    size_t kept = 0;
    for (size_t i = 0; i < view->slots.count; i++) {
        view->keys.at[kept] = view->keys.at[i];
        view->details.at[kept] = view->details.at[i];
        view->slots.at[kept] = view->slots.at[i];
        kept += view->slots.at[kept] != NO_ID;
    }
    view->slots.count = view->keys.count = kept;
}

bool cull_view_request(View *view, Scene *scene, const Frustums *camera, Request *request) {
    forget_removed(view, &scene->collection);
    cull_request_camera(request, &scene->collection, &view->query, camera);
    request->has_limits = true;
    request->previous = &view->states;
    return cull_collection_keep_spheres(&scene->collection);
}

static bool reserve_result(View *view, size_t count, size_t slots) {
    return ARRAY_RESERVE(view->memory, &view->states, slots) &&
           ARRAY_RESERVE(view->memory, &view->slots, count) &&
           ARRAY_RESERVE(view->memory, &view->keys, count) &&
           ARRAY_RESERVE(view->memory, &view->details, count) &&
           ARRAY_RESERVE(view->memory, &view->entering, count) &&
           ARRAY_RESERVE(view->memory, &view->leaving,
                         view->leaving.count + view->slots.count + count);
}

static void note_kept(View *view, const IdList slots, const Detail *details) {
    // Local copies, which a store of a byte cannot alias.
    ItemState *states = view->states.at;
    uint32_t *entering = view->entering.at;
    const uint8_t cull = (uint8_t)view->culls;
    size_t entered = 0;
    for (size_t i = 0; i < slots.count; i++) {
        ItemState *state = &states[slots.at[i]];
        state->level = details[i].level;
        state->cull = cull;
        entering[entered] = slots.at[i];
        entered += !state->is_announced;
    }
    view->entering.count = entered;
    view->next_entering = 0;
}

bool cull_view_commit(View *view, const Request *request, const Context *context) {
    const Scene *scene = as_scene(request->source);
    const IdList slots = context->hits.lists[0];
    if (!reserve_result(view, slots.count, scene->collection.generations.count)) {
        return false;
    }
    forget_removed(view, &scene->collection);
    view->culls++;
    view->camera.count = request->frustums.count;
    for (int i = 0; i < view->camera.count; i++) {
        view->frustums[i] = *request->frustums.at[i];
        view->camera.at[i] = &view->frustums[i];
    }
    note_kept(view, slots, context->details[0].at);
    for (size_t i = 0; i < view->slots.count; i++) {
        uint32_t slot = view->slots.at[i];
        if (slot != NO_ID && view->states.at[slot].cull != (uint8_t)view->culls) {
            leave(view, i);
        }
    }
    for (size_t i = 0; i < slots.count; i++) {
        view->keys.at[i] = scene->keys.at[slots.at[i]];
        view->details.at[i] = context->details[0].at[i];
    }
    copy_ids_into(&view->slots, &slots);
    view->keys.count = slots.count;
    return true;
}
