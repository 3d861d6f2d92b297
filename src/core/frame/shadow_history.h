// What a light's passes were in its previous cull, and so whether they have changed.
//
// Each shadow cull ends an epoch, and an edit stamps its object with the current one. So an edit
// costs one store, however many lights there are.
#pragma once

#include "core/frame/batch_history.h"
#include "core/frame/lit_space.h"

typedef struct {
    PassOcclusion passes[MAX_PASSES];
    LitDepths lit[MAX_PASSES];
} LightOcclusion;

// A light's previous cull.
typedef struct ShadowHistory {
    Memory *memory;
    int count; // of the passes that are known
    Camera cameras[MAX_PASSES];
    IdList casters[MAX_PASSES];
    ARRAY(uint8_t) levels[MAX_PASSES]; // beside the casters; none if the camera was no view
    uint64_t epoch;
    BatchHistory batches;
    uint64_t unlisted[MAX_PASSES]; // digests of the occluders from `add_occluder` that each draws
    LightOcclusion *occlusion;     // NULL until the renderer has any
    bool has_occlusion;            // in that cull
} ShadowHistory;

// A bit for each pass.
typedef struct {
    unsigned positions, axes, lenses;
    unsigned casters; // which they are, where they are, or their levels
    unsigned order;   // the list is another, though it may hold the same casters
} ShadowChanges;

static inline unsigned passes_changed(const ShadowChanges *changes) {
    return changes->positions | changes->axes | changes->lenses | changes->casters;
}

// Fills in a plan that has its light. A directional one needs a camera fit for cull_cascade_slice.
void cull_shadow_plan(ShadowPlan *plan, const Frustum *camera, const ShadowHistory *history);

// Gives a request the light's occlusion if it needs any. False when out of memory.
bool cull_shadow_provide_occlusion(ShadowHistory *history, Request *request);

// NULL unless the pass's latest cull had some, and its buffer has not been released.
const Occlusion *cull_shadow_occlusion(const ShadowHistory *history, int pass);

bool cull_shadow_has_buffers(const ShadowHistory *history);
void cull_shadow_release_buffers(ShadowHistory *history);

// Closes the cascades round the context's lists, and moves all of it into the history. `epoch` is
// the one that ended as the run began.
bool cull_shadow_commit(ShadowHistory *history, Request *request, Context *context, uint64_t epoch,
                        ShadowChanges *changes);

void cull_shadow_history_free(ShadowHistory *history);
