// A light's shadow passes over a scene: their cameras, their casters, and whether they changed.
#pragma once

#include "core/scene/selection.h"
#include "core/shadow/cascade.h"

typedef struct {
    bool exact, receivers;
    Sort sort;
} ShadowOptions;

// One cull of one light.
typedef struct {
    Light light;
    int count;
    Camera cameras[MAX_PASSES];
    Slice slices[MAX_PASSES];
    uint64_t epoch; // the scene's, when the casters were selected
} ShadowPlan;

// A light's previous cull.
typedef struct {
    Memory *memory;
    int count; // of the passes that are known
    Camera cameras[MAX_PASSES];
    IdList casters[MAX_PASSES];
    uint64_t epoch;
} ShadowHistory;

// A bit for each pass.
typedef struct {
    unsigned poses, lenses, casters;
} ShadowChanges;

// Fills in a plan that has its light. A directional one needs a camera fit for cull_cascade_slice.
void cull_shadow_plan(ShadowPlan *plan, const Frustum *camera, const ShadowHistory *history);

// Fills the scene's lists and questions in one walk. `passes` are the plan's cameras as frustums.
bool cull_shadow_select(Scene *scene, ShadowPlan *plan, const Frustums *passes,
                        const Frustum *camera, const ShadowOptions *options);

// Sorts the scene's lists, closes the cascades round them, and moves all of it into the history.
bool cull_shadow_commit(Scene *scene, ShadowPlan *plan, Sort sort, ShadowHistory *history,
                        ShadowChanges *changes);

void cull_shadow_history_free(ShadowHistory *history);
