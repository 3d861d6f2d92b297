// Carries what a view remembers over to the slots that a scene's objects have after it shrinks.
#include "core/frame/view.h"

static void renumber_list(IdList *list, const IdList *new_slots) {
    for (size_t i = 0; i < list->count; i++) {
        list->at[i] = new_slot_of(new_slots, list->at[i]);
    }
}

static void pack_states(View *view, const IdList *new_slots) {
    ItemState *states = view->latest.states.at;
    size_t length = 0;
    for (uint32_t slot = 0; slot < view->latest.states.capacity; slot++) {
        ItemState state = states[slot];
        states[slot] = (ItemState){0};
        if (new_slot_of(new_slots, slot) != NO_ID) {
            states[length++] = state;
        }
    }
    ARRAY_TRIM(view->memory, &view->latest.states, length);
}

// The events that have been delivered are no longer due, so their cursors can start again.
static void renumber_events(View *view, const IdList *new_slots) {
    for (size_t i = 0; i < view->leaving.count; i++) {
        Event *event = &view->leaving.at[i];
        event->slot =
            event->is_gone ? slot_of_gone(view->latest.source, i) : new_slots->at[event->slot];
    }
    size_t kept = 0;
    for (size_t i = 0; i < view->changing.count; i++) {
        view->changing.at[kept] = new_slot_of(new_slots, view->changing.at[i]);
        kept += view->changing.at[kept] != NO_ID;
    }
    view->changing.count = kept;
    view->next_enter = view->next_lod = 0;
}

void cull_view_renumber(View *view, const IdList *new_slots) {
    renumber_list(&view->latest.slots, new_slots);
    renumber_list(&view->latest.occlusion.drawn, new_slots);
    renumber_list(&view->shown_groups, new_slots);
    renumber_events(view, new_slots);
    pack_states(view, new_slots);
}
