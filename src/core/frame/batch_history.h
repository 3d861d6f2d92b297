// Whether a moving eye has changed what a light's passes draw of the batches among their casters.
// The host culls a batch again for each pass, with levels and limits measured from the camera.
#pragma once

#include "core/pipeline/pipeline.h"

// The finalizer of SplitMix64. A sum of these stands for a set.
static inline uint64_t scrambled_bits(uint64_t bits) {
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

// What the camera of a shadow cull gives to those culls as their `eye`.
typedef struct {
    bool has_eye; // else they measure from the light
    Viewpoint viewpoint;
    double max_distance, distance_scale, lod_scale;
} Gauge;

#define NO_GAUGE ((Gauge){.max_distance = INFINITY, .distance_scale = 1, .lod_scale = 1})

Gauge cull_gauge_of_view(const ViewResult *view);
Gauge cull_gauge_of_camera(const Frustum *camera);

typedef struct {
    Gauge gauge;
    uint64_t digests[MAX_PASSES]; // of the instances that each pass draws, and their levels
    unsigned known;               // a bit for each digest that has been worked out
} BatchHistory;

// For a scene with batches. Adds to `changed`, which has a bit for each pass, and moves the history
// on to `gauge`. `casters` has a list for each pass, and is not the context's. False when out of
// memory.
bool cull_batches_compare(BatchHistory *history, const Gauge *gauge, const Scene *scene,
                          const ShadowPlan *plan, const IdList *casters, Context *context,
                          unsigned *changed);
