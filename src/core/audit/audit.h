// Checks a view's latest cull against what its camera really sees.
#pragma once

#include "core/audit/picture.h"
#include "core/frame/view.h"

typedef struct {
    uint32_t pixels; // in which it shows, over all the frustums
    bool is_missed, is_wasted;
} Finding;

// Writes one for each slot of the scene. The view's frustums must all be cameras'.
bool cull_audit(View *view, Scene *scene, int resolution, Finding *findings);
