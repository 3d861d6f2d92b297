// The difference between a view's members and its visible set, delivered an event at a time. Each
// event changes the members as it is taken, so delivery can stop anywhere and the next cull makes
// up the rest. Once the leaves are out every member is visible, which bounds their number.
#include "core/scene/view.h"

Event cull_view_peek_event(View *view, const Scene *scene) {
    const Sighting *sightings = view->sightings.at;
    const Member *members = view->members.at;
    size_t next = view->next_member;
    while (next < view->members.count && !members[next].is_gone &&
           sightings[members[next].slot].level) {
        next++;
    }
    view->next_member = next;
    if (next < view->members.count) {
        return (Event){EVENT_LEAVE, members[next]};
    }
    for (; view->next_entering < view->entering.count; view->next_entering++) {
        uint32_t slot = view->entering.at[view->next_entering];
        if (sightings[slot].level &&
            collection_has_since(&scene->collection, slot, view->latest_birth)) {
            return (Event){EVENT_ENTER, {slot, scene->keys.at[slot], false}};
        }
    }
    return (Event){EVENT_NONE, {0}};
}

void cull_view_take_event(View *view, const Event *event) {
    view->sightings.at[event->member.slot].announced = event->kind == EVENT_ENTER;
    if (event->kind == EVENT_ENTER) {
        view->members.at[view->members.count++] = event->member;
        view->next_member = view->members.count;
        view->next_entering++;
    } else {
        view->members.at[view->next_member] = view->members.at[--view->members.count];
    }
}
