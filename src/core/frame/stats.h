// What a view's latest cull did.
#pragma once

#include "core/frame/view.h"

typedef struct {
    size_t in_frustum, occluded, occluders, triangles;
} ViewStats;

// Whether the walk skipped what was hidden, so that nothing has counted it yet.
static inline bool view_needs_count(const View *view) {
    return view->latest.occlusion.tested == UNCOUNTED;
}

// Counts it by culling again without occlusion, in the scene as it is now. False when out of
// memory.
bool cull_view_count(View *view, Scene *scene, Context *context);

ViewStats cull_view_stats(const View *view);
