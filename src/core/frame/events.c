// A view's queued leaves and enters, delivered one at a time. Each changes what has been announced
// as it is taken, so delivery can stop anywhere and the next cull makes up the rest.
#include "core/frame/view.h"

Event cull_view_peek_event(View *view, const Scene *scene) {
    for (; view->leaving.count > 0; view->leaving.count--) {
        Event event = view->leaving.at[view->leaving.count - 1];
        ItemState *state = &view->states.at[event.slot];
        if (event.is_gone || !state->level) {
            return event;
        }
        state->is_leaving = false; // it came back before its turn
    }
    for (; view->next_entering < view->entering.count; view->next_entering++) {
        uint32_t slot = view->entering.at[view->next_entering];
        bool is_there = view->removals == scene->collection.removals ||
                        collection_has_since(&scene->collection, slot, view->latest_generation);
        if (is_there && view->states.at[slot].level) {
            return (Event){.kind = EVENT_ENTER, .slot = slot, .key = scene->keys.at[slot]};
        }
    }
    return (Event){.kind = EVENT_NONE};
}

void cull_view_take_event(View *view, const Event *event) {
    ItemState *state = &view->states.at[event->slot];
    view->next_entering += event->kind == EVENT_ENTER;
    view->leaving.count -= event->kind == EVENT_LEAVE;
    state->is_announced = event->kind == EVENT_ENTER;
    state->is_leaving = false;
}
