// The difference between a view's members and its visible set, delivered an event at a time. Each
// event changes the members as it is taken, so delivery can stop anywhere and the next cull makes
// up the rest. Once the leaves are out every member is visible, which bounds their number.
#include "core/scene/view.h"

static bool has_left(const View *view, const Member *member) {
    const Sighting *sighting = &view->sightings.at[member->slot];
    return sighting->birth != member->birth || sighting->frame != view->frame;
}

Event cull_view_peek_event(View *view, const Scene *scene) {
    size_t next = view->next_member;
    while (next < view->members.count && !has_left(view, &view->members.at[next])) {
        next++;
    }
    view->next_member = next;
    if (next < view->members.count) {
        return (Event){EVENT_LEAVE, view->members.at[next]};
    }
    for (; view->next_entering < view->entering.count; view->next_entering++) {
        uint32_t slot = view->entering.at[view->next_entering];
        uint32_t birth = view->sightings.at[slot].birth;
        if (collection_still_has(&scene->collection, slot, birth)) {
            return (Event){EVENT_ENTER, {slot, birth, scene->keys.at[slot]}};
        }
    }
    return (Event){EVENT_NONE, {0}};
}

void cull_view_take_event(View *view, const Event *event) {
    Sighting *sighting = &view->sightings.at[event->member.slot];
    sighting->announced = event->kind == EVENT_ENTER;
    if (event->kind == EVENT_ENTER) {
        view->members.at[view->members.count++] = event->member;
        view->next_member = view->members.count;
        view->next_entering++;
    } else {
        view->members.at[view->next_member] = view->members.at[--view->members.count];
    }
}
