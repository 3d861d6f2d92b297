// Every cull: one request, run over one collection, in a context that the caller owns.
#pragma once

#include "core/pipeline/questions.h"

typedef enum { RUN_OUT_OF_MEMORY, RUN_DONE, RUN_HAS_QUESTIONS } RunStatus;

// A scene must be up to date, and for limits the collection must keep its spheres. `questions` may
// be NULL unless the request may ask. If it may, and has occlusion, the scene must have just ended
// an epoch, here and on resuming: that is how it tells what callbacks have moved.
RunStatus cull_run(Request *request, Context *context, Questions *questions);

// Once they have been answered.
RunStatus cull_resume(Request *request, Context *context, Questions *questions);

// Brings a light's occlusion up to date and asks nothing, so an item with `is_visible` hides
// nothing. It must have no filter. False when out of memory.
bool cull_run_to_occlusion(const Request *request, Context *context);
