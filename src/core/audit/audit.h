// Finds what a camera really sees of a scene, to check a view's latest cull against.
#pragma once

#include "core/audit/picture.h"
#include "core/frame/view.h"

// With none, only instances leave layers, and what the view dropped is counted as lost. With any,
// everything leaves layers, so that one picture can judge many culls.
typedef enum { DETAIL_NONE, DETAIL_ITEMS, DETAIL_TRIANGLES, DETAIL_PIXELS } AuditDetail;

typedef struct {
    Frustums camera; // all of them cameras', with a picture for each
    Filter filter;
    int height;
    AuditDetail detail;
} AuditPlan;

// Of an item in the view's result. An instance has that of its item.
typedef enum { STANDING_DROPPED, STANDING_KEPT, STANDING_REPLACED } Standing;

// Something that shows in one picture. Layers name it by its place, from 1.
typedef struct {
    uint32_t slot;
    uint32_t instance; // or NO_ID
    uint32_t pixels;
    Standing standing;
} Finding;

// It starts as zeros, but for the picture's memory.
typedef struct {
    Picture picture; // the last one, with the layers of all
    ARRAY(Finding) findings;
} Sight;

bool cull_audit(View *view, Scene *scene, const AuditPlan *plan, Sight *sight);
void cull_sight_free(Sight *sight);
