#pragma once

#include "binding/support/convention.h"
#include "core/geometry/frustum.h"

typedef struct {
    double fov, aspect, width, height, near_depth, far_depth;
} LensOptions;

typedef struct {
    Header header;
    Frustum frustum;
    Convention convention;
    bool has_lens; // it was last made from these options
    LensOptions lens;
    bool is_pending; // `frustum` is yet to be made from a pass's `camera`: few are ever read
    Camera camera;
    const struct ShadowHistory *light; // whose pass it is, while that light's passes last; or NULL
    int pass;
} LuaFrustum;

extern const Type CULL_FRUSTUM;

static inline const Frustum *frustum_of(LuaFrustum *object) {
    if (object->is_pending) {
        cull_frustum_from_camera(&object->frustum, &object->camera);
        object->has_lens = object->is_pending = false;
    }
    return &object->frustum;
}

static inline void set_frustum(LuaFrustum *object, const Frustum *frustum) {
    object->frustum = *frustum;
    object->light = NULL;
    object->has_lens = object->is_pending = false;
}

static inline const Frustum *read_frustum(Argument argument) {
    return frustum_of(cull_read_object(argument, &CULL_FRUSTUM));
}

// A Frustum, or an array of them. Pushes each, and returns the index of the first.
int cull_read_camera(Argument camera, Frustums *frustums);

// frustum_builders.c

#define FAR_RANGE (-DBL_MAX), INFINITY, "a number greater than near, or math.huge"

// Refuses a far plane that is not beyond the near one.
Lens cull_lens_of(lua_State *L, const LensOptions *lens, bool perspective);
Vec3 cull_direction_to(lua_State *L, Vec3 position, Vec3 target);
