#pragma once

#include "binding/shadow/passes.h"

typedef struct {
    Owner owner;
    Query query;
    bool receivers;
    double min_screen_size;
    PassForm form;
    Ranking ranking; // of lights
    Context spare;   // for work while the scene's own holds the casters
    int next_in_ring;
} LuaShadowRenderer;

enum {
    RENDERER_SCENE = 1,
    RENDERER_FILTER,
    RENDERER_VIEW, // the latest to be its camera, which passes alone would not keep open
    RENDERER_RING, // weakly, the passes that have most lately begun to keep depth buffers
    RENDERER_VALUES = RENDERER_RING
};

extern const Type CULL_SHADOW_RENDERER;

// Call it when the passes at that index may have drawn their occluders. Only so many lights of the
// renderer at index 1 keep their depth buffers, and the earliest makes way.
void cull_renderer_limit_buffers(lua_State *L, int passes);
