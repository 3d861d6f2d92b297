// A view's latest cull, as the pipeline reads it: for hysteresis, for an explanation, and for the
// culls that have the view as their camera. frame/view.c keeps it up to date.
#pragma once

#include "core/occlusion/occlusion.h"
#include "core/pipeline/context.h"
#include "core/pipeline/query.h"
#include "core/shadow/receiver_mask.h"

// What a view remembers of the object in a slot. Each cull reads these at random, so they are
// small.
typedef struct {
    uint8_t level : 7;           // from 1, or 0 if neither it nor any member of it is in the result
    uint8_t parity : 1;          // of the number of the latest cull that kept it
    uint8_t announced_level : 7; // what the events have said, or 0 if that it is out of view
    bool is_leaving : 1;         // its leave is queued
} ItemState;

typedef struct {
    const Collection *source;
    Query query;
    Viewpoint viewpoint;
    Frustums camera; // no frustums before the first cull
    Occlusion occlusion;
    ARRAY(Sightline) sightlines; // frustum by frustum; none until a light has needed them

    IdList slots; // NO_ID for an object that has been removed since
    Details details;
    size_t over_budget;
    Work work;
    ARRAY(ItemState) states; // by slot
} ViewResult;

static inline unsigned view_level(const ViewResult *view, uint32_t slot) {
    return slot < view->states.capacity ? view->states.at[slot].level : 0;
}
