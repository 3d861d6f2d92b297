// A view's queued leaves and enters, delivered one at a time. Each changes what has been announced
// as it is taken, so delivery can stop anywhere and the next cull makes up the rest.
#include "core/scene/view.h"

Event cull_view_peek_event(View *view, const Scene *scene) {
    for (; view->leaving.count > 0; view->leaving.count--) {
        Member member = view->leaving.at[view->leaving.count - 1];
        Sighting *sighting = &view->sightings.at[member.slot];
        if (member.is_gone || !sighting->level) {
            return (Event){EVENT_LEAVE, member};
        }
        sighting->notice = ANNOUNCED; // it came back before its turn
    }
    for (; view->next_entering < view->entering.count; view->next_entering++) {
        uint32_t slot = view->entering.at[view->next_entering];
        bool is_there = view->removals == scene->collection.removals ||
                        collection_has_since(&scene->collection, slot, view->latest_birth);
        if (is_there && view->sightings.at[slot].level) {
            return (Event){EVENT_ENTER, {slot, view->sightings.at[slot].key, false}};
        }
    }
    return (Event){EVENT_NONE, {0}};
}

void cull_view_take_event(View *view, const Event *event) {
    if (event->kind == EVENT_ENTER) {
        view->next_entering++;
    } else {
        view->leaving.count--;
    }
    view->sightings.at[event->member.slot].notice =
        event->kind == EVENT_ENTER ? ANNOUNCED : UNANNOUNCED;
}
