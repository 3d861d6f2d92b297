// What a view remembers from one cull to the next: its result, and the events that are due. Its
// work follows what is visible: nothing here visits every slot.
#pragma once

#include "core/pipeline/pipeline.h"
#include "core/store/scene.h"

typedef enum { EVENT_NONE, EVENT_LEAVE, EVENT_ENTER } EventKind;

typedef struct {
    EventKind kind;
    uint32_t slot, key;
    bool is_gone; // it has been removed from the scene, and the slot may be another's
} Event;

typedef struct {
    Memory *memory;
    Query query;
    uint64_t culls; // that have been committed

    // The latest camera: a copy, since the user's own frustums may change.
    Frustum frustums[MAX_FRUSTUMS];
    Frustums camera; // of those; none before the first cull

    // The latest result. An object that has been removed since has NO_ID for its slot.
    IdList slots, keys;
    Details details;
    ItemStates states; // by slot

    // The scene's counts when the view last forgot removed objects. All that it lists are older.
    uint64_t removals;
    uint32_t latest_generation;

    ARRAY(Event) leaving; // it always has room for the whole result
    IdList entering;
    size_t next_entering;
} View;

void cull_view_free(View *view);

bool cull_view_request(View *view, Scene *scene, const Frustums *camera, Request *request);

// Makes the context's list the result, and queues the events.
bool cull_view_commit(View *view, const Request *request, const Context *context);

// Takes what has been removed from the scene out of the result.
void cull_view_drop_removed(View *view, const Scene *scene);

// events.c

// The next event to deliver; all leaves come before any enter. It stays next until it is taken.
Event cull_view_peek_event(View *view, const Scene *scene);
void cull_view_take_event(View *view, const Event *event);
