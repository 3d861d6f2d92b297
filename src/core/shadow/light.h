// Lights, and the cameras that draw the shadow maps of those that have a position.
#pragma once

#include "core/geometry/frustum.h"

#include <stdint.h>

enum { MAX_PASSES = MAX_FRUSTUMS };

typedef enum { LIGHT_OMNI, LIGHT_SPOT, LIGHT_DIRECTIONAL } LightKind;

typedef struct {
    LightKind kind;
    uint32_t layers;
    Vec3 position;
    Vec3 direction; // as given: of any length but zero
    double range;
    double near_depth; // 0 follows the range
    double half_angle; // of a spot's cone, or of an omni light's faces

    int cascades, resolution;
    double distance; // infinite follows the camera
    double lambda;
    int split_count; // if not 0, the splits take the place of `cascades`, `distance` and `lambda`
    double splits[MAX_PASSES];
    double overlap;
    bool has_reach;
    double reach;
} Light;

// The depth at which a sun's shadows end.
static inline double light_last_split(const Light *light, const Frustum *camera) {
    return light->split_count ? light->splits[light->split_count - 1]
                              : smaller(light->distance, camera->far_depth);
}

static inline double light_near_depth(const Light *light) {
    return light->near_depth > 0 ? light->near_depth : light->range / 1000;
}

int cull_light_pass_count(const Light *light);

// The rest are not for directional lights.

// One for each pass.
void cull_light_cameras(const Light *light, Camera *cameras);

Sphere cull_light_sphere(const Light *light);

// Whether any of what it lights may be inside the frustum.
bool cull_light_meets(const Light *light, const Frustum *frustum);

// Its sphere's diameter as a share of the camera's height.
double cull_light_screen_size(const Light *light, const Frustum *camera);
