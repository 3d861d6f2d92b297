// A view's queued leaves, enters and changes of level, delivered one at a time. Each changes what
// has been announced as it is taken, so delivery can stop anywhere and the next cull makes up the
// rest.
#include "core/frame/view.h"

// Moves a cursor of `changing` on to the next event of its kind. False at the end.
static bool find_change(const View *view, const Scene *scene, EventKind kind, size_t *cursor,
                        Event *event) {
    for (; *cursor < view->changing.count; ++*cursor) {
        uint32_t slot = view->changing.at[*cursor];
        ItemState state = view->latest.states.at[slot];
        bool is_due = state.level && (kind == EVENT_ENTER ? !state.announced_level
                                                          : state.announced_level != state.level);
        if (is_due && (view->removals == scene->collection.removals ||
                       collection_has_since(&scene->collection, slot, view->latest_generation))) {
            *event = (Event){kind, slot, scene->keys.at[slot], state.level,
                             .previous_level = state.announced_level};
            return true;
        }
    }
    return false;
}

Event cull_view_peek_event(View *view, const Scene *scene) {
    for (; view->leaving.count > 0; view->leaving.count--) {
        Event event = view->leaving.at[view->leaving.count - 1];
        if (event.is_gone || !view->latest.states.at[event.slot].level) {
            return event;
        }
        view->latest.states.at[event.slot].is_leaving = false; // it came back before its turn
    }
    Event event = {.kind = EVENT_NONE};
    if (!find_change(view, scene, EVENT_ENTER, &view->next_enter, &event)) {
        find_change(view, scene, EVENT_LOD, &view->next_lod, &event);
    }
    return event;
}

void cull_view_take_event(View *view, const Event *event) {
    view->next_enter += event->kind == EVENT_ENTER;
    view->next_lod += event->kind == EVENT_LOD;
    view->leaving.count -= event->kind == EVENT_LEAVE;
    if (!event->is_gone) {
        ItemState *state = &view->latest.states.at[event->slot];
        state->announced_level = event->level;
        state->is_leaving = false;
    }
}
