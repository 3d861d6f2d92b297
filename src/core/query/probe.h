// The shape of a query, and how far an object is from it.
#pragma once

#include "core/store/collection.h"

typedef enum {
    PROBE_BOX,
    PROBE_SPHERE,
    PROBE_POINT,
    PROBE_RAY,
    PROBE_SIGHT, // a ray against occluders, which ends at `max_distance`
} ProbeKind;

typedef struct {
    ProbeKind kind;
    bool shapes;         // objects are their own shapes, in place of their world boxes
    double max_distance; // from a point, or along a ray
    union {
        Aabb box;
        Sphere sphere;
        Ray ray; // a point is its origin
    };
} Probe;

#define MISS (-1.0)

static inline bool probe_is_region(const Probe *probe) {
    return probe->kind == PROBE_BOX || probe->kind == PROBE_SPHERE;
}

// For a region, and an object whose world box meets the box round it.
bool cull_probe_overlaps(const Probe *probe, const Collection *source, uint32_t slot);

// For a point or a ray. Negative for a miss, as it may also be past `limit`.
double cull_probe_distance(const Probe *probe, const Collection *source, uint32_t slot,
                           double limit);

// sight.c

Probe cull_probe_of_sight(Vec3 from, Vec3 to);

// How far along a line of sight the occluder blocks it, as above. `grazed` sums the normals of the
// faces that the line has run along so far. If it is NULL, running along a face is blocked.
double cull_sight_distance(const Probe *sight, const PlacedOccluder *occluder, double limit,
                           Vec3 *grazed);
