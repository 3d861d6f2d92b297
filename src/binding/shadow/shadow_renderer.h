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
} LuaShadowRenderer;

enum {
    RENDERER_SCENE = 1,
    RENDERER_FILTER,
    RENDERER_VIEW, // the latest to be its camera, which passes alone would not keep open
    RENDERER_VALUES = RENDERER_VIEW
};

extern const Type CULL_SHADOW_RENDERER;
